import pytest

from outreach.slack.models import Connection
from tests.outreach.slack.workspace import OWNER, Workspace, begin_install, emails, local
from tests.portal.member import Member
from tests.world import Bill, text_of


def test_without_a_slack_app_the_page_says_so_and_the_hooks_are_closed(world, client):
    owner = Member(world)

    assert "Whoever runs this Dunwell server" in owner.open("slack")
    assert "has no Slack app" in owner.post("slack-connect")
    assert client.post("/hooks/slack").status_code == 404


def test_an_owner_connects_and_no_history_is_posted(world, slack):
    world.import_books(Bill("INV-1", "480.00"), Bill("INV-2", "90.00", customer="Elm Dental"))
    world.pay("90.00", reference="INV-2")
    world.tick()
    owner = Member(world)

    page = owner.request("get", local(slack.allow(begin_install(owner), OWNER)))
    assert "#finance" in page
    assert "#partners" not in page  # shared with another company
    assert "/invite @Dunwell" in owner.post("slack-channel", channel="C1")
    Workspace(world, slack)

    assert slack.messages == []
    assert "#money" in owner.open("slack")
    assert slack.token not in str(Connection.objects.values())
    assert Member(world, "approver").post("slack-connect").status == 403


def test_the_way_back_works_once_and_only_in_the_browser_that_began_it(world, slack):
    owner = Member(world)
    back = local(slack.allow(begin_install(owner), OWNER))
    elsewhere = Member(world)
    begin_install(elsewhere)
    assert "not begun here" in elsewhere.request("get", back)
    assert "not begun here" in owner.request("get", back.replace("state=", "state=x"))

    back = local(slack.allow(begin_install(owner), OWNER))
    world.wait(minutes=16)
    assert "too old" in owner.request("get", back)

    back = local(slack.allow(begin_install(owner), OWNER))
    assert "not allowed in" in owner.request("get", back.replace("code=", "error="))
    assert "not begun here" in owner.request("get", back)
    assert not Connection.objects.exists()


def test_merchants_share_a_workspace_and_the_last_to_leave_revokes(new_world, workspace, slack):
    other = new_world(name="Southgate Tools")
    with other.scope():
        theirs = Workspace(other, slack, "C4")
        message = theirs.draft()
    assert (message.channel, "Southgate Tools" in message) == ("C4", True)

    workspace.link(Member(workspace.world, "approver"), workspace.draft(), "UANA")
    workspace.click(message, "Approve", "UANA")
    assert "does not know you" in slack.whispers[-1]

    assert "disconnected" in workspace.owner.post("slack-disconnect")
    workspace.click(message, "Approve")
    assert "Approved" in message

    theirs.owner.post("slack-disconnect")
    assert slack.token is None


@pytest.mark.parametrize(
    ("loss", "advice"), [({"token": None}, "Connect it again"), ({"joined": set()}, "/invite")]
)
def test_a_lost_connection_tells_the_owners_once(world, workspace, slack, loss, advice):
    Member(world, "approver")
    vars(slack).update(loss)
    world.import_books(Bill("INV-1", "480.00"))
    for _ in range(2):
        world.tick()
        workspace.settle()

    [email] = emails(world)
    assert advice in text_of(email)
    assert "approver" not in email["To"]
    assert advice in workspace.owner.open("slack")
    assert world.worklist() == ["failure"]

    slack.joined = {"C3"}
    workspace.connect()
    assert (world.worklist(), slack.messages) == ([], [])


def test_word_of_an_uninstall_is_checked_against_the_token(world, workspace, slack):
    assert slack.tell(type="url_verification", challenge="abc").content == b"abc"
    slack.tell(event={"type": "app_uninstalled"})
    workspace.settle()
    assert world.worklist() == []

    slack.token = None
    slack.tell(event={"type": "tokens_revoked"})
    workspace.settle()
    assert "Connect again" in workspace.owner.open("slack")
