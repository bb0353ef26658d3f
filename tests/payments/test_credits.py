import pytest

from compliance.refusal import Refusal
from payments.credits import keep_as_credit
from payments.models import Receipt
from tests.payments.money import collect, give_back
from tests.world import Bill

OTHER = Bill("INV-2001", "75.00", customer="Alder Inn")
NEXT = Bill("INV-1002", "200.00")


@pytest.fixture
def kept(world):
    """$25 too much."""
    world.import_books(OTHER, Bill("INV-1001", "100.00"))
    receipt = collect(world, 125, "INV-1001")
    keep_as_credit(receipt_id=receipt.pk, **world.by_operator)
    yield receipt
    assert world.run("verify")["ok"]


@pytest.mark.parametrize(
    "books",
    [
        [NEXT],
        [NEXT, Bill("", "-25.00")],
        [NEXT, Bill("PMT-88", "-25.00")],
        [Bill("INV-1002", "175.00", gross="200.00")],
        [Bill("INV-1002", "90.00", gross="100.00"), Bill("INV-1003", "85.00", gross="100.00")],
    ],
)
def test_kept_credit_comes_off_the_next_invoice_once_whether_or_not_the_books_show_it(
    world, kept, books
):
    assert world.worklist() == []

    for _ in range(2):
        world.import_books(OTHER, *books)
        assert (world.outstanding(), world.case()["holds"]) == ("175.00", [])

    world.import_books(OTHER, Bill("INV-1002", "175.00", gross="200.00"))
    assert (world.outstanding(), Receipt.objects.get().spare) == ("175.00", 0)


def test_books_that_show_the_credit_only_after_it_was_spent_ask_a_person(world, kept):
    world.import_books(OTHER, NEXT)

    world.import_books(OTHER, NEXT, Bill("", "-25.00"))

    assert world.case()["holds"] == ["books_disagree"]


def test_credit_pays_nobody_else_and_no_other_currency(world, kept):
    world.import_books(OTHER, Bill("INV-1002", "200.00", currency="EUR"))

    assert Receipt.objects.get().spare == 25_00


def test_credit_that_was_refunded_is_not_spent(world, kept):
    give_back(world, kept, 25)

    world.import_books(OTHER, NEXT)

    assert world.outstanding() == "200.00"


def test_money_from_nobody_cannot_be_kept(world):
    stray = world.pay("12.00", payer="Stranger")

    with pytest.raises(Refusal, match="Nobody knows whose"):
        keep_as_credit(receipt_id=int(stray["id"]), **world.by_operator)
