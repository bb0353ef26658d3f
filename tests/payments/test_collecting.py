import pytest

from payments.collecting import fail_pending
from payments.models import Receipt
from tests.payments.money import collect, give_back, received_net
from tests.world import Bill


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(Bill("INV-1001", "100.00", due=-20), Bill("INV-1002", "250.00"))


def fail(world):
    fail_pending(external_id="pi_1", reason="No funds.", now=world.now)


def test_money_pays_the_invoices_that_were_chosen_however_often_it_is_reported(world):
    for is_pending in (False, False, True):
        receipt = collect(world, 100, "INV-1002", is_pending=is_pending)
    fail(world)

    assert (receipt.settlement, world.invoice("INV-1002").outstanding) == ("PARTIAL", 150_00)
    assert (received_net(), world.case()["holds"], world.worklist()) == (100, [], [])


def test_a_pending_debit_stops_an_approved_reminder_and_pays_only_once_it_clears(world):
    world.tick()
    world.run("approve", "--all")

    collect(world, 350, "INV-1001", "INV-1002", is_pending=True)
    assert (world.chase(), world.outstanding()) == (0, "350.00")

    world.wait(days=4)
    collect(world, 350, "INV-1001", "INV-1002")
    assert (world.outstanding(), Receipt.objects.get().settlement) == (None, "FULL")


def test_a_failed_debit_resumes_the_chase_and_a_second_try_holds_it_again(world):
    collect(world, 100, "INV-1001", is_pending=True)

    fail(world)
    assert (world.case()["holds"], world.worklist()) == ([], ["returned_payment"])

    collect(world, 100, "INV-1001", is_pending=True)
    assert (world.case()["holds"], world.worklist()) == (["payment_pending"], [])


def test_a_debit_whose_invoice_was_paid_meanwhile_is_flagged_for_refund(world):
    collect(world, 100, "INV-1001", is_pending=True)
    world.pay("100.00", reference="INV-1001")

    receipt = collect(world, 100, "INV-1001")

    assert (receipt.spare, world.outstanding(), world.worklist()) == (100_00, "250.00", ["refund"])


def test_a_debit_that_the_books_showed_while_it_was_pending_changes_no_balance(world):
    collect(world, 100, "INV-1002", is_pending=True)
    world.wait(days=2)
    world.import_books(world.books[0], Bill("INV-1002", "150.00", gross="250.00"))
    world.wait(days=2)

    collect(world, 100, "INV-1002")

    assert world.outstanding() == "250.00"


def test_a_return_that_overtakes_the_clearing_is_not_lost(world):
    receipt = collect(world, 100, "INV-1001", is_pending=True)

    give_back(world, receipt, 100, "bounced")
    collect(world, 100, "INV-1001")

    assert (received_net(), world.outstanding(), world.case()["holds"]) == (0, "350.00", [])
