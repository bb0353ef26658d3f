"""Money under any order of payments, returns and exports."""

import random
from datetime import date

import pytest

from compliance.money import Money
from payments.receipts import record_receipt, reverse_receipt
from tests.world import Bill

BILLED = {"1001": 900_00, "1002": 1234_56}


@pytest.mark.parametrize("seed", range(12))
def test_each_payment_counts_once_whenever_the_books_learn_of_it(world, seed):
    """The bookkeeper posts our receipts late, in any order, and exports when they please."""
    chance = random.Random(seed)
    books, truth = dict(BILLED), dict(BILLED)
    unposted, returnable = [], []

    def export():
        world.import_books(
            *(
                Bill(number, Money(books[number], "USD").plain, date(2026, 3, 1))
                for number in BILLED
                if books[number]
            )
        )

    export()
    for _ in range(20):
        action, number = (
            chance.choice(["pay", "pay", "post", "export", "return"]),
            chance.choice(list(BILLED)),
        )
        if action == "pay" and truth[number]:
            amount = chance.choice([truth[number], chance.randint(1, truth[number])])
            receipt = record_receipt(
                amount=Money(amount, "USD"), reference=number, **world.by_operator
            )
            truth[number] -= amount
            unposted.append((number, amount, receipt.pk))
            returnable.append(unposted[-1])
        elif action == "post" and unposted:
            number, amount, _ = unposted.pop(chance.randrange(len(unposted)))
            books[number] -= amount
        elif action == "return" and returnable:
            number, amount, receipt_id = payment = returnable.pop()
            reverse_receipt(receipt_id=receipt_id, reason="", **world.by_operator)
            truth[number] += amount
            if payment in unposted:
                unposted.remove(payment)
            else:
                books[number] += amount
        else:
            export()
        assert {number: world.invoice(number).outstanding for number in BILLED} == truth
    assert world.run("verify")["ok"]
