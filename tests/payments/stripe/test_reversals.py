import random

import pytest

from compliance.refusal import Refusal
from compliance.vocabulary import Method
from payments.models import Receipt
from payments.stripe.refunds import can_refund, refund_spare
from tests.backoffice.staff import Staff
from tests.fakes.stripe import post_event
from tests.payments.stripe.steps import checkout, deliver, paid, sweep
from tests.world import Bill


def test_a_returned_debit_reopens_the_invoice_and_the_chase(world, connected):
    intent = paid(world, connected, "800.00", Method.ACH)
    connected.dispute(intent, reason="insufficient_funds", status="lost")
    deliver(world, connected)

    assert (world.outstanding(), world.worklist()) == ("800.00", ["returned_payment"])
    assert world.chase() == 1


def test_a_warning_moves_nothing_and_a_chargeback_can_be_won(world, connected):
    dispute = connected.dispute(paid(world, connected), status="warning_needs_response")
    deliver(world, connected)
    assert (world.case(), world.worklist()) == (None, ["returned_payment"])

    connected.move_dispute(dispute, "needs_response")
    deliver(world, connected)
    assert world.case()["holds"] == ["chargeback"]

    connected.move_dispute(dispute, "won")
    deliver(world, connected)
    assert world.case() is None


@pytest.mark.parametrize("unswept_days", [1, 40])
def test_a_refund_with_no_webhook_is_found_and_old_payments_are_left_alone(
    world, connected, unswept_days
):
    intent = paid(world, connected)
    sweep(world, days=100)
    connected.calls.clear()
    sweep(world, minutes=1)
    sweep(world, minutes=10)
    assert [call.path for call in connected.calls] == ["/v1/events"]

    connected.refund(intent, 20000)
    sweep(world, days=unswept_days)
    assert world.outstanding() == "200.00"


@pytest.fixture
def overpaid(world, connected):
    world.import_books(Bill("1001", "500.00"))
    url = checkout(world)
    world.pay("100.00", reference="1001")
    connected.pay(url)
    deliver(world, connected)
    return Receipt.objects.get(method="card")


def test_an_owner_refunds_an_overpayment_once_and_hears_if_it_fails(world, connected, overpaid):
    owner = Staff(world.member("owner"))
    assert owner.open("receipt", overpaid).offers("receipt-stripe-refund", overpaid)
    assert "refunding $100.00" in owner.post("receipt-stripe-refund", overpaid)
    assert "left to refund" in owner.post("receipt-stripe-refund", overpaid)
    [refund] = connected.all("refund")
    assert (refund["amount"], world.worklist()) == (10000, [])

    connected.fail_refund(refund)
    deliver(world, connected)
    assert can_refund(Receipt.objects.get(pk=overpaid.pk))
    assert "refund" in world.worklist()


def test_a_refund_whose_answer_is_lost_is_made_once(world, connected, overpaid):
    connected.answers_to_lose = 1
    with pytest.raises(Refusal, match="may have been made"):
        refund_spare(receipt_id=overpaid.pk, **world.by_operator)
    sweep(world, days=2)

    assert (len(connected.all("refund")), Receipt.objects.get(pk=overpaid.pk).spare) == (1, 0)


@pytest.mark.parametrize(("minutes", "refunds", "spare"), [(2, 1, 0), (90, 0, 10000)])
def test_a_refund_that_never_reached_stripe_is_sent_again_within_the_hour(
    world, connected, overpaid, minutes, refunds, spare
):
    connected.posts_to_drop = 1
    with pytest.raises(Refusal, match="may have been made"):
        refund_spare(receipt_id=overpaid.pk, **world.by_operator)
    sweep(world, minutes=minutes)
    sweep(world, days=2)

    overpaid.refresh_from_db()
    assert (len(connected.all("refund")), overpaid.spare) == (refunds, spare)
    assert ("refund" in world.worklist()) == bool(spare)


@pytest.mark.parametrize("seed", range(20))
def test_any_order_repetition_and_loss_of_events_ends_with_stripes_figures(world, connected, seed):
    dice, api, in_the_post = random.Random(seed), connected, []

    def time_passes():
        for event in api.take_events():
            in_the_post.extend([event] * dice.choice([0, 1, 1, 3]))
        dice.shuffle(in_the_post)
        for _ in range(dice.randint(0, len(in_the_post))):
            post_event(in_the_post.pop())
            api.is_down = dice.random() < 0.2
            sweep(world, seconds=dice.choice([0, 0, 90, 900]))

    world.import_books(Bill("1001", "300.00"), Bill("1002", "200.00"))
    method = dice.choice([Method.CARD, Method.ACH])
    intent = api.pay(checkout(world, method))
    time_passes()
    if method == Method.ACH:
        dice.choice([api.clear_debit, api.clear_debit, api.fail_debit])(intent)
    kept = 0
    if intent["status"] == "succeeded":
        refunds = [api.refund(intent, dice.randint(1, 20000)) for _ in range(dice.randint(0, 2))]
        time_passes()
        dispute = api.dispute(intent) if dice.random() < 0.6 else None
        time_passes()
        for refund in dice.sample(refunds, dice.randint(0, len(refunds))):
            api.fail_refund(refund)
        for status in dice.choices(["won", "lost"], k=2) if dispute else []:
            api.move_dispute(dispute, status)
            time_passes()
        kept = 0 if dispute and dispute["status"] == "lost" else api.unrefunded(intent)
    time_passes()
    api.is_down = False
    sweep(world, hours=2)

    assert (Receipt.objects.count(), world.stored_case().outstanding) == (1, 50000 - kept)
    assert "failure" not in world.worklist()
    assert world.run("verify")["ok"]
