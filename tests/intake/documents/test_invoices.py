from datetime import date

import pytest

from cases.holds import lift_holds
from cases.models import Document, Invoice
from tests.intake.papers import AGREEMENT, DEPOSIT, invoice_pdf, saved, ubl
from tests.world import HARBOR, Bill

DUE = date(2026, 3, 1)
WHOLE = Bill("INV-1001", "1000.00", DUE)
PART_PAID = invoice_pdf(below="||Deposit paid|$300.00")


def take(world, content, *options):
    return world.run("import", saved(world, content), *options)


def books_show(world, amount):
    world.import_books(Bill("INV-1001", amount, DUE, gross="1000.00"))


def state(world):
    world.run("verify")
    return world.case()["outstanding"], world.case()["holds"]


def attached():
    documents = Document.objects.exclude(invoice=None)
    return list(documents.values_list("invoice__case__customer__name", "invoice__number"))


def test_inspect(world):
    found = world.run("inspect", saved(world, PART_PAID))
    assert {
        "kind": "invoice",
        "number": "INV-1001",
        "issued": "2026-01-30",
        "due": "2026-03-01",
        "currency": "USD",
        "total": "1000.00",
        "outstanding": "700.00",
    }.items() <= found.items()
    assert "$700.00" in world.attempt("inspect", saved(world, PART_PAID)).out


def test_a_pdf_goes_to_its_own_customers_invoice_once(world):
    world.import_books(Bill("1001", "1000.00", customer="Oak Dental"), Bill("1001", "1000.00"))
    revision = world.stored_case().revision
    assert take(world, invoice_pdf())["matched"] == 1
    assert take(world, invoice_pdf())["added"] == 0
    assert attached() == [(HARBOR, "1001")]
    assert world.stored_case().revision > revision
    assert state(world) == ("1000.00", [])


@pytest.mark.parametrize(
    "content",
    [
        invoice_pdf(buyer="Oak Dental"),
        invoice_pdf(buyer="Someone Else", total="5.00"),
        invoice_pdf(number="PO-1001"),
    ],
    ids=range(3),
)
def test_a_number_alone_attaches_nothing(world, content):
    world.import_books(WHOLE, Bill("7", "5.00", customer="Oak Dental"))
    assert take(world, content)["waiting"] == 1
    assert attached() == []


def test_a_person_can_say_whose_a_waiting_document_is(world):
    world.import_books(WHOLE)
    take(world, content := invoice_pdf(buyer="Jo Reyes", total="1,020.00"))
    assert take(world, content, "--customer", HARBOR)["matched"] == 1
    assert (attached(), Document.objects.count()) == ([(HARBOR, "INV-1001")], 1)


def test_a_newer_pdf_replaces_the_attachment_and_xml_does_not(world):
    world.import_books(WHOLE)
    take(world, invoice_pdf())
    take(world, newer := invoice_pdf(below="With thanks"))
    take(world, ubl(number="INV-1001", total="1000", payable="1000"))
    assert bytes(Document.objects.get(invoice__isnull=False).content) == newer


def test_the_gross_is_not_chased_and_the_deposit_counts_once(world):
    world.import_books(WHOLE)
    assert "$300.00 of $1,000.00 was paid" in take(world, PART_PAID)["notes"][0]
    assert state(world) == ("1000.00", ["books_disagree"])
    assert (world.tick()["drafted"], world.worklist()) == (0, ["hold"])

    assert world.run("deposit", "inv-1001")["deposit"] == "300.00"
    assert (state(world), world.worklist()) == (("700.00", []), [])
    assert "already recorded" in world.refusal("deposit", "INV-1001", "300")
    for amount in ("1000.00", "700.00"):
        books_show(world, amount)
        assert state(world) == ("700.00", [])


def test_the_hold_lifts_when_the_books_show_the_deposit_but_not_for_another_payment(world):
    world.import_books(WHOLE)
    take(world, PART_PAID)
    books_show(world, "900.00")
    assert state(world) == ("900.00", ["books_disagree"])
    books_show(world, "700.00")
    assert state(world) == ("700.00", [])


def test_books_that_already_show_a_payment_are_not_held(world):
    world.import_books(Bill("INV-1001", "700.00"))
    take(world, PART_PAID)
    assert state(world) == ("700.00", [])
    assert "No deposit is expected" in world.refusal("deposit", "INV-1001")
    for amount in ("700.01", "0", "1.001", "lots", "NaN"):
        world.refusal("deposit", "INV-1001", amount)


def test_a_deposit_term_holds_only_once_confirmed_and_a_persons_lift_is_final(world):
    world.import_books(WHOLE)
    take(world, AGREEMENT + DEPOSIT)
    assert state(world) == ("1000.00", [])
    for decision, holds in [("confirm", 1), ("reject", 0), ("confirm", 1)]:
        world.run("contract", HARBOR, f"--{decision}", "deposit_percent")
        assert len(world.case()["holds"]) == holds
    lift_holds(reason="It was never paid.", **world.by_operator)
    world.import_books(WHOLE, Bill("INV-1002", "200.00"))
    assert [h.invoice.number for h in world.customer().holds.filter(lifted_at=None)] == ["INV-1002"]
    assert world.run("deposit", "INV-1002")["outstanding"] == "140.00"


def test_a_document_waits_for_the_export_that_brings_its_invoice(world):
    world.import_books(other := Bill("7", "5.00"))
    assert "not in the books" in take(world, PART_PAID)["summary"]
    assert state(world) == ("5.00", [])
    assert world.import_books(other, WHOLE)["documents_attached"] == 1
    assert (attached(), world.case()["holds"]) == ([(HARBOR, "INV-1001")], ["books_disagree"])


def test_a_merchant_with_only_pdfs_can_chase(world):
    assert take(world, PART_PAID)["without_address"] == [HARBOR]
    take(world, f"Customer,Email\n{HARBOR},ap@harbor.example\n")
    take(world, ubl("CreditNote", total="100", payable="100"))
    assert state(world) == ("600.00", [])
    assert world.tick()["drafted"] == 1
    assert "$600.00" in world.drafts()[0]["body"]


@pytest.mark.parametrize("number", ["INV-1001", "1001"])
def test_the_first_export_adopts_them_with_their_payments(world, number):
    take(world, invoice_pdf(buyer="Harbor Cafe"))
    world.pay("400.00", reference="INV-1001")
    world.import_books(Bill(number, "1000.00", DUE), as_of=date(2026, 3, 9))
    assert state(world) == ("600.00", [])
    assert (Invoice.objects.count(), attached()) == (1, [(HARBOR, number)])


def test_a_first_export_without_the_deposit_does_not_bring_the_gross_back(world):
    take(world, PART_PAID)
    world.import_books(WHOLE)
    assert state(world) == ("1000.00", ["books_disagree"])


def test_with_no_due_date_the_confirmed_payment_days_give_one(world):
    assert "30 days" in take(world, invoice_pdf(due=""))["notes"][0]
    take(world, AGREEMENT)
    world.run("contract", HARBOR, "--confirm", "payment_days=10")
    take(world, invoice_pdf(number="INV-1002", due=""))
    take(world, invoice_pdf(number="INV-1003"))
    dues = Invoice.objects.order_by("number").values_list("due", flat=True)
    assert list(dues) == [date(2026, 2, 9), date(2026, 2, 9), DUE]


def test_refusals_store_nothing(world):
    bill = saved(world, invoice_pdf(buyer="Northwind Supply Inc."))
    assert "money that the business owes" in world.refusal("import", bill)
    assert "--customer" in world.refusal("import", saved(world, ubl(buyer="")))
    assert not Document.objects.exists()
    assert take(world, ubl(buyer=""), "--customer", "Ash Bakery")["new_customers"] == 1
