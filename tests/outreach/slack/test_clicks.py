import pytest

from accounts.members import set_member
from accounts.models import Role
from outreach.models import Delivery
from outreach.slack.models import Click
from tests.fakes.slack import too_fast
from tests.outreach.slack.workspace import OWNER, emails, local
from tests.portal.member import Member


@pytest.fixture
def message(workspace):
    return workspace.draft()


@pytest.mark.parametrize(("label", "status"), [("Approve", "approved"), ("Reject", "rejected")])
def test_a_click_is_stored_and_then_decided_as_the_member(
    world, workspace, slack, message, label, status
):
    assert slack.click(message, label, OWNER).status_code == 200
    assert world.draft().status == "pending"
    workspace.settle()

    [row] = world.ledger(f"draft.{status}")
    assert row.user_id == workspace.owner.user.pk
    assert f"{status.title()} by {workspace.owner.user.email}" in message
    assert message.buttons == {}


def test_what_slack_did_not_sign_just_now_is_refused(slack, message, client):
    payload = slack.press(message, "Approve", OWNER)

    assert slack.deliver(payload, secret="another").status_code == 401
    assert slack.deliver(payload, age=301).status_code == 401
    assert client.post("/hooks/slack", {"payload": "{"}).status_code == 401
    assert slack.deliver([]).status_code == 400
    assert slack.deliver(payload | {"team": {"id": "TOTHER"}}).status_code == 200
    assert not Click.objects.exists()


def test_double_and_late_clicks_change_nothing(world, workspace, slack, message):
    first, second, late = (
        slack.press(message, label, OWNER) for label in ("Approve", "Approve", "Reject")
    )
    for payload in (first, first, second, late):
        slack.deliver(payload)
    workspace.settle()

    assert Delivery.objects.get().status == "queued"
    assert ["already approved" in whisper for whisper in slack.whispers] == [True, True]


@pytest.mark.parametrize("label", ["Approve", "Reject", "Revise"])
def test_a_click_after_a_payment_does_nothing(world, workspace, slack, message, label):
    world.pay("80.00", reference="INV-1001")
    workspace.click(message, label)

    assert "out of date" in slack.whispers[0]
    assert not Delivery.objects.exists()
    assert world.stored_case().snoozed_until is None


def test_a_stranger_gets_a_private_link_that_works_once(world, workspace, slack, message):
    workspace.click(message, "Approve", "UANA")
    [whisper] = slack.whispers
    link, ana = local(whisper.markup[0]), Member(world, "approver")
    assert (whisper.user, world.draft().status) == ("UANA", "pending")

    assert Member(world, "viewer").request("post", link).status == 403
    assert "@uana" in ana.request("get", link)
    assert "Linked." in ana.request("post", link)
    assert "used or too old" in workspace.owner.request("post", link)
    workspace.click(message, "Approve", "UANA")

    assert world.ledger("draft.approved")[0].user_id == ana.user.pk
    world.tick()
    assert [email["To"] for email in emails(world)] == [ana.user.email]


def test_a_link_expires(world, workspace, slack, message):
    workspace.click(message, "Revise", "UANA")
    world.wait(minutes=16)

    link = local(slack.whispers[0].markup[0])
    assert "used or too old" in Member(world, "approver").request("post", link)
    assert slack.views == []


@pytest.mark.parametrize("role", [Role.VIEWER, None])
@pytest.mark.parametrize("is_before", [True, False])
def test_the_role_must_hold_at_the_click_and_when_it_is_acted_on(
    world, workspace, slack, message, role, is_before
):
    ana = Member(world, "approver")
    workspace.link(ana, message, "UANA")
    if not is_before:
        slack.click(message, "Approve", "UANA")
    set_member(email=ana.user.email, role=role, **world.by_operator)
    if is_before:
        slack.click(message, "Approve", "UANA")
        world.member("approver")
    workspace.settle()

    assert world.draft().status == "pending"
    assert "Nothing was done" in slack.whispers[0]


def test_an_unlinked_account_can_no_longer_decide(world, workspace, message):
    assert "unlinked" in workspace.owner.post("slack-unlink")
    workspace.click(message, "Approve")

    assert world.draft().status == "pending"


def test_new_words_replace_the_message_with_one_to_approve(world, workspace, slack, message):
    workspace.click(message, "Revise")
    assert "Say what" in slack.submit(OWNER).json()["errors"]["instruction"]
    both = slack.submit(OWNER, instruction="Warmer", closing="Thanks.")
    assert "not both" in both.json()["errors"]["instruction"]
    slack.submit(OWNER, closing="Thank you for the reorder.")
    workspace.settle()

    assert "Revised by" in message
    assert "Thank you for the reorder." in slack.messages[-1]
    workspace.click(slack.messages[-1], "Approve")
    assert (world.draft().status, world.draft().engine) == ("approved", "person")


def test_an_instruction_goes_to_the_diplomat(world, workspace, slack, message):
    before = world.draft().body
    workspace.click(message, "Revise")
    slack.submit(OWNER, instruction="Shorter")
    workspace.settle()

    assert world.draft().body != before, slack.whispers
    assert world.draft().body.strip() in slack.messages[-1]


def test_the_guards_refusal_reaches_that_person_with_their_words(world, workspace, slack, message):
    threat = "Pay today or we will have you arrested."
    workspace.click(message, "Revise")
    slack.submit(OWNER, opening=threat)
    slack.mishaps = [too_fast(5)]
    workspace.settle()
    world.wait(seconds=5)
    workspace.settle()

    [whisper], [veto] = slack.whispers, world.ledger("revision.vetoed")
    assert whisper.user == OWNER
    assert threat in whisper
    assert veto.rule_ids[0] in whisper
    assert slack.messages == [message]
    assert "Approve" in message.buttons


def test_a_form_that_cannot_open_in_time_is_explained(world, workspace, slack, message):
    payload = slack.press(message, "Revise", OWNER)
    world.wait(seconds=4)
    slack.deliver(payload)
    workspace.settle()

    assert "could not be opened" in slack.whispers[0]
