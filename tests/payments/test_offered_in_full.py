from datetime import timedelta

import pytest

from cases.models import WorkItem
from payments.models import Receipt
from payments.receipts import assign_receipt
from tests.payments.money import reverse
from tests.world import HARBOR, Bill


@pytest.fixture
def kept(world):
    """A short payment, marked as payment in full, that a person set against the invoice."""
    world.import_books(Bill("1001", "1000.00"))
    world.pay("600.00", payer=HARBOR, reference="1001 paid in full")
    receipt = Receipt.objects.get()
    amounts = {world.invoice("1001").pk: 600_00}
    return assign_receipt(receipt_id=receipt.pk, amounts=amounts, **world.by_operator)


def reminders_after(world, receipt, days):
    world.move_to(receipt.received_on + timedelta(days=days))
    world.tick()
    return [item.summary for item in WorkItem.objects.filter(kind="deduction")]


def test_a_person_is_reminded_once_before_the_90_days_to_repay_it_end(world, kept):
    assert reminders_after(world, kept, 75) == []
    [reminder] = reminders_after(world, kept, 76)
    assert "9 June 2026" in reminder

    WorkItem.objects.update(closed_at=world.now)
    assert reminders_after(world, kept, 77) == [reminder]


@pytest.mark.parametrize(
    "settle", [reverse, lambda world, _: world.pay("400.00", reference="1001")]
)
def test_nobody_is_reminded_once_nothing_is_at_stake(world, kept, settle):
    settle(world, kept)
    assert reminders_after(world, kept, 80) == []


@pytest.mark.parametrize("words", ["in full", "full settlement", "full & final", "paid-in-full"])
def test_whatever_warns_at_the_deposit_also_goes_to_a_person(world, words):
    world.import_books(Bill("1001", "1000.00"))
    assert world.pay("600.00", reference=f"1001 {words}")["settlement"] == "UNMATCHED"
