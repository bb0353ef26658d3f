import json
from datetime import date
from decimal import Decimal

import pytest

from cases.customers import remove_contact, set_contact
from cases.models import Contact, Customer
from tests.world import HARBOR, SHARED, Bill

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference files are absent")
HEADER = "Customer,Email,Invoice Number,Due Date,Amount,Open Balance,Currency\n"


def rows(*lines):
    return HEADER + "".join(f"{c},ap@x.example,{n},{due},{a},{a},USD\n" for c, n, due, a in lines)


def test_a_bad_row_is_named_and_nothing_is_stored(world):
    file = world.file(
        rows((HARBOR, 1, "2026-03-01", 10), (HARBOR, 2, "2026-02-30", 20)), "open.csv"
    )

    refusal = world.refusal("import", file)

    assert "open.csv, row 3" in refusal
    assert "2026-02-30" in refusal
    assert not Customer.objects.exists()


def test_a_skipped_row_closes_nothing_and_holds_its_invoice_until_it_reads_well(world):
    good = rows(
        (HARBOR, 1, "2026-03-01", 10), (HARBOR, 2, "2026-03-01", 20), (HARBOR, 3, "2026-03-01", 40)
    )
    world.run("import", world.file(good))

    bad = rows((HARBOR, 1, "2026-03-01", 10), (HARBOR, 2, "2026-03-01", "twenty"))
    world.run("import", world.file(bad), "--skip-bad-rows")
    world.tick()

    assert (world.outstanding(), world.case()["holds"]) == ("30.00", ["bad_row"])
    assert "Total overdue: $10.00" in world.drafts()[0]["body"]

    world.run("import", world.file(bad.replace("twenty", "20")))
    assert (world.outstanding(), world.case()["holds"], world.worklist()) == ("30.00", [], [])


def test_a_skipped_row_that_names_no_invoice_could_be_any_that_is_missing(world):
    world.run(
        "import", world.file(rows((HARBOR, 1, "2026-03-01", 10), ("Pike", 2, "2026-03-01", 20)))
    )

    bad = rows((HARBOR, 1, "2026-03-01", 10), ("", "", "2026-03-01", "twenty"))
    world.run("import", world.file(bad), "--skip-bad-rows")

    assert (world.outstanding("Pike"), world.case("Pike")["holds"]) == ("20.00", ["bad_row"])
    assert world.case()["holds"] == []


def test_the_same_file_again_changes_nothing(world):
    file = world.export(
        Bill("1", "10.00"), Bill("CN1", "-4.00"), Bill("", "-1.00"), Bill("", "-1.50")
    )
    world.run("import", file)
    world.tick()
    cases, drafts = world.run("cases"), world.drafts()

    result = world.run("import", file)

    assert (result["added"], result["changed"], result["closed"]) == (0, 0, 0)
    assert (world.run("cases"), world.drafts()) == (cases, drafts)


def test_an_export_dated_before_the_last_is_refused(world):
    world.import_books(Bill("1", "10.00"), as_of=date(2026, 3, 10))

    refusal = world.refusal("import", world.export(Bill("1", "99.00"), as_of=date(2026, 3, 9)))

    assert "2026-03-09, before the last export (2026-03-10)" in refusal
    assert world.outstanding() == "10.00"


@pytest.mark.parametrize("remedy", ["confirm", "import"])
def test_chasing_waits_on_old_books_and_says_why(world, remedy):
    world.import_books(Bill("1", "10.00"), as_of=date(2026, 3, 3))

    result = world.tick()
    assert (result["drafted"], result["vetoed"]) == (0, 1)
    assert "8 days old" in " ".join(result["waiting"])

    if remedy == "confirm":
        world.run("confirm-books")
    else:
        world.import_books(*world.books, as_of=date(2026, 3, 4))
    assert world.tick()["drafted"] == 1


def test_a_corrected_mapping_is_remembered(world):
    text = "Wer,Beleg-X,Wann,Wieviel\nHarbor Cafe LLC,77,2026-03-01,{}\n"
    assert "--map" in world.refusal("import", world.file(text.format(10)))
    columns = {"customer": "Wer", "number": "Beleg-X", "due": "Wann", "outstanding": "Wieviel"}
    world.run(
        "import", world.file(text.format(10)), *(f"--map={k}={v}" for k, v in columns.items())
    )

    world.run("import", world.file(text.format(7)))

    assert world.outstanding() == "7.00"
    assert world.run("inspect", world.file(text.format(7)))["totals"] == {"USD": "7.00"}


def test_a_contacts_file_fills_in_addresses_and_never_merges_similar_names(world):
    result = world.import_books(
        Bill("1", "10.00", email=""), Bill("2", "20.00", customer="Pike Roofing", email="")
    )
    assert result["without_address"] == [HARBOR, "Pike Roofing"]
    assert world.chase() == 0

    contacts = (
        "Customer,Email\nharbor cafe llc,ap@harbor.example\nPike Roofing Ltd,ap@pike.example\n"
    )
    result = world.run("import", world.file(contacts))
    world.chase()

    assert result["without_address"] == ["Pike Roofing"]
    assert "“Pike Roofing Ltd” is similar to “Pike Roofing”" in " ".join(result["notes"])
    assert [message["To"] for message in world.mail()] == ["ap@harbor.example"]


def test_contacts_may_come_before_the_invoices(world):
    world.run("import", world.file(f"Customer,Email\n{HARBOR},ap@harbor.example\n"))
    world.import_books(Bill("1", "10.00", email=""))

    assert world.chase() == 1


def test_an_export_replaces_its_own_addresses_and_respects_a_persons(world):
    world.import_books(Bill("1", "10.00", email="old@harbor.example"))
    set_contact(customer_id=world.customer().pk, email="dana@harbor.example", **world.by_operator)
    world.import_books(Bill("1", "10.00", email="new@harbor.example"))
    world.tick()
    assert world.drafts()[0]["to"] == ["dana@harbor.example", "new@harbor.example"]

    remove_contact(
        contact_id=Contact.objects.get(email="new@harbor.example").pk, **world.by_operator
    )
    world.import_books(*world.books)
    world.tick()
    assert world.drafts()[0]["to"] == ["dana@harbor.example"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "cases", "total"),
    [
        ("qbo-ar-aging-summary.csv", 16, "5281.52"),
        ("qbo-ar-aging-summary.xlsx", 16, "5281.52"),
        ("highradius-open-items.csv", 553, "310427859.34"),
        ("odoo-invoice-list.xlsx", 0, "0"),
    ],
)
def test_real_exports_are_stored_whole_and_only_once(world, name, cases, total):
    for _ in range(2):
        world.run("import", SHARED / "data/exports" / name)

    listed = world.run("cases")
    assert (len(listed), sum(Decimal(case["outstanding"]) for case in listed)) == (
        cases,
        Decimal(total),
    )


@needs_shared
def test_the_same_books_in_one_layout_after_another_replace_and_never_add(world):
    expected = json.loads((SHARED / "data/layouts/expected.json").read_text())
    for name, right in expected.items():
        world.run("import", SHARED / "data/layouts" / name, "--replace")

        stored = {
            i["number"]: {
                "customer": case["customer"],
                "due": i["due"],
                "outstanding": i["outstanding"],
            }
            for case in world.run("cases")
            for i in case["invoices"]
        }
        assert stored == right["invoices"], name
        assert len(world.run("cases")) == 5
    assert world.run("verify")["ok"]
