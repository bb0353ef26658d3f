import pytest

from tests.fakes.slack import CLIENT_ID, CLIENT_SECRET, SIGNING_SECRET, FakeSlack
from tests.outreach.slack.workspace import Workspace


@pytest.fixture
def slack(settings, tasks_run_at_once):
    settings.SLACK_CLIENT_ID, settings.SLACK_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
    settings.SLACK_SIGNING_SECRET = SIGNING_SECRET
    with FakeSlack() as fake:
        settings.SLACK_URL = fake.url
        yield fake


@pytest.fixture
def workspace(world, slack):
    return Workspace(world, slack)
