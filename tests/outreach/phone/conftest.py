from datetime import date, time

import pytest

from tests.fakes import elevenlabs
from tests.fakes.twilio import ACCOUNT_SID, AUTH_TOKEN, NUMBER, FakeTwilio
from tests.outreach.phone.exchange import Phone
from tests.portal.member import Member
from tests.world import HARBOR, Bill

CALL_DAY = date(2026, 3, 25)  # a Wednesday


@pytest.fixture
def owner(world):
    return Member(world, "owner")


def consent(world, owner, *, customer=HARBOR, **details):
    given = {
        "name": "Dana Whitfield",
        "number": "(207) 555-0142",
        "given_on": "2025-11-03",
        "source": "Credit application",
        "covers_calls": "on",
        "covers_texts": "on",
    }
    return owner.post("customer-consent", world.customer(customer), **given | details)


def chase_by_email(world, owing="4200.00"):
    """Friendly on 11 March and firm on the 18th, of a debt that is long overdue."""
    world.import_books(Bill("1001", owing, due=-70))
    world.chase()
    on(world, date(2026, 3, 18))
    world.chase()
    assert world.stages() == ["friendly", "firm"]


def on(world, day, at=time(10, 15)):
    world.move_to(day, at)
    world.import_books(*world.books)


@pytest.fixture
def twilio(world, owner, settings, live_by_smtp):
    """A live merchant's own account, connected."""
    with FakeTwilio() as fake:
        settings.TWILIO_API_URL = fake.url
        owner.post("voice-connect", account_sid=ACCOUNT_SID, auth_token=AUTH_TOKEN, number=NUMBER)
        yield fake


@pytest.fixture
def due_a_call(world, owner, twilio):
    chase_by_email(world)
    consent(world, owner)
    on(world, CALL_DAY)


@pytest.fixture
def dialled(world, twilio, due_a_call):
    world.chase()
    assert len(twilio.calls) == 1


@pytest.fixture
def dana(twilio, dialled):
    """She has answered, and said who she is."""
    phone = Phone.answer(twilio)
    assert "four thousand" in phone.say("Yes, speaking.")
    return phone


@pytest.fixture
def speech(settings):
    import outreach.phone.elevenlabs  # noqa: F401, or the import would use up the first clip's time

    with elevenlabs.FakeElevenLabs() as fake:
        settings.ELEVENLABS_API_URL = fake.url
        settings.ELEVENLABS_API_KEY = elevenlabs.API_KEY
        settings.ELEVENLABS_VOICE = elevenlabs.VOICE
        yield fake
