from datetime import date

import pytest

from accounts.models import Merchant
from cases.promises import record_plan
from ledger.actor import CUSTOMER
from payments.stripe import mandates
from payments.stripe.models import Attempt, Mandate
from tests.checkout.payer import Payer
from tests.fakes.stripe import ACH
from tests.payments.stripe.steps import checkout, deliver, sweep
from tests.world import Bill

FIRST, SECOND = date(2026, 3, 16), date(2026, 3, 30)
by_debit = pytest.mark.parametrize("kind", [ACH])


@pytest.fixture
def kind():
    return "card"


@pytest.fixture
def plan(world, connected, live_by_smtp, kind):
    world.import_books(Bill("1001", "600.00"))
    plan = record_plan(
        case_id=world.stored_case().pk,
        instalments=[(FIRST, 30000), (SECOND, 30000)],
        invoice_ids=[world.invoice("1001").pk],
        **world.by_operator,
    )
    url = mandates.start_saving_method(plan=plan, locale="en_US", now=world.now)
    assert mandates.mandate_for(plan, now=world.now) is None
    connected.pay(url, kind=kind)
    saved = mandates.mandate_for(plan, now=world.now)
    assert (saved.status, saved.last4) == ("saved", "4242" if kind == "card" else "6789")
    mandates.agree_to_mandate(mandate_id=saved.pk, signer="Dana", text="I agree.", now=world.now)
    return plan


def charges_by(world, api, day, *, fresh_books=True):
    world.move_to(day)
    if fresh_books:
        world.run("confirm-books")
    sweep(world)
    sweep(world, minutes=5)
    return [intent["amount"] for intent in api.all("payment_intent")]


def test_each_instalment_is_charged_once_for_what_is_still_due(world, connected, plan):
    assert charges_by(world, connected, date(2026, 3, 15)) == []
    session = connected.session_at(checkout(world))
    assert charges_by(world, connected, FIRST) == [30000]
    assert session["status"] == "expired"
    world.pay("100.00", reference="1001")
    assert charges_by(world, connected, SECOND) == [30000, 20000]
    assert (world.case(), mandates.has_active_mandate(plan)) == (None, False)


def test_a_lost_answer_is_not_charged_again_once_stripe_forgets_the_key(world, connected, plan):
    world.move_to(FIRST)
    connected.answers_to_lose = 1
    sweep(world)
    assert charges_by(world, connected, date(2026, 3, 18)) == [30000]
    assert world.outstanding() == "300.00"


@pytest.mark.parametrize(
    "stop",
    [
        lambda world: world.hold("dispute", invoice="1001"),
        lambda world: world.hold("welfare"),
        lambda world: Merchant.objects.update(paused_since=world.now),
        lambda world: Merchant.objects.update(live_since=None),
        lambda world: mandates.cancel_mandate(
            mandate_id=Mandate.objects.get().pk, actor=CUSTOMER, now=world.now
        ),
    ],
)
def test_nothing_is_charged_past_a_stop(world, connected, plan, stop):
    stop(world)
    assert charges_by(world, connected, FIRST) == []


def test_a_declined_charge_tells_a_person_and_the_case_resumes(world, connected, plan):
    connected.declines = 1
    assert charges_by(world, connected, FIRST) == [30000]
    assert world.worklist() == ["returned_payment"]

    world.live_until(date(2026, 3, 24))
    assert "plan" not in world.case()["holds"]
    assert world.sent()[-1][0] > date(2026, 3, 18)
    assert (charges_by(world, connected, SECOND), world.outstanding()) == ([30000], "600.00")


def test_a_charge_waits_for_fresh_books_and_the_customer_is_not_blamed(world, connected, plan):
    charges_by(world, connected, FIRST)
    assert charges_by(world, connected, SECOND, fresh_books=False) == [30000]
    assert charges_by(world, connected, date(2026, 4, 8), fresh_books=False) == [30000]

    world.run("confirm-books")
    world.tick()

    assert (world.case(), world.worklist()) == (None, [])


def test_a_charge_that_waited_two_weeks_is_left_to_a_person(world, connected, plan):
    assert charges_by(world, connected, date(2026, 3, 31), fresh_books=False) == []
    assert charges_by(world, connected, date(2026, 4, 7)) == []

    assert (world.chase(), world.worklist()) == (0, ["hold"])
    assert not mandates.has_active_mandate(plan)


@pytest.mark.parametrize(("paid_meanwhile", "charges"), [(False, [30000]), (True, [])])
def test_a_charge_that_never_reached_stripe_is_sent_again_if_still_due(
    world, connected, plan, paid_meanwhile, charges
):
    world.move_to(FIRST)
    connected.posts_to_drop = 1
    sweep(world)
    assert (Attempt.objects.get().status, connected.all("payment_intent")) == ("starting", [])
    if paid_meanwhile:
        world.pay("300.00", reference="1001")

    assert charges_by(world, connected, FIRST) == charges
    assert world.outstanding() == "300.00"


@by_debit
def test_a_slow_debit_keeps_the_plan_and_the_way_to_stop_it(world, connected, plan):
    assert charges_by(world, connected, FIRST) == [30000]
    world.live_until(date(2026, 3, 25))
    assert "Stop automatic payments" in Payer(world).open()
    assert (world.sent(), world.worklist(), world.outstanding()) == ([], [], "600.00")

    connected.clear_debit(connected.newest("payment_intent"))
    deliver(world, connected)

    assert charges_by(world, connected, SECOND) == [30000, 30000]


@by_debit
def test_a_debit_that_fails_is_not_tried_again(world, connected, plan):
    charges_by(world, connected, FIRST)
    connected.fail_debit(connected.newest("payment_intent"))
    deliver(world, connected)
    assert world.worklist() == ["returned_payment"]

    assert charges_by(world, connected, SECOND) == [30000]
    assert world.chase() == 1


@by_debit
def test_a_returned_debit_ends_the_mandate(world, connected, plan):
    charges_by(world, connected, FIRST)
    connected.clear_debit(debit := connected.newest("payment_intent"))
    connected.dispute(debit, reason="insufficient_funds", status="lost")
    deliver(world, connected)

    assert (mandates.has_active_mandate(plan), world.outstanding()) == (False, "600.00")
