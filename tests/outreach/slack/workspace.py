"""A merchant's people in Slack, and the worker behind them."""

from contextvars import Context
from email import message_from_bytes, policy

from django.conf import settings

from outreach.slack.tasks import sweep_slack
from tests.portal.member import Member
from tests.world import Bill

OWNER = "UOWNER"


def local(url):
    return url.removeprefix(settings.DUNWELL_BASE_URL)


def begin_install(owner):
    """Returns Slack's consent page."""
    return Context().run(owner.client.post, owner.url("slack-connect"))["Location"]


def emails(world):
    files = (world.home / "notices").glob("*.eml")
    return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


class Workspace:
    def __init__(self, world, slack, channel="C3"):
        self.world, self.slack, self.owner = world, slack, Member(world, "owner")
        self.connect(channel)

    def connect(self, channel="C3"):
        self.owner.request("get", local(self.slack.allow(begin_install(self.owner), OWNER)))
        assert "said hello" in self.owner.post("slack-channel", channel=channel)
        self.slack.messages.pop()
        self.settle()

    def settle(self):
        """Sweeps each second, until Slack hears no more."""
        heard = -1
        while heard < (heard := len(self.slack.requests)):
            self.world.wait(seconds=1)
            Context().run(sweep_slack)

    def draft(self, *bills):
        """Returns the newest message."""
        self.world.import_books(*bills or [Bill("INV-1001", "480.00")])
        self.world.tick()
        self.settle()
        return self.slack.messages[-1]

    def click(self, message, label, user=OWNER):
        assert self.slack.click(message, label, user).status_code == 200
        self.settle()

    def link(self, member, message, user):
        self.click(message, "Approve", user)
        [url] = self.slack.whispers.pop().markup
        assert "Linked" in member.request("post", local(url))
