from datetime import date

import pytest

from cases.holds import lift_hold
from cases.promises import record_plan
from payments.stripe import mandates
from payments.stripe.models import Mandate
from tests.fakes.stripe import connected, own_key, stripe_api  # noqa: F401
from tests.outreach.phone.exchange import Phone
from tests.payments.stripe.steps import sweep


@pytest.fixture
def stripe(connected):  # noqa: F811
    return connected


@pytest.fixture
def offered(world, stripe, twilio, due_a_call):
    """She saved a card for a plan that has ended, and has just heard the mandate."""
    plan = record_plan(
        case_id=world.stored_case().pk,
        instalments=[(date(2026, 4, 20), 420000)],
        invoice_ids=[world.invoice("1001").pk],
        **world.by_operator,
    )
    stripe.pay(mandates.start_saving_method(plan=plan, locale="en_US", now=world.now), kind="card")
    saved = mandates.mandate_for(plan, now=world.now)
    mandates.agree_to_mandate(mandate_id=saved.pk, signer="Dana", text="I agree.", now=world.now)
    lift_hold(hold_id=plan.hold_id, reason="It was called off.", **world.by_operator)
    world.chase()
    phone = Phone.answer(twilio)
    assert "Do you agree?" in phone.say("Speaking.", "Just charge the card on file.")
    return phone


def charges(world, stripe):
    sweep(world)
    sweep(world, minutes=5)
    return [intent["amount"] for intent in stripe.all("payment_intent")]


def test_a_saved_card_is_charged_once_after_the_spoken_mandate(world, stripe, offered):
    mandate = offered.heard
    assert charges(world, stripe) == []
    offered.say("Yes.")
    offered.repeat_the_webhook()
    assert (charges(world, stripe), world.case()) == ([420000], None)
    stored = Mandate.objects.latest("pk")
    assert (stored.signer, stored.text in mandate) == ("Dana Whitfield", True)


def test_a_no_to_the_mandate_charges_nothing(world, stripe, offered):
    offered.say("No.")
    offered.hang_up()
    assert charges(world, stripe) == []


def test_a_payment_during_the_mandate_stops_the_charge(world, stripe, offered):
    world.pay("4200.00", reference="1001")
    offered.say("Yes.")
    assert charges(world, stripe) == []
