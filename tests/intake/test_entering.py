from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.models import Customer, Invoice
from tests.api.caller import Caller, invoice
from tests.portal.member import Member
from tests.world import Bill

DUE = date(2026, 3, 1)


@pytest.fixture
def api(world):
    yield Caller(world)
    assert world.run("verify")["ok"]


def faults(api, *invoices):
    response = api.send("post", "invoices/bulk/", {"invoices": invoices})
    assert response.status_code == 400
    return {fault["index"]: fault["message"] for fault in response.json()["error"]["details"]}


@pytest.mark.parametrize(
    ("books", "outstanding", "holds"),
    [("1000.00", "600.00", []), ("600.00", "600.00", []), ("900.00", "600.00", ["books_disagree"])],
)
def test_our_own_receipt_is_never_counted_twice(world, api, books, outstanding, holds):
    api.upsert(invoice("1", "1000.00"))
    world.pay("400.00", reference="INV-1")
    api.upsert(invoice("1", books))
    assert (world.outstanding(), world.case()["holds"]) == (outstanding, holds)


def test_zero_closes_only_that_invoice_and_it_can_reopen(world, api):
    ids = api.upsert(invoice("1", "100.00"), invoice("2", "50.00"), invoice("3", "-20.00"))["ids"]
    closed = api.upsert(invoice("1", "0"), invoice("3", "0"), invoice("never", "0"))
    assert (closed["ids"], closed["closed"]) == ([ids[0], ids[2], None], 2)
    assert world.outstanding() == "50.00"
    assert api.upsert(invoice("1", "100.00"))["ids"] == ids[:1]
    assert world.outstanding() == "150.00"


def test_the_same_again_leaves_a_draft_good(world, api):
    api.upsert(invoice("1", "100.00"))
    world.tick()
    assert api.upsert(invoice("1", "100.00"))["changed"] == 0
    assert len(world.drafts()) == 1


def test_a_new_number_keeps_the_invoice_and_its_payment(world, api):
    ids = api.upsert(invoice("1", "1000.00"))["ids"]
    world.pay("400.00", reference="INV-1")
    assert api.upsert(invoice("1", "1000.00", number="2026-77"))["ids"] == ids
    assert [(i["number"], i["outstanding"]) for i in world.case()["invoices"]] == [
        ("2026-77", "600.00")
    ]


def test_a_new_name_does_not_shed_a_hold(world, api):
    api.upsert(invoice("1", "1000.00"))
    world.hold("bankruptcy")
    api.upsert(invoice("1", "1000.00", customer="Quay Bistro"))
    assert world.case() is None
    assert world.case("Quay Bistro")["holds"] == ["books_disagree"]


def test_two_customers_may_share_a_number(world, api):
    api.upsert(invoice("a", "10.00", number="1"))
    api.upsert(invoice("b", "10.00", number="1", customer="Oak Ltd"))
    assert (world.outstanding(), world.outstanding("Oak Ltd")) == ("10.00", "10.00")


def test_one_bad_invoice_stores_none_and_each_fault_has_its_index(world, api):
    api.upsert(invoice("1", "100.00"))
    good = invoice("9", "5.00", customer="Oak Ltd")
    assert set(faults(api, good, invoice("2", "1.001"), invoice("3", "1", due="soon"))) == {1, 2}
    assert set(faults(api, good, good, invoice("3", "1", due=None))) == {1, 2}
    assert "another invoice INV-1" in faults(api, good, invoice("2", "1", number="INV-1"))[1]
    assert "currency" in faults(api, good, invoice("1", "1", currency="EUR"))[1]
    assert "1000" in faults(api, *[good] * 1001)[None]
    assert (Invoice.objects.count(), Customer.objects.count()) == (1, 1)


def test_it_shares_one_set_of_books_with_exports(world, api):
    world.import_books(Bill("INV-1", "100.00", DUE), Bill("INV-2", "50.00", DUE))
    result = api.upsert(invoice("1", "100.00"), invoice("2", "0"), invoice("3", "7.00"))
    assert (result["added"], result["closed"], world.outstanding()) == (1, 1, "107.00")
    world.import_books(Bill("INV-3", "7.00", DUE))
    assert [i["external_id"] for i in api.all("invoices/", open=True)] == ["3"]
    assert Invoice.objects.count() == 3
    old = world.export(Bill("INV-2", "50.00"), as_of=world.today - timedelta(days=1))
    assert "before the last export" in world.refusal("import", old)


def test_an_export_replaces_books_that_the_api_began_only_when_told_to(world, api):
    api.upsert(invoice("1", "100.00"))
    assert "--replace" in world.refusal("import", world.export(Bill("9", "1.00")))


def test_nothing_is_added_to_a_summary(world, api):
    summary = "Customer,Current,1 - 30,31 - 60,61 - 90,91 and over,Total\nOak,0,50,0,0,0,50\n"
    world.run("import", world.file(summary))
    response = api.send("post", "invoices/bulk/", {"invoices": [invoice("1", "50.00")]})
    assert (response.status_code, "aging summary" in response.text) == (409, True)


def test_only_the_callers_word_keeps_the_books_fresh(world, api):
    api.upsert(invoice("1", "100.00"))
    world.wait(days=8)
    api.upsert(invoice("1", "100.00"))
    assert world.tick()["drafted"] == 0
    api.upsert(books_are_complete=True)
    assert api.get("books/")["fresh_on"] == str(world.today)
    assert world.tick()["drafted"] == 1


def test_a_full_batch_takes_no_query_for_each_row(api):
    for amount, prefix in [("100.00", "A"), ("80.00", "B"), ("0", "B")]:
        batch = [
            invoice(str(n), amount, number=f"{prefix}{n}", customer=f"Customer {n % 300}")
            for n in range(1000)
        ]
        with CaptureQueriesContext(connection) as queries:
            result = api.upsert(*batch)
        assert result["added"] + result["changed"] + result["closed"] == 1000
        assert len(queries) < 80


def test_an_invoice_by_hand_lasts_until_a_full_export_leaves_it_out(world):
    world.import_books(Bill("1", "100.00"), Bill("7", "70.00", DUE, customer="Oak Ltd"))
    person = Member(world, "approver")
    assert "next full export" in person.open("customer-invoice", world.customer())

    def add(number):
        typed = {"number": number, "amount": "70", "currency": "usd", "due": DUE}
        return person.post("customer-invoice", world.customer(), **typed)

    assert "Invoice 7 was added" in add("7")
    assert "already has an invoice 007" in add("007")
    add("8")
    assert (world.outstanding(), world.outstanding("Oak Ltd")) == ("240.00", "70.00")
    world.import_books(Bill("1", "100.00"), Bill("8", "70.00", DUE))
    assert world.outstanding() == "170.00"
    assert Invoice.objects.filter(number="8").count() == 1
