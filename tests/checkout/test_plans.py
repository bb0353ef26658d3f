from datetime import date

import pytest

from tests.checkout.payer import Payer
from tests.outreach.test_writing import writes
from tests.world import Bill, text_of


@pytest.fixture
def offered(world, give_model, settings):
    """A reminder has offered $1,000 in three instalments, from 18 March."""
    world.import_books(Bill("1001", "1000.00"))
    give_model("diplomat").says(writes(action="offer_plan"))
    world.chase()
    settings.DUNWELL_MODELS = {}
    return Payer(world)


def test_a_plan_that_was_never_offered_cannot_be_taken(world, payer):
    world.chase()

    assert "installments" not in payer.open()
    assert payer.post("plan").status == 409
    assert world.case()["holds"] == []


def test_an_offer_is_taken_with_one_click_and_each_instalment_gets_one_reminder(world, offered):
    assert "March 18, 2026 $333.34 April 17, 2026 $333.33 May 17, 2026 $333.33" in offered.open()

    for _ in range(2):
        assert "The dates are agreed" in offered.post("plan")
    for day, amount in [(date(2026, 3, 18), "333.34"), (date(2026, 4, 17), "333.33")]:
        world.live_until(day)
        world.pay(amount, reference="1001")
    world.live_until(date(2026, 5, 17))

    assert len(world.ledger("plan.recorded")) == 1
    days = [day for day, _ in world.sent()[1:]]
    assert days == [date(2026, 3, 16), date(2026, 4, 14), date(2026, 5, 14)]
    last = text_of(world.mail()[-1])
    assert "May 17, 2026: $333.33" in last
    assert "overdue" not in last


def test_a_reminder_asks_only_for_what_is_left_of_the_instalment(world, offered):
    offered.post("plan")
    world.pay("100.00", reference="1001")

    world.live_until(date(2026, 3, 16))

    assert "March 18, 2026: $233.34" in text_of(world.mail()[-1])


def test_an_instalment_paid_early_gets_no_reminder_even_one_already_approved(world, offered):
    offered.post("plan")
    world.move_to(date(2026, 3, 16))
    world.tick()
    world.run("approve", world.draft().pk)

    world.pay("333.34", reference="1001")
    world.live_until(date(2026, 3, 25))

    assert world.stages() == ["friendly"]


@pytest.mark.parametrize("scope", [{}, {"invoice": "1001"}])
def test_any_other_hold_stops_instalment_reminders(world, offered, scope):
    offered.post("plan")
    world.hold("dispute", **scope)

    world.live_until(date(2026, 3, 19))

    assert world.stages() == ["friendly"]


def test_the_owner_can_let_instalment_reminders_go_by_themselves(world, offered):
    world.run("policy", "auto_send=instalment")
    offered.post("plan")
    world.move_to(date(2026, 3, 16))

    assert world.tick()["sent"] == 1


def test_an_offer_ends_when_its_first_day_passes_or_the_sum_changes(world, offered):
    world.move_to(date(2026, 3, 19))
    assert offered.post("plan").status == 409

    world.move_to(date(2026, 3, 12))
    world.pay("1.00", reference="1001")
    assert offered.post("plan").status == 409
