"""The model proposes; the guard and the Tone Coach dispose."""

from datetime import date
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from cases.holds import lift_holds
from compliance.money import Money
from compliance.vocabulary import HoldKind
from outreach.models import Draft
from outreach.tick import tick
from payments.receipts import record_receipt
from tests.fakes import models
from tests.outreach.test_outbox import customers
from tests.world import HARBOR, Bill, text_of

GOOD = "Hello {customer},\n\nWe hope the terrace is busy. Could you pay the {total} that is open?"


def writes(opening=GOOD, **changes):
    words = {"subject": "Invoice {number}", "opening": opening, "closing": "Thanks,\n{merchant}"}
    return {
        "action": "send",
        "reasoning": "It is time.",
        "confidence": 0.9,
        "wait_days": 0,
        **words,
    } | changes


def coach_says(outcome, reasoning="Fine."):
    breach = "third_party_threat" if outcome == "block" else "none"
    return {"outcome": outcome, "breach": breach, "reasoning": reasoning, "confidence": 0.9}


@pytest.fixture
def diplomat(world, give_model):
    world.import_books(Bill("1001", "600.00", gross="1000.00"))
    return give_model("diplomat")


@pytest.fixture
def unattended(world):
    world.run("policy", "auto_send=friendly")


def test_a_model_writes_the_words_and_code_fills_in_the_facts(world, diplomat):
    world.run("policy", "voice=Breezy, and brief.")
    diplomat.says(writes())

    world.chase()

    [message] = world.mail()
    assert message["Subject"] == "Invoice 1001"
    assert "Could you pay the $600.00 that is open?\n\n  Invoice 1001" in text_of(message)
    assert (diplomat.asked[0]["voice"], diplomat.asked[0]["language"]) == (
        "Breezy, and brief.",
        "en",
    )
    assert "/p/" not in str(diplomat.asked)
    [row] = world.ledger("draft.written")
    assert (row.actor_kind, row.engine, row.prompt_version) == ("model", "test-model", "diplomat-1")
    assert (row.confidence, row.tokens_in, row.tokens_out) == (0.9, 700, 50)


def test_no_model_is_asked_about_a_case_with_nothing_to_decide(world, diplomat):
    diplomat.says(writes())
    world.import_books(
        *world.books, Bill("2", "5.00", due=30, customer="Pike"), Bill("3", "5.00", customer="Quay")
    )
    world.hold(HoldKind.DISPUTE, customer="Quay")

    world.chase()
    world.pay("600.00", reference="1001")
    world.live_until(date(2026, 3, 16))

    assert (len(diplomat.asked), world.stages()) == (1, ["friendly", "thank_you"])


@pytest.mark.parametrize("fault", [models.REFUSES, "{", writes(opening=" "), writes(action="sue")])
def test_when_the_doer_fails_a_template_stands_in_and_the_ledger_says_so(world, diplomat, fault):
    diplomat.says(fault)

    assert world.tick()["drafted"] == 1

    assert [row.engine for row in world.ledger("model.failed")] == ["test-model"]
    assert [row.engine for row in world.ledger("draft.written")] == ["templates"]


def test_refused_words_are_sent_back_with_the_reason(world, diplomat):
    diplomat.says(writes("You owe $1,000.00."), writes())

    world.tick()

    assert "1,000.00" in diplomat.asked[1]["feedback"]
    assert "terrace" in world.drafts()[0]["body"]
    assert [row.verdict for row in world.ledger("draft.sent_back")] == ["block"]


@pytest.mark.parametrize(
    "opening",
    [
        "Pay {total} or we will sue.",
        "Pay at https://evil.example",
        "Pay {total} by {deadline}.",
        "][",
    ],
)
def test_after_two_rewrites_a_person_gets_it_and_none_of_its_words(
    world, diplomat, unattended, opening
):
    diplomat.says(writes(opening))

    assert world.tick()["sent"] == 0

    [draft] = world.drafts()
    assert (len(diplomat.asked), draft["engine"]) == (3, "templates")
    assert "refused 3 times" in draft["reasoning"]
    assert len(world.ledger("draft.sent_back")) == 3


def test_the_tone_coach_sends_back_what_is_too_soft_and_then_asks_a_person(
    world, diplomat, give_model, unattended
):
    give_model("tone_coach").says(coach_says("too_soft", "Ask for a date."))
    diplomat.says(writes())

    assert world.tick()["sent"] == 0

    assert [asked.get("feedback") for asked in diplomat.asked] == [
        None,
        "Ask for a date.",
        "Ask for a date.",
    ]
    assert "still finds it too soft" in world.drafts()[0]["reasoning"]


def test_what_the_tone_coach_blocks_cannot_be_approved(world, give_model):
    world.import_books(Bill("1001", "600.00"))
    give_model("tone_coach").says(coach_says("block", "It hints at telling others."))

    world.tick()

    assert "It hints at telling others" in world.refusal("approve", world.draft().pk)


def test_chosen_stages_go_by_themselves_when_both_guardians_pass(world, give_model, unattended):
    world.import_books(Bill("1001", "600.00", due=-90))
    give_model("tone_coach").says(coach_says("pass"))

    assert world.tick()["sent"] == 1
    world.wait(days=7)

    assert (world.tick()["sent"], [draft["stage"] for draft in world.drafts()]) == (0, ["firm"])
    assert [(row.actor_kind, row.actor) for row in world.ledger("draft.approved")] == [
        ("rule", "autonomy")
    ]


def test_when_a_guardian_fails_nothing_goes_without_a_person(world, give_model, unattended):
    world.import_books(Bill("1001", "600.00"))
    give_model("tone_coach").says(models.IS_OVERLOADED)

    assert world.tick()["sent"] == 0
    assert world.drafts()[0]["tone_coach"]["outcome"] == "unavailable"
    assert world.chase() == 1


def test_a_model_that_is_unsure_does_not_go_by_itself(world, diplomat, unattended):
    diplomat.says(writes(confidence=0.4))

    assert (world.tick()["sent"], len(world.drafts())) == (0, 1)


def test_turning_autonomy_off_stops_what_it_had_queued(world, unattended):
    world.move_to(date(2026, 3, 14))  # a Saturday
    world.import_books(Bill("1001", "600.00"))
    world.tick()
    assert Draft.objects.get().status == "approved"

    world.run("policy", "auto_send=")
    world.move_to(date(2026, 3, 16))

    assert (world.tick()["sent"], len(world.drafts())) == (0, 1)


def test_calls_and_letters_can_never_be_set_to_go_by_themselves(world):
    assert "auto_send" in world.refusal("policy", "auto_send=demand_letter")


def test_the_diplomat_may_wait_but_not_for_long_and_not_twice_running(world, diplomat):
    diplomat.says(writes(action="wait", wait_days=400))
    world.tick()

    world.live_until(date(2026, 3, 20))

    assert world.sent() == [(date(2026, 3, 18), "friendly")]
    assert ["wait" in asked["possible_actions"] for asked in diplomat.asked] == [True, False]


@pytest.mark.parametrize("action", ["escalate", "stop"])
def test_it_may_hand_a_case_to_a_person_whose_word_is_then_final(world, diplomat, action):
    diplomat.says(writes(action=action, reasoning="They sound unwell."))

    assert world.chase() == 0
    assert "They sound unwell" in world.run("worklist")[0]["summary"]

    lift_holds(kind=HoldKind.ESCALATED, reason="I rang them.", **world.by_operator)
    assert world.chase() == 1


def test_an_offer_of_a_plan_is_worked_out_by_code_and_needs_a_person(world, diplomat, unattended):
    diplomat.says(writes(action="offer_plan"))

    assert world.tick()["sent"] == 0
    world.chase()

    assert "  March 18, 2026: $200.00\n  April 17, 2026: $200.00\n  May 17" in text_of(
        world.mail()[0]
    )


def test_once_the_months_tokens_are_spent_rules_stand_in_until_the_next(world, diplomat):
    world.run("policy", "monthly_tokens=750")
    diplomat.says(writes())
    world.tick()

    world.import_books(*world.books, Bill("2", "5.00", customer="Pike"))
    world.tick()
    assert ([d["engine"] for d in world.drafts()], world.worklist()) == (
        ["test-model", "templates"],
        ["failure"],
    )

    world.move_to(date(2026, 4, 1))
    world.import_books(*world.books)
    world.tick()
    assert ({d["engine"] for d in world.drafts()}, world.worklist()) == ({"test-model"}, [])


def test_slow_calls_run_side_by_side(world, diplomat):
    all_have_asked = Barrier(5, timeout=20)
    diplomat.says(lambda data: [all_have_asked.wait(), writes()][1])
    world.import_books(*customers(5))

    world.tick()

    assert [draft["engine"] for draft in world.drafts()] == ["test-model"] * 5


@pytest.mark.django_db(transaction=True)
def test_a_payment_does_not_wait_for_a_model_and_the_wasted_call_is_still_logged(world, diplomat):
    def pay_meanwhile(data):
        with world.scope():
            record_receipt(amount=Money(600_00, "USD"), reference="1001", **world.by_operator)
        connection.close()
        return writes()

    diplomat.says(pay_meanwhile)

    assert tick(clock=timezone.now).drafted == 0
    assert (world.case(), [row.tokens_in for row in world.ledger("draft.overtaken")]) == (
        None,
        [700],
    )


def test_revise_takes_an_instruction(world, diplomat):
    diplomat.says(writes(), writes(GOOD + " Thank you for the reorder!"))
    world.tick()

    revised = world.run("revise", world.draft().pk, "warmer, and mention the reorder")

    assert "Thank you for the reorder!" in revised["body"]
    assert diplomat.asked[1]["member_instruction"] == "warmer, and mention the reorder"
    assert world.chase() == 1


def test_with_no_model_revise_does_what_it_can_and_says_what_it_cannot(world):
    world.import_books(Bill("1001", "600.00"))
    world.tick()

    body = world.run("revise", world.draft().pk, "warmer, and mention the reorder")["body"]

    assert f"Hello {HARBOR},\n\nWe hope that all is well with you. Our records" in body
    assert "Do get in touch about the reorder, too." in body
    assert "could not follow “as a haiku”" in world.refusal(
        "revise", world.draft().pk, "as a haiku"
    )
    assert "refused" in world.refusal("revise", world.draft().pk, "say that we will sue them")
