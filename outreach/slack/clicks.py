"""Takes in a click within Slack's three seconds: no model, and no wait for the merchant's lock."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from accounts.models import Role
from ledger.tenancy import merchant_scope
from outreach.models import Draft, DraftStatus
from outreach.slack.connecting import slack_for
from outreach.slack.draft_message import INSTRUCTION, WORD_FIELDS, revision_form, status_of
from outreach.slack.errors import SlackFailed
from outreach.slack.linking import member_behind
from outreach.slack.models import Click, Connection, Post, Wish
from outreach.slack.payloads import Interaction

_SECONDS_TO_OPEN_A_FORM = 2


@dataclass(frozen=True, slots=True)
class Taken:
    click: Click | None = None  # for a worker
    form_error: str = ""


def take_click(asked: Interaction, *, now: datetime) -> Taken:
    if asked.view:
        draft_id, wish = asked.view.private_metadata, Wish.REVISE
    elif asked.actions and asked.actions[0].action_id in list(Wish):
        draft_id, wish = asked.actions[0].value, Wish(asked.actions[0].action_id)
    else:
        return Taken()
    in_workspace = Connection.objects.across_merchants().filter(team_id=asked.team.id)
    posts = Post.objects.across_merchants().filter(merchant__in=in_workspace.values("merchant"))
    post = posts.select_related("draft__case").filter(draft_id=draft_id).first()
    if post is None or post.draft is None:
        return Taken(form_error="Dunwell no longer follows this draft here." if asked.view else "")
    with merchant_scope(post.merchant_id):
        return _take(asked, wish, post, post.draft, now)


def _take(asked: Interaction, wish: Wish, post: Post, draft: Draft, now: datetime) -> Taken:
    if asked.container and not post.ts:  # Slack never said that this one had arrived
        where = {"channel_id": asked.container.channel_id, "ts": asked.container.message_ts}
        Post.objects.filter(pk=post.pk).update(is_watched=True, **where)
        Connection.objects.update(due_at=now)
    member = member_behind(asked.user.id)
    approver_id = member.user_id if member and Role(member.role).includes(Role.APPROVER) else None
    if asked.view and (error := _fault_in(asked.view.typed, draft)):
        return Taken(form_error=error)
    wants_form = wish == Wish.REVISE and not asked.view
    if wants_form and approver_id and status_of(draft, now) == DraftStatus.PENDING:
        # The trigger dies in three seconds, so this cannot be left to a worker.
        with suppress(SlackFailed):
            slack = slack_for(Connection.objects.get(), timeout=_SECONDS_TO_OPEN_A_FORM)
            slack.open_form(asked.trigger_id, revision_form(draft))
            return Taken()
    click, _ = Click.objects.get_or_create(
        merchant_id=post.merchant_id,
        key=f"{post.pk} {asked.view.id if asked.view else asked.trigger_id}"[:200],
        defaults={
            "post": post,
            "wish": wish,
            "slack_id": asked.user.id,
            "slack_name": asked.user.username[:200],
            "approver_id": approver_id,
            "typed": asked.view.typed if asked.view else {},
            "next_try_at": now,
        },
    )
    return Taken(click)


def _fault_in(typed: dict[str, str], draft: Draft) -> str:
    words = draft.words.model_dump()
    has_new_words = any(typed[name] != words[name].strip() for name in WORD_FIELDS if name in typed)
    if has_new_words and typed.get(INSTRUCTION):
        return "Give an instruction or change the words, but not both."
    return "" if has_new_words or typed.get(INSTRUCTION) else "Say what to change."
