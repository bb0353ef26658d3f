import pytest

from payments.models import Receipt
from tests.backoffice.staff import url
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
