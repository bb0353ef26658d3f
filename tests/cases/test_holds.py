from datetime import date

import pytest

from cases.entries import write_off
from cases.holds import BadHold, lift_hold
from cases.promises import record_promise
from compliance.vocabulary import HoldKind
from ledger.actor import Actor
from tests.world import Bill, text_of


@pytest.mark.parametrize(
    ("kind", "rule"),
    [
        (HoldKind.WELFARE, "WF-HALT"),
        (HoldKind.BANKRUPTCY, "BK-STAY"),
        (HoldKind.ATTORNEY, "FD-ATTY"),
        (HoldKind.CEASE_CONTACT, "FD-CEASE"),
        (HoldKind.DISPUTE, "FD-VALID"),
        (HoldKind.PAUSED, "POL-HOLD"),
    ],
)
def test_a_hold_stops_the_chase_in_every_currency_and_the_veto_cites_its_rule(world, kind, rule):
    world.import_books(Bill("1", "500.00"), Bill("2", "70.00", currency="EUR"))
    world.hold(kind)

    assert world.tick()["vetoed"] == 2
    world.live_until(date(2026, 4, 20))

    assert world.mail() == []
    assert [row.rule_ids for row in world.ledger("draft.vetoed")] == [[rule], [rule]]


def test_several_holds_stand_at_once_and_each_is_lifted_by_itself(world):
    world.import_books(Bill("1", "500.00"))
    first, second = world.hold(HoldKind.DISPUTE), world.hold(HoldKind.PAUSED)

    lift_hold(hold_id=first.pk, reason="", **world.by_operator)
    assert (world.case()["holds"], world.chase()) == (["paused"], 0)

    lift_hold(hold_id=second.pk, reason="", **world.by_operator)
    assert (world.case()["holds"], world.chase()) == ([], 1)


def test_a_disputed_invoice_is_left_out_and_the_rest_is_chased(world):
    world.import_books(Bill("1001", "500.00", due=-40), Bill("1002", "70.00"))
    world.hold(HoldKind.DISPUTE, invoice="1001")

    world.chase()

    [text] = map(text_of, world.mail())
    assert "Total overdue: $70.00" in text
    assert "Invoice 1001" not in text


def test_a_freezing_hold_covers_the_whole_customer_and_only_a_person_lifts_it(world):
    world.import_books(Bill("1001", "500.00"), Bill("1002", "70.00"))
    hold = world.hold(HoldKind.WELFARE, invoice="1001")

    assert world.chase() == 0
    with pytest.raises(BadHold, match="Only a person"):
        lift_hold(hold_id=hold.pk, reason="", actor=Actor.rule("books"), now=world.now)


def test_an_opt_out_sticks_to_the_address_under_any_customer_and_through_imports(world):
    world.import_books(Bill("1", "500.00"))
    world.hold(HoldKind.OPT_OUT, address="AP@harbor.example")

    world.import_books(Bill("1", "500.00", email="x@harbor.example"))
    world.import_books(
        Bill("1", "500.00"), Bill("2", "9.00", customer="Pier", email="ap@harbor.example")
    )

    assert world.chase() == 0
    assert world.case("Pier")["holds"] == ["opt_out"]
    assert world.worklist().count("no_address") == 2


def test_a_new_address_from_the_books_does_not_quietly_undo_an_opt_out(world):
    world.import_books(Bill("1", "500.00"))
    world.hold(HoldKind.OPT_OUT, address="ap@harbor.example")

    world.import_books(Bill("1", "500.00", email="accounts@harbor.example"))

    assert (world.chase(), world.worklist()) == (0, ["hold"])


def test_a_promise_is_never_held_against_a_later_invoice(world):
    world.import_books(Bill("1", "500.00"))
    promise(world, date(2026, 3, 13))
    write_off(invoice_id=world.invoice("1").pk, reason="", **world.by_operator)

    world.move_to(date(2026, 5, 5))
    world.import_books(Bill("2", "80.00", due=-1))

    assert world.chase() == 0


def promise(world, day):
    return record_promise(case_id=world.stored_case().pk, pay_by=day, **world.by_operator)


def test_a_promise_stops_a_queued_reminder_and_a_broken_one_is_followed_up_by_name(world):
    world.import_books(Bill("1001", "500.00"))
    world.tick()
    world.run("approve", "--all")

    promise(world, date(2026, 3, 20))  # a Friday
    world.live_until(date(2026, 3, 24))
    assert world.sent() == []

    world.live_until(date(2026, 3, 30))
    assert world.sent() == [(date(2026, 3, 25), "friendly")]
    assert "expect payment by March 20, 2026" in text_of(world.mail()[0])


def test_a_kept_promise_is_never_called_broken(world):
    world.import_books(Bill("1001", "500.00"), Bill("1002", "80.00"))
    promise(world, date(2026, 3, 13))
    world.pay("500.00", reference="1001")

    world.live_until(date(2026, 3, 20))

    [text] = map(text_of, world.mail())
    assert "expect payment" not in text


def test_a_distant_promise_or_a_third_in_a_row_waits_for_a_person(world):
    world.import_books(Bill("1001", "500.00"))
    assert promise(world, date(2026, 6, 1)).hold.until is None
    assert promise(world, date(2026, 3, 13)).hold.until is not None
    assert world.worklist() == []

    promise(world, date(2026, 3, 16))
    world.live_until(date(2026, 4, 1))

    assert (world.sent(), world.worklist()) == ([], ["hold"])
