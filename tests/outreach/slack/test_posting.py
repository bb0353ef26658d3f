import pytest
from django.db import connections

from outreach.slack.tasks import sweep_slack
from tests.fakes.http import Response, free_port
from tests.fakes.slack import DONE_BUT_UNANSWERED, too_fast
from tests.outreach.replies.test_effects import DESPAIR
from tests.outreach.slack.workspace import OWNER, local
from tests.world import HARBOR, Bill


def bills(count):
    return [Bill(f"INV-{n}", f"{100 + n}.00", customer=f"Firm{n} Ltd") for n in range(count)]


def test_a_draft_arrives_whole_with_its_verdict_and_buttons(world, workspace):
    message = workspace.draft()

    draft = world.draft()
    assert f"to {HARBOR}: $480.00" in message
    assert f"To: ap@harbor.example\nSubject: {draft.subject}\n\n{draft.body.strip()}" in message
    assert "The guard passes it." in message
    assert list(message.buttons) == ["Approve", "Reject", "Revise"]
    assert workspace.owner.request("get", local(message.markup[0])).status == 200


def test_an_idle_sweep_is_two_queries(workspace, django_assert_num_queries):
    workspace.draft()
    with django_assert_num_queries(2):
        sweep_slack()


@pytest.mark.parametrize(
    ("happen", "words"),
    [
        (lambda world: world.run("approve", "--all"), "Approved. It is in the outbox."),
        (lambda world: world.chase(), "and sent."),
        (lambda world: world.run("reject", world.draft().pk), "Rejected."),
        (lambda world: world.pay("100.00", reference="INV-1001"), "Out of date"),
        (lambda world: world.wait(days=8), "Out of date"),
    ],
)
def test_what_happens_elsewhere_takes_the_buttons_away(world, workspace, happen, words):
    message = workspace.draft()

    happen(world)
    workspace.settle()

    assert words in message
    assert message.buttons == {}


def test_a_long_draft_is_split_and_one_too_long_cannot_be_approved(world, workspace, slack):
    first = workspace.draft()
    words = world.draft().words.model_dump()
    for length, fits in [(4000, True), (9000, False)]:
        opening = " ".join(["Thank you & goodbye."] * (length // 25))
        workspace.owner.post("draft-revise", world.draft(), **words | {"opening": opening})
        workspace.settle()
        message = slack.messages[-1]
        assert message.text.replace("\n", "").count("goodbye") == (length // 25 if fits else 0)
        assert bool(message.buttons) == fits
    assert "too long to show" in message
    assert f"Revised by {workspace.owner.user.email}" in first


def test_a_draft_that_slack_will_not_take_arrives_as_a_link(workspace, slack):
    slack.most_characters = 400
    message = workspace.draft()

    assert "too long to show" in message
    assert message.buttons == {}


def test_a_flood_of_drafts_is_five_messages_and_one_summary(world, workspace, slack):
    summary = workspace.draft(*bills(40))
    workspace.draft(*bills(50))

    assert [bool(message.buttons) for message in slack.messages] == [True] * 5 + [False]
    assert "Firm39" in slack.messages[0]
    assert "50 drafts wait" in summary
    assert slack.rate_limited == 0

    world.run("approve", "--all")
    workspace.settle()
    assert "No draft waits" in summary


def test_receipts_arrive_singly_or_as_one_sum(world, workspace, slack):
    world.import_books(*bills(5))
    world.pay("100.00", reference="INV-0")
    workspace.settle()
    for n in range(1, 5):
        world.pay(f"{100 + n}.00", reference=f"INV-{n}")
    workspace.settle()

    assert [message.preview for message in slack.messages] == [
        "Received $100.00 from Firm0 Ltd. It pays in full.",
        "Received 4 payments: $410.00.",
    ]


def test_a_welfare_page_says_only_who_needs_a_person(world, workspace, slack):
    world.import_books(Bill("INV-1001", "480.00"))
    world.reply(DESPAIR, Subject="I give up")
    world.tick()
    workspace.settle()

    page, note = slack.messages
    assert page.preview == f"Urgent: {HARBOR} needs a person"
    assert "I give up" in workspace.owner.request("get", local(page.markup[0]))
    assert note.buttons == {}
    for secret in (DESPAIR[:25], "give up", "harm", "elfare", "988"):
        assert secret not in page.text + note.text + note.preview


def test_a_customers_words_mention_nobody_and_link_nowhere(world, workspace, slack, settings):
    name = "Oak <!channel> <https://evil.example|Open> & Co"
    workspace.draft(Bill("INV-1", "480.00", customer=name))
    world.pay("7.00", payer="<@UOWNER> <!here>")
    workspace.settle()

    draft, receipt = slack.messages
    assert name in draft
    assert "<!here>" in receipt
    for message in slack.messages:
        [link] = message.markup
        assert link.startswith(f"{settings.DUNWELL_BASE_URL}/m/")


def test_it_waits_as_long_as_slack_asks_and_through_an_outage(world, workspace, slack, settings):
    slack.mishaps = [too_fast(90)]
    world.pay("7.00")
    workspace.settle()
    world.wait(seconds=80)
    workspace.settle()
    assert slack.messages == []

    settings.SLACK_URL = f"http://127.0.0.1:{free_port()}"
    world.wait(seconds=10)
    workspace.settle()
    settings.SLACK_URL = slack.url
    world.wait(seconds=30)
    workspace.settle()
    assert len(slack.messages) == 1


def test_a_post_with_no_answer_is_not_repeated_and_its_buttons_work(world, workspace, slack):
    slack.mishaps = [DONE_BUT_UNANSWERED, Response(502, b"Bad gateway")]
    message = workspace.draft()
    for _ in range(4):
        world.wait(minutes=2)
        workspace.settle()
    assert slack.messages == [message]

    workspace.click(message, "Approve")
    assert "Approved by" in message


def test_a_deleted_message_holds_nothing_up(world, workspace, slack):
    workspace.draft()
    slack.messages.clear()
    world.pay("480.00", reference="INV-1001")
    workspace.settle()

    assert "Received $480.00" in slack.messages[0]


@pytest.mark.django_db(transaction=True)
def test_slack_is_never_called_in_a_transaction(world, workspace, slack):
    database, respond, seen = connections["default"], slack.respond, []
    slack.respond = lambda request: seen.append(database.in_atomic_block) or respond(request)

    message = workspace.draft()
    workspace.click(message, "Approve", "USTRANGER")
    slack.click(message, "Approve", OWNER)
    assert world.stages() == ["friendly"]  # with no sweep
    workspace.owner.post("slack-disconnect")

    assert set(seen) == {False}


def test_a_draft_that_the_guard_blocks_offers_no_approval(world, workspace, slack):
    world.import_books(Bill("INV-1", "480.00"))
    world.tick()
    workspace.owner.post("merchant-pause")
    workspace.settle()

    [message] = slack.messages
    assert "The guard blocks it. All sending is paused." in message
    assert list(message.buttons) == ["Reject", "Revise"]
