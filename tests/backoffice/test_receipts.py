import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from payments.collecting import fail_pending
from payments.models import Receipt
from tests.backoffice.staff import Staff, url
from tests.payments.money import collect, give_back
from tests.world import HARBOR, Bill


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(
        Bill("INV-1001", "480.00", due=-20),
        Bill("INV-1002", "1000.00"),
        Bill("INV-2001", "75.00", customer="Alder Inn"),
    )


@pytest.fixture
def unclaimed(world):
    world.pay("600.00", payer="HARBOUR CAF")
    return Receipt.objects.get(settlement="UNMATCHED")


def assign_form(person, receipt, case, **query):
    """Its address, and its inputs as they are filled in."""
    inputs = person.open("receipt-assign", receipt, case=case.pk, **query).inputs
    return f"{url('receipt-assign', receipt)}?case={case.pk}", inputs


def test_submitting_a_receipt_twice_records_it_once(world, approver):
    form = approver.open("merchant-receipt", world.merchant).inputs
    form |= {"amount": "100.00", "reference": "INV-1001"}

    for _ in range(2):
        page = approver.post("merchant-receipt", world.merchant, **form)

    assert "Partial" in page
    assert world.outstanding() == "1380.00"
    again = approver.post("merchant-receipt", world.merchant, **form | {"amount": "50.00"})
    assert "This form already recorded $100.00" in again
    fresh = approver.open("merchant-receipt", world.merchant).inputs
    assert fresh["external_id"] != form["external_id"]


def test_a_receipt_recorded_on_a_case_needs_no_payer(world, approver):
    case = world.stored_case()
    form = approver.open("case-receipt", case).inputs

    assert "INV-1002 $1,000.00" in approver.post("case-receipt", case, **form, amount="1000")
    assert world.outstanding() == "480.00"


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ({"amount": "1.234"}, "USD has 2 decimals"),
        ({"amount": "0"}, "more than nothing"),
        ({"amount": "1e40"}, "not an amount"),
        ({"amount": "12,50"}, "Enter a number"),
        ({"currency": "ABC"}, "not a currency code"),
        ({"received_on": "2026-04-01"}, "in the future"),
    ],
)
def test_a_bad_receipt_is_refused_with_its_cause(world, approver, wrong, complaint):
    form = approver.open("merchant-receipt", world.merchant).inputs | {"amount": "5"} | wrong

    assert complaint in approver.post("merchant-receipt", world.merchant, **form)
    assert not Receipt.objects.exists()


def test_unclaimed_money_suggests_its_customer_and_any_other_can_be_found(approver, unclaimed):
    assert "HARBOUR CAF" in approver.open("receipts", show="unclaimed")

    suggested = approver.open("receipt", unclaimed)
    assert f"{HARBOR} $1,480.00 outstanding" in suggested
    assert "Alder Inn" not in suggested
    for search in ("alder", "2001"):
        assert "Alder Inn $75.00 outstanding" in approver.open("receipt", unclaimed, q=search)


def test_assigning_offers_the_oldest_invoices_first(world, approver, unclaimed):
    page = approver.request("post", *assign_form(approver, unclaimed, world.stored_case()))

    assert "INV-1001 $480.00 INV-1002 $120.00" in page
    assert (world.outstanding(), world.case()["holds"]) == ("880.00", [])
    assert "All the money is accounted for" in approver.open("receipts", show="unclaimed")


def test_assigning_a_part_twice_assigns_it_once(world, approver, unclaimed):
    path, inputs = assign_form(approver, unclaimed, world.stored_case())
    part = {"unallocated": inputs["unallocated"], f"invoice_{world.invoice('INV-1002').pk}": "100"}

    approver.request("post", path, part)

    assert "has changed since" in approver.request("post", path, part)
    assert world.outstanding() == "1380.00"


def test_an_invoice_paid_while_the_form_was_open_refuses_its_share(world, approver, unclaimed):
    form = assign_form(approver, unclaimed, world.stored_case())
    world.pay("480.00", reference="INV-1001")

    assert "INV-1001 can take" in approver.request("post", *form)
    assert world.outstanding() == "1000.00"


def test_a_customer_with_many_invoices_gets_a_short_form_with_a_search(world, approver, unclaimed):
    world.import_books(*(Bill(f"M-{n:03}", "10.00") for n in range(130)))
    last = f"invoice_{world.invoice('M-129').pk}"

    assert last not in approver.open("receipt-assign", unclaimed, case=world.stored_case().pk).html
    assert assign_form(approver, unclaimed, world.stored_case(), q="M-129")[1][last] == "10.00"


def test_an_undone_match_returns_to_the_unclaimed_queue_and_can_be_dismissed(world, approver):
    world.pay("480.00", reference="INV-1001")
    receipt = Receipt.objects.get()

    assert "Whose is $480.00?" in approver.post("receipt-unmatch", receipt, reason="Not theirs.")
    assert world.outstanding() == "1480.00"

    assert "Dismissed $480.00" in approver.post("receipt-dismiss", receipt, reason="A tax refund.")
    assert world.worklist() == []


def test_an_overpayment_is_marked_as_refunded(world, approver):
    world.pay("100.00", reference="INV-2001")
    receipt = Receipt.objects.get()
    assert approver.open("worklist").offers("receipt", receipt)

    assert "Refunded $25.00" in approver.post("receipt-refunded", receipt)
    assert world.worklist() == []


def test_a_reversed_receipt_reopens_what_it_paid(world, approver):
    world.pay("480.00", reference="INV-1001")
    receipt = Receipt.objects.get()

    page = approver.post("receipt-reverse", receipt, reason="The cheque bounced.")

    assert world.outstanding() == "1480.00"
    assert not page.offers("receipt-reverse", receipt)


def test_one_receipt_is_split_between_two_customers(world, approver):
    receipt = Receipt.objects.get(pk=world.pay("555.00", payer="Group Treasury")["id"])
    alder = world.stored_case("Alder Inn")

    assert "Whose is $480.00?" in approver.request("post", *assign_form(approver, receipt, alder))
    page = approver.request("post", *assign_form(approver, receipt, world.stored_case()))

    assert "INV-2001 For Alder Inn. $75.00 INV-1001 $480.00" in page
    assert (world.outstanding(), world.case()["holds"], world.worklist()) == ("1000.00", [], [])
    assert approver.open("case", alder).offers("receipt", receipt)

    approver.post("receipt-unmatch", receipt, reason="Neither of them.")
    assert world.pay("75.00", payer="Group Treasury")["settlement"] == "UNMATCHED"


def test_an_overpayment_is_kept_as_credit_and_can_still_be_refunded(world, approver):
    receipt = Receipt.objects.get(pk=world.pay("100.00", reference="INV-2001")["id"])
    assert approver.open("receipt", receipt).offers("receipt-keep", receipt)

    assert "Kept as credit $25.00" in approver.post("receipt-keep", receipt)
    assert "Alder Inn" in approver.open("receipts", show="credit")
    assert world.worklist() == []

    assert "Refunded $25.00" in approver.post("receipt-refunded", receipt)


def test_pending_failed_and_returned_money_is_shown_as_such(world, approver):
    pending = collect(world, 1, key="a", method="ach", is_pending=True)
    collect(world, 2, key="b", method="ach", is_pending=True)
    fail_pending(external_id="b", reason="No funds.", now=world.now)
    card = collect(world, 500, "INV-1001")
    give_back(world, card, 15)

    listed = approver.open("receipts")
    assert "Card $500.00 Partly returned $5.00" in listed
    assert all(row in listed for row in ("ACH debit $1.00 Pending", "ACH debit $2.00 Failed"))
    assert not approver.open("receipt", pending).offers("receipt-reverse", pending)
    assert all(text in approver.open("receipt", card) for text in ("is $5.00?", "Refunded $15.00"))
    assert "$1.00 on its way" in approver.open("case", world.stored_case())
    approver.request("post", *assign_form(approver, card, world.stored_case()))
    assert world.outstanding() == "995.00"


def upload(person, world, text, **options):
    file = SimpleUploadedFile("bank.csv", text.encode())
    return person.post("merchant-statement", world.merchant, file=file, **options)


def test_an_uploaded_statement_says_what_it_did(world, approver):
    text = (
        "Date,Payer,Reference,Credit,Debit\n2026-03-11,Harbor,INV-1001,480.00,\n"
        "2026-03-11,Stranger,,9.00,\n2026-03-11,,RETURNED ITEM,,30.00\n"
    )

    page = upload(approver, world, text)

    assert (
        "New receipts 2 Recorded before, and not added again 0 Left for a person to assign 1"
        in page
    )
    assert "was reversed or returned" in page
    assert "New receipts 0" in upload(approver, world, text)
    assert world.outstanding() == "1000.00"


def test_an_upload_that_is_no_good_statement_stores_nothing(world, approver):
    books = world.export(Bill("INV-9", "1.00")).read_text()
    bad = "Date,Payer,Reference,Credit,Debit\n2026-03-11,A,,5.00,\n2026-03-11,B,,lots,\n"

    assert "is not a bank statement" in upload(approver, world, books)
    assert all(text in upload(approver, world, bad) for text in ("row 3", "choose to skip"))
    assert (world.outstanding(), Receipt.objects.exists()) == ("1480.00", False)
    assert "1 row could not be read" in upload(approver, world, bad, skip_bad_rows="on")


def test_a_viewer_downloads_a_periods_receipts(world):
    world.pay("480.00", reference="INV-1001", date="2026-02-27")
    world.pay("75.00", reference="INV-2001")
    viewer = Staff(world.member("viewer"))

    file = viewer.open("merchant-receipts-csv", world.merchant, first="2026-03-01", last="").html

    assert (",INV-2001,75.00,USD," in file, "INV-1001" in file) == (True, False)
    backwards = {"first": "2026-03-01", "last": "2026-02-01"}
    assert "after the last" in viewer.open("merchant-receipts-csv", world.merchant, **backwards)
