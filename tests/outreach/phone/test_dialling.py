from datetime import date, time

import pytest

from ledger.models import Decision
from outreach.models import Delivery
from outreach.phone.models import Call, Line
from outreach.phone.tasks import sweep_calls
from tests.fakes.twilio import ACCOUNT_SID, AUTH_TOKEN, NUMBER, error
from tests.outreach.phone.conftest import CALL_DAY, chase_by_email, consent, on
from tests.outreach.phone.exchange import DANA, Phone, post, text
from tests.world import Bill


def calls_drafted(world):
    world.tick()
    return [draft for draft in world.drafts() if draft["channel"] == "call"]


def passed_over():
    rows = Decision.objects.filter(text__reasoning__contains="call is passed over")
    return [row.text.reasoning for row in rows]


def test_the_call_comes_on_day_55_and_a_dry_run_dials_nobody(world, owner):
    world.import_books(Bill("1001", "4200.00", due=-41))
    consent(world, owner)
    world.chase()
    on(world, date(2026, 3, 18))
    world.chase()
    on(world, date(2026, 3, 24))
    assert not calls_drafted(world)
    on(world, CALL_DAY)
    world.chase()
    assert world.sent()[-1] == (CALL_DAY, "call")
    assert (world.invoice("1001").stage, Call.objects.count()) == ("call", 0)


def test_a_person_sees_number_consent_and_script_before_any_dial(world, owner, twilio, due_a_call):
    world.run("policy", "auto_send=friendly,firm")
    assert len(calls_drafted(world)) == 1
    world.tick()
    card = owner.open("draft", world.draft())
    for shown in (DANA, "Credit application", "AI assistant", "four thousand"):
        assert shown in card
    assert twilio.calls == []
    world.chase()
    world.chase()
    assert [(call["From"], call["To"]) for call in twilio.calls] == [(NUMBER, DANA)]


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        (lambda world, owner, twilio: consent(world, owner, covers_calls=""), "consent"),
        (lambda world, owner, twilio: text(twilio, "STOP"), "not to be called"),
        (lambda world, owner, twilio: owner.post("voice-disconnect"), "Twilio"),
        (lambda world, owner, twilio: change(world, country="CA"), "within the US"),
        (lambda world, owner, twilio: change(world, language="de"), "English"),
    ],
)
def test_a_call_that_cannot_be_made_is_logged_once_and_passed_over(
    world, owner, twilio, due_a_call, obstacle, cause
):
    obstacle(world, owner, twilio)
    assert not calls_drafted(world)
    on(world, date(2026, 3, 26))
    assert not calls_drafted(world)
    [reason] = passed_over()
    assert cause in reason


def change(world, **values):
    type(world.customer()).objects.update(**values)


def test_a_small_debt_gets_no_call(world, owner, twilio):
    chase_by_email(world, owing="2900.00")
    consent(world, owner)
    on(world, CALL_DAY)
    assert not calls_drafted(world)


def test_an_approval_waits_for_its_slot_without_going_stale(world, twilio, due_a_call):
    assert calls_drafted(world)
    on(world, date(2026, 3, 31), time(16))  # six days on, after the last slot
    world.run("policy", "calling_days=tue")
    world.chase()
    on(world, date(2026, 4, 7), time(9, 59))
    world.tick()
    assert twilio.calls == []
    world.wait(minutes=1)
    world.tick()
    assert len(twilio.calls) == 1


def test_the_area_codes_own_morning_is_waited_for(world, owner, twilio, due_a_call):
    consent(world, owner, number="415 555 0134")  # 07:15 there
    world.chase()
    assert twilio.calls == []
    world.move_to(CALL_DAY, time(14))
    world.tick()
    assert [call["To"] for call in twilio.calls] == ["+14155550134"]


def test_no_call_is_made_on_a_holiday(world, twilio, due_a_call):
    on(world, date(2026, 11, 11))
    world.chase()
    assert twilio.calls == []
    on(world, date(2026, 11, 12))
    world.tick()
    assert len(twilio.calls) == 1


@pytest.mark.parametrize(
    "news",
    [
        lambda world, twilio: text(twilio, "stop"),
        lambda world, twilio: world.pay("4200.00", reference="1001"),
        lambda world, twilio: world.hold("dispute"),
    ],
)
def test_news_after_the_approval_stops_the_dial(world, twilio, due_a_call, news):
    world.move_to(CALL_DAY, time(12))
    world.chase()
    news(world, twilio)
    world.move_to(CALL_DAY, time(14, 5))
    world.tick()
    assert twilio.calls == []


def test_no_call_follows_a_conversation_within_a_week(world, twilio, due_a_call):
    world.move_to(date(2026, 3, 24))
    phone = Phone.ring(twilio)
    phone.say("Yes, speaking.")
    phone.hang_up()
    on(world, date(2026, 3, 26))
    world.chase()
    assert twilio.calls == []
    on(world, date(2026, 3, 31))
    world.chase()
    assert len(twilio.calls) == 1


def test_a_dial_whose_answer_is_lost_is_found_and_not_made_again(world, twilio, due_a_call):
    twilio.answers_to_lose = 1
    world.chase()
    world.wait(minutes=20)
    world.chase()
    assert len(twilio.calls) == 1
    assert (world.stages()[-1], Call.objects.get().sid) == ("call", twilio.calls[0]["sid"])


def test_a_dial_that_cannot_be_looked_up_goes_to_a_person(world, twilio, due_a_call):
    twilio.answers_to_lose, twilio.list_refusal = 1, error(429, 20429)
    world.chase()
    world.wait(minutes=20)
    world.chase()
    assert (len(twilio.calls), Delivery.objects.latest("pk").status) == (1, "unknown")
    assert "delivery" in world.worklist()


def test_a_throttled_dial_is_tried_again(world, twilio, due_a_call):
    twilio.refusals = [error(429, 20429)]
    world.chase()
    world.wait(minutes=2)
    world.tick()
    assert (len(twilio.calls), Call.objects.count()) == (1, 1)


def test_no_answer_counts_as_the_call_and_is_not_redialled(world, twilio, dialled):
    [call] = twilio.calls
    for _ in range(2):
        post(call["StatusCallback"], {"CallSid": call["sid"], "CallStatus": "no-answer"})
    on(world, date(2026, 4, 8))
    assert not calls_drafted(world)
    assert [row.output["outcome"] for row in world.ledger("call.ended")] == ["no_answer"]


def test_the_sweep_closes_a_call_whose_status_never_comes(world, twilio, dana):
    dana.say("I have to ask my boss, I'll reply in two days.")
    twilio.calls[0]["status"] = "in-progress"
    world.wait(minutes=5)
    sweep_calls()
    assert Call.objects.get().status == "talking"
    twilio.calls[0]["status"] = "completed"
    sweep_calls()
    assert (Call.objects.get().status, world.case()["holds"]) == ("ended", ["conversation"])


def test_wrong_keys_are_refused_and_right_ones_are_never_shown(owner, twilio):
    before = Line.objects.get().encrypted_auth_token
    page = owner.post("voice-connect", account_sid=ACCOUNT_SID, auth_token="no", number=NUMBER)
    assert "Twilio refused" in page
    assert Line.objects.get().encrypted_auth_token == before
    assert AUTH_TOKEN not in before
    assert AUTH_TOKEN not in owner.open("voice")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"number": "555"}, "not a telephone number"),
        ({"given_on": "2026-03-12"}, "in the future"),
        ({"covers_calls": "", "covers_texts": ""}, "to calls, to texts or to both"),
    ],
)
def test_bad_consent_is_refused(world, owner, fault, cause):
    world.import_books(Bill("1001", "4200.00"))
    assert cause in consent(world, owner, **fault)
    assert not world.customer().consents.exists()


def test_contacts_may_have_a_phone_and_no_email(world, owner):
    world.import_books(Bill("1001", "4200.00"))
    for phone in ("207 555 0142", "207 555 0143"):
        owner.post("customer-contact", world.customer(), phone=phone, role="to")
    assert "a phone number or both" in owner.post("customer-contact", world.customer(), role="to")
    page = owner.open("case", world.stored_case())
    assert DANA in page
    assert "+12075550143" in page
    world.chase()
    assert world.mail()[0]["To"] == "ap@harbor.example"
