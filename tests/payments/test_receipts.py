from datetime import date

import pytest

from cases.customers import earmark_credit
from cases.entries import write_off
from compliance.money import Money
from payments.models import Disposal, Receipt
from payments.receipts import (
    BadReceipt,
    assign_receipt,
    dispose_of_rest,
    record_receipt,
    reverse_receipt,
)
from tests.world import HARBOR, Bill, text_of


def allocations(receipt):
    return {allocation["invoice"]: allocation["amount"] for allocation in receipt["allocations"]}


def test_full_ends_the_chase_and_a_chased_customer_is_thanked(world):
    world.import_books(Bill("1001", "500.00"))
    world.chase()

    receipt = world.pay("500.00", reference="Invoice 1001")
    world.live_until(date(2026, 5, 1))

    assert (receipt["settlement"], allocations(receipt)) == ("FULL", {"1001": "500.00"})
    assert world.stages() == ["friendly", "thank_you"]
    assert "invoice 1001 is now settled" in text_of(world.mail()[1])


def test_nobody_is_thanked_for_an_invoice_that_was_never_chased(world):
    world.import_books(Bill("1001", "500.00", due=3))
    world.chase()

    world.pay("500.00", reference="1001")
    world.live_until(date(2026, 3, 20))

    assert world.stages() == ["pre_notice"]


def test_partial_restarts_at_friendly_a_week_later_and_asks_only_for_the_rest(world):
    world.import_books(Bill("1001", "1000.00", due=-40))
    world.chase()
    world.live_until(date(2026, 3, 19))

    assert world.pay("400.00", reference="1001")["settlement"] == "PARTIAL"
    world.live_until(date(2026, 3, 27))

    assert world.sent()[1:] == [(date(2026, 3, 18), "firm"), (date(2026, 3, 26), "friendly")]
    text = text_of(world.mail()[-1])
    assert "Total overdue: $600.00" in text
    assert "Thank you for your recent payment" in text
    assert "1,000" not in text


def test_a_third_part_payment_goes_to_a_person(world):
    world.import_books(Bill("1001", "1000.00"))
    for holds in ([], [], ["part_payments"]):
        world.wait(days=1)
        world.pay("100.00", reference="1001")
        assert world.case()["holds"] == holds


@pytest.mark.parametrize(
    ("billed", "paid", "holds"),
    [("100.00", "95.01", ["deduction"]), ("1000", "980.01", ["deduction"]), ("1000", "980.00", [])],
)
def test_a_small_rest_is_a_deduction_for_a_person(world, billed, paid, holds):
    world.import_books(Bill("1001", billed))

    world.pay(paid, reference="1001")

    assert world.case()["holds"] == holds


def test_an_owner_writes_off_a_deduction(world):
    world.import_books(Bill("1001", "100.00"))
    world.pay("97.00", reference="1001")

    write_off(invoice_id=world.invoice("1001").pk, reason="Bank charge.", **world.by("owner"))
    world.import_books(*world.books)

    assert (world.case(), world.worklist()) == (None, [])


def test_overpaid_flags_the_excess_and_holds_the_rest_until_it_is_dealt_with(world):
    world.import_books(Bill("1001", "500.00"), Bill("1002", "70.00"))

    receipt = world.pay("520.00", reference="1001")

    assert (receipt["settlement"], receipt["unallocated"]) == ("OVERPAID", "20.00")
    assert (world.worklist(), world.chase()) == (["refund"], 0)
    dispose_of_rest(
        receipt_id=receipt["id"], disposal=Disposal.REFUNDED, reason="", **world.by_operator
    )
    assert (world.worklist(), world.chase()) == ([], 1)


def test_paying_an_invoice_twice_is_an_overpayment(world):
    world.import_books(Bill("1001", "500.00"))
    world.pay("500.00", reference="1001")

    receipt = world.pay("500.00", reference="1001")

    assert (receipt["settlement"], receipt["allocations"]) == ("OVERPAID", [])


def test_unmatched_cash_from_a_lookalike_holds_the_chase_until_it_is_assigned(world):
    world.import_books(
        Bill("1001", "500.00"), Bill("1002", "70.00"), Bill("9", "5", customer="Pike")
    )

    receipt = world.pay("500.00", payer="HARBOUR CAFE")
    world.tick()
    assert (receipt["settlement"], world.case()["holds"]) == ("UNMATCHED", ["unclaimed_cash"])
    assert [draft["customer"] for draft in world.drafts()] == ["Pike"]

    amounts = {world.invoice("1001").pk: 500_00}
    assert (
        assign_receipt(receipt_id=receipt["id"], amounts=amounts, **world.by_operator).settlement
        == "FULL"
    )
    assert (world.outstanding(), world.case()["holds"], world.worklist()) == ("70.00", [], [])


def test_cash_that_arrives_before_its_customer_is_imported_holds_them_too(world):
    world.pay("500.00", payer=HARBOR)

    world.import_books(Bill("1001", "500.00"))

    assert (world.case()["holds"], world.chase()) == (["unclaimed_cash"], 0)


def test_no_more_can_be_assigned_than_arrived_or_is_owed(world):
    world.import_books(Bill("1", "50.00"), Bill("2", "500.00"), Bill("3", "9.00", currency="EUR"))
    receipt = world.pay("100.00")

    for number, amount, cause in [("1", 60_00, "up to"), ("2", 101_00, "Only"), ("3", 1_00, "EUR")]:
        amounts = {world.invoice(number).pk: amount}
        with pytest.raises(BadReceipt, match=cause):
            assign_receipt(receipt_id=receipt["id"], amounts=amounts, **world.by_operator)


def test_paying_what_the_reminder_asked_takes_the_credit_and_settles_in_full(world):
    world.import_books(Bill("1001", "1000.00"), Bill("CN-7", "-200.00"))
    world.chase()
    assert "Total overdue: $800.00" in text_of(world.mail()[0])

    receipt = world.pay("800.00", reference="1001")

    assert (receipt["settlement"], allocations(receipt)) == ("FULL", {"1001": "800.00"})
    for books in ([Bill("1001", "200.00", gross="1000.00"), Bill("CN-7", "-200.00")], []):
        world.import_books(*books)
        assert (world.case(), world.worklist()) == (None, [])
    assert world.run("verify")["ok"]


def test_nobody_in_credit_is_chased_unless_the_credit_is_earmarked(world):
    world.import_books(Bill("1001", "100.00"), Bill("CN-7", "-200.00"))
    assert world.chase() == 0

    earmark_credit(invoice_id=world.invoice("CN-7").pk, earmarked=True, **world.by_operator)

    assert world.chase() == 1


@pytest.mark.parametrize("books_saw_it", [False, True])
def test_a_returned_payment_reopens_the_invoice_once_and_tells_a_person(world, books_saw_it):
    bill = Bill("1001", "800.00", date(2026, 3, 1))
    world.import_books(bill)
    receipt = world.pay("800.00", reference="1001")
    if books_saw_it:
        world.import_books()

    reverse_receipt(receipt_id=receipt["id"], reason="Bounced.", **world.by_operator)
    assert (world.outstanding(), world.worklist()) == ("800.00", ["returned_payment"])

    world.import_books(bill)
    assert (world.outstanding(), world.case()["holds"]) == ("800.00", [])
    world.import_books()
    assert world.case() is None


def test_the_same_external_id_makes_one_receipt(world):
    world.import_books(Bill("1001", "500.00"))

    for _ in range(2):
        record_receipt(
            amount=Money(500_00, "USD"), reference="1001", external_id="a", **world.by_operator
        )

    assert Receipt.objects.get().settlement == "FULL"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["0"], "more than nothing"),
        (["-5"], "more than nothing"),
        (["ten"], "not an amount"),
        (["1,50"], "not an amount"),
        (["NaN"], "not an amount"),
        (["1.005"], "2 decimals"),
        (["1.5", "--currency", "JPY"], "0 decimals"),
        (["9" * 30], "can hold"),
        (["5", "--currency", "XYZ"], "not a currency"),
        (["5", "--date", "2026-04-01"], "future"),
        (["5", "--date", "0001-01-01"], "ten years"),
        (["5", "--payer", "\udce9"], "UTF-8"),
        (["5", "--date", "1/4/26"], "--date"),
    ],
)
def test_a_bad_receipt_is_refused_with_its_cause(world, arguments, cause):
    assert cause in world.refusal("receipt", *arguments)
    assert not Receipt.objects.exists()
