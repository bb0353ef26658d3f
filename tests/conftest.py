from datetime import UTC, datetime

import pytest
import time_machine
from django.core.management.commands import flush
from django.db import connection
from hypothesis import settings as hypothesis_settings

import config.celery  # noqa: F401  (so that tasks are queued on the configured broker)
from ledger.append_only import EVENTS, append_only_tables, install_triggers
from ledger.tenancy import merchant_scope
from tests.world import World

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
