import re
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
import time_machine
from django.core.cache import cache
from django.core.management.commands import flush
from django.db import connection
from hypothesis import settings as hypothesis_settings

from config.celery import app
from ledger.append_only import EVENTS, append_only_tables, install_triggers
from ledger.tenancy import merchant_scope
from tests.fakes.models import KEY, FakeClaude, FakeGemini
from tests.fakes.resend import API_KEY, FakeResend
from tests.fakes.smtp import FakeMailServer
from tests.installation import Installation
from tests.world import World, text_of

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# A Wednesday, at 11:00 in New York.
START = datetime(2026, 3, 11, 15, tzinfo=UTC)


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Django empties tables between tests, which the product gives it no way to do."""
    handle = flush.Command.handle

    def handle_without_triggers(self, **options):
        with connection.cursor() as cursor:
            for table in append_only_tables():
                on_table = f" ON {table}" if connection.vendor == "postgresql" else ""
                for event in EVENTS[connection.vendor]:
                    cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{event}{on_table}")
        handle(self, **options)
        install_triggers()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", handle_without_triggers)
        yield


@pytest.fixture(autouse=True)
def _forget_rate_limits():
    cache.clear()


@pytest.fixture
def new_world(db, settings, tmp_path):
    """Makes merchants that share one clock and one home. Each needs its `scope()` entered."""
    settings.DUNWELL_HOME = tmp_path
    with time_machine.travel(START, tick=False) as traveller:
        yield lambda **details: World(traveller, tmp_path, **details)


@pytest.fixture
def world(new_world):
    """One merchant in a dry run, whose scope the test runs in."""
    world = new_world()
    with merchant_scope(world.merchant.pk):
        yield world


@pytest.fixture
def tasks_run_at_once(settings):
    """No worker runs here, so each task runs where it is asked for."""
    settings.CELERY_TASK_ALWAYS_EAGER = settings.CELERY_TASK_EAGER_PROPAGATES = True
    app.loader.import_default_modules()


@pytest.fixture
def mail_server(settings):
    with FakeMailServer() as server:
        settings.DUNWELL_SMTP = {"host": "127.0.0.1", "port": server.port}
        yield server


@pytest.fixture
def resend_api(settings):
    with FakeResend() as api:
        settings.RESEND_API_KEY, settings.RESEND_API_URL = API_KEY, api.url
        yield api


@pytest.fixture
def go_live(world, settings):
    """Takes the merchant live as an owner would. `last_text` reads the newest mail sent."""

    def go_live(last_text):
        settings.DUNWELL_BASE_URL, settings.DUNWELL_HAS_PUBLIC_URL = "https://pay.example", True
        world.run("merchant", "postal_address=1 Quay Street\nPortland, ME 04101")
        world.run("verify-sender")
        world.run("verify-sender", re.search(r"code is (\w+)", last_text())[1])
        world.run("go-live")

    return go_live


@pytest.fixture
def live_by_smtp(go_live, mail_server):
    go_live(lambda: text_of(mail_server.messages.pop()))
    return mail_server


@pytest.fixture
def live_by_resend(go_live, resend_api):
    go_live(lambda: resend_api.emails.pop()["text"])
    return resend_api


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path / "home")
    with installation.own_database():
        yield installation


@pytest.fixture
def give_model(settings):
    """Gives an agent a model, through its real SDK, and returns the fake behind it."""

    def give_model(agent, vendor=None):
        vendor = vendor or (FakeClaude if agent == "tone_coach" else FakeGemini)
        fake = servers.enter_context(vendor())
        chosen = {"vendor": fake.vendor, "name": "test-model", "key": KEY, "url": fake.url}
        settings.DUNWELL_MODELS = settings.DUNWELL_MODELS | {agent: chosen}
        return fake

    with ExitStack() as servers:
        yield give_model
