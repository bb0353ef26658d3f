import pytest

from payments.models import Receipt
from payments.receipts import assign_receipt
from tests.payments.usdc.wallets import FIXED, scan, show_address
from tests.world import HARBOR, Bill

ALDER = "Alder Books"


@pytest.fixture
def node(connect):
    return connect(key=FIXED)


def owe(world, harbor, alder, series="A"):
    world.import_books(
        Bill(f"{series}-1001", harbor), Bill(f"{series}-1002", alder, customer=ALDER)
    )


def arrives(world, node, amount):
    node.pay(FIXED, amount)
    node.finalize()
    scan(world)
    return Receipt.objects.latest("pk")


def holds(world):
    return [world.case(name)["holds"] for name in (HARBOR, ALDER)]


def teach_that_the_sender_is_harbors(world, node):
    owe(world, "4800.00", "3900.00")
    receipt = arrives(world, node, "100")
    assert receipt.settlement == "UNMATCHED"
    amounts = {world.invoice("A-1001").pk: 10_000}
    assign_receipt(receipt_id=receipt.pk, amounts=amounts, **world.by_operator)


def test_an_amount_that_one_customer_announced_is_theirs(world, node):
    owe(world, "4800.00", "3900.00")
    assert show_address(world).address == show_address(world, ALDER).address == FIXED
    arrives(world, node, "3900")
    assert (world.outstanding(), world.outstanding(ALDER)) == ("4800.00", None)


def test_an_amount_that_fits_two_holds_both_until_a_person_decides(world, node):
    owe(world, "4800.00", "4800.00")
    show_address(world)
    show_address(world, ALDER)
    node.pay(FIXED, "4800")
    scan(world)
    assert holds(world) == [["unclaimed_cash"]] * 2

    node.finalize()
    scan(world)
    assert holds(world) == [["unclaimed_cash"]] * 2
    assert "unclaimed_money" in world.worklist()
    amounts = {world.invoice("A-1002").pk: 480_000}
    assign_receipt(receipt_id=Receipt.objects.get().pk, amounts=amounts, **world.by_operator)
    assert (world.case()["holds"], world.case(ALDER)) == ([], None)


def test_someone_who_saved_the_address_and_owes_the_same_puts_it_in_doubt(world, node):
    owe(world, "4800.00", "4800.00")
    show_address(world, ALDER)
    world.wait(days=20)
    show_address(world)
    assert arrives(world, node, "4800").customer is None
    assert holds(world) == [["unclaimed_cash"]] * 2


def test_an_amount_that_fits_nobody_holds_those_who_were_about_to_pay(world, node):
    owe(world, "4800.00", "3900.00")
    show_address(world)
    assert arrives(world, node, "4799").settlement == "UNMATCHED"
    assert holds(world) == [["unclaimed_cash"], []]


def test_a_known_sender_needs_no_announcement(world, node):
    teach_that_the_sender_is_harbors(world, node)
    arrives(world, node, "4700")
    assert world.case() is None


def test_a_known_sender_decides_between_equal_amounts(world, node):
    teach_that_the_sender_is_harbors(world, node)
    owe(world, "4800.00", "4700.00")
    show_address(world)
    show_address(world, ALDER)
    arrives(world, node, "4700")
    assert (world.case(), world.case(ALDER)["holds"]) == (None, [])


def test_a_known_sender_with_anothers_amount_is_left_to_a_person(world, node):
    teach_that_the_sender_is_harbors(world, node)
    show_address(world, ALDER)
    assert arrives(world, node, "3900").customer is None
    assert holds(world) == [["unclaimed_cash"]] * 2
