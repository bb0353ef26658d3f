from dataclasses import replace

import pytest

from payments.models import Disposal
from payments.receipts import dispose_of_rest
from tests.payments.money import collect, get_back, give_back, received_net, reverse
from tests.world import Bill

OTHER = Bill("INV-2001", "75.00", customer="Alder Inn")


@pytest.fixture(autouse=True)
def _books(world):
    books_say(world, "1000.00")
    yield
    assert world.run("verify")["ok"]


def books_say(world, balance):
    bill = Bill("INV-1001", "1000.00", gross="1000.00")
    world.import_books(OTHER, *([replace(bill, open=balance)] if balance else []))


def test_a_refund_of_the_excess_reopens_nothing(world):
    receipt = collect(world, 1025, "INV-1001")

    for _ in range(2):
        give_back(world, receipt, 25)

    receipt.refresh_from_db()
    assert (receipt.settlement, world.case(), world.worklist()) == ("FULL", None, [])


@pytest.mark.parametrize(
    ("cause", "holds"), [("refund", ["refund"]), ("chargeback", ["chargeback"]), ("bounced", [])]
)
def test_a_partial_return_reopens_its_amount_until_it_is_undone(world, cause, holds):
    receipt = collect(world, 1025, "INV-1001")

    give_back(world, receipt, 325, cause)
    assert (world.outstanding(), world.case()["holds"]) == ("300.00", holds)

    for _ in range(2):
        get_back(world)
    give_back(world, receipt, 325, cause)
    assert (received_net(), world.invoice("INV-1001").outstanding) == (1025, 0)
    assert world.worklist() == ["refund"]


def test_no_more_goes_back_than_came(world):
    receipt = collect(world, 1000, "INV-1001")

    give_back(world, receipt, 600)
    chargeback = give_back(world, receipt, 1000, "chargeback", key="dp_1")

    assert (chargeback.amount, world.outstanding()) == (400_00, "1000.00")


def test_money_that_comes_back_after_they_paid_again_is_theirs_to_have_back(world):
    give_back(world, collect(world, 1000, "INV-1001"), 1000, "chargeback")
    world.pay("1000.00", reference="INV-1001")

    get_back(world)

    assert (world.invoice("INV-1001").outstanding, received_net()) == (0, 2000)
    assert world.worklist() == ["unclaimed_money"]


def test_undoing_a_return_does_not_revive_what_a_person_reversed(world):
    receipt = collect(world, 1000, "INV-1001")
    give_back(world, receipt, 300)
    reverse(world, receipt)

    get_back(world)

    assert (received_net(), world.outstanding()) == (300, "700.00")


def test_a_refund_that_a_person_noted_first_is_not_taken_twice(world):
    receipt = collect(world, 1025, "INV-1001")
    dispose_of_rest(
        receipt_id=receipt.pk, disposal=Disposal.REFUNDED, reason="", **world.by_operator
    )

    give_back(world, receipt, 25)

    assert (received_net(), world.case()) == (1000, None)


@pytest.mark.parametrize("dollars", [300, 1000])
@pytest.mark.parametrize("books_know_of_payment", ["first", "later"])
@pytest.mark.parametrize("books_know_of_return", ["first", "later"])
def test_a_return_counts_once_whenever_the_books_show_it(
    world, dollars, books_know_of_payment, books_know_of_return
):
    if books_know_of_payment == "first":
        books_say(world, None)
    receipt = collect(world, 1000, "INV-1001")
    books_say(world, None)
    if books_know_of_return == "first":
        books_say(world, f"{dollars}.00")

    give_back(world, receipt, dollars)
    assert world.outstanding() == f"{dollars}.00"

    books_say(world, f"{dollars}.00")
    assert world.outstanding() == f"{dollars}.00"
    get_back(world)
    assert world.outstanding() is None
