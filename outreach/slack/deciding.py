"""Acts on a stored click, as the member who made it. A refusal goes back to that person alone."""

import logging
from datetime import datetime, timedelta

from agents.diplomat.facts import Words
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from outreach.models import Draft, DraftStatus
from outreach.review import DraftRefused, approve_drafts, reject_drafts
from outreach.revising import instruct_revision, revise_draft
from outreach.slack.blocks import Message, note
from outreach.slack.connecting import slack_for
from outreach.slack.draft_message import INSTRUCTION, WORD_FIELDS, draft_path, status_of
from outreach.slack.errors import SlackFailed, TryLater
from outreach.slack.linking import CODE_MINUTES, member_behind, offer_link
from outreach.slack.models import Click, Connection, Wish

logger = logging.getLogger(__name__)

_LEASE = timedelta(minutes=10)
_MOST_ATTEMPTS = 5


def act_on_click(click_id: int, *, now: datetime) -> None:
    """Doing so twice is harmless, as only a draft that still waits can be decided."""
    stored = Click.objects.filter(pk=click_id)
    if (click := stored.filter(next_try_at__lte=now).select_related("post").first()) is None:
        return
    attempts = click.attempts + 1
    retry_at = now + _LEASE if attempts < _MOST_ATTEMPTS else None
    if not stored.filter(attempts=click.attempts).update(attempts=attempts, next_try_at=retry_at):
        return
    if not click.refusal:
        click.refusal = _refusal_after_trying(click, now)
        stored.update(refusal=click.refusal)
    connection = Connection.objects.first()
    try:
        if click.refusal and connection:
            slack_for(connection).whisper(
                click.post.channel_id, click.slack_id, _answer(click, now)
            )
    except TryLater as later:
        if retry_at:
            stored.update(next_try_at=now + timedelta(seconds=later.seconds))
            return
    except SlackFailed as failure:
        logger.warning("The answer to Slack click %s was lost: %s", click.pk, failure)
    stored.update(next_try_at=None, typed={}, refusal="", slack_name="")


def _refusal_after_trying(click: Click, now: datetime) -> str:
    if click.approver_id is None:
        return "Nothing was done. Only an approver or an owner can decide on a draft."
    try:
        decide = _revise if click.wish == Wish.REVISE else _approve_or_reject
        decide(click, Actor.member(click.approver_id), now)
    except Refusal as refusal:
        return f"Nothing was done. {refusal}"
    return ""


def _waiting_draft(click: Click, now: datetime) -> Draft:
    draft = Draft.objects.select_related("case").get(pk=click.post.draft_id or 0)
    status = status_of(draft, now)
    if status == DraftStatus.STALE:
        raise DraftRefused("That draft is out of date.")
    if status != DraftStatus.PENDING:
        raise DraftRefused(f"That draft is already {status}.")
    return draft


def _approve_or_reject(click: Click, actor: Actor, now: datetime) -> None:
    # A rejection could undo an approval, which a late click must not do.
    with merchant_lock():
        ids = [_waiting_draft(click, now).pk]
        if click.wish == Wish.APPROVE:
            result = approve_drafts(draft_ids=ids, actor=actor, now=now)
        else:
            result = reject_drafts(draft_ids=ids, reason="Rejected in Slack.", actor=actor, now=now)
    if result.refused:  # outside the transaction, so that the veto's ledger row stays
        raise DraftRefused(*result.refused.values())


def _revise(click: Click, actor: Actor, now: datetime) -> None:
    draft = _waiting_draft(click, now)
    if not click.typed:
        raise DraftRefused("The form could not be opened. Try again, or revise it in Dunwell.")
    if instruction := click.typed.get(INSTRUCTION):
        instruct_revision(draft_id=draft.pk, instruction=instruction, actor=actor, now=now)
    else:
        words = Words(**{name: click.typed.get(name, "") for name in WORD_FIELDS})
        revise_draft(draft_id=draft.pk, words=words, actor=actor, now=now)


def _answer(click: Click, now: datetime) -> Message:
    if click.approver_id is None and member_behind(click.slack_id) is None:
        code = offer_link(slack_id=click.slack_id, name=click.slack_name, now=now)
        text = (
            "Nothing was done, as Dunwell does not know you yet. Link your account, and then "
            f"press the button again. The link is for you alone, for {CODE_MINUTES} minutes."
        )
        return note(text, f"settings/slack/link/?code={code}", "Link my account")
    names = [INSTRUCTION] if click.typed.get(INSTRUCTION) else WORD_FIELDS
    typed = "\n\n".join(click.typed.get(name, "") for name in names).strip()
    text = f"{click.refusal}\n\nYou wrote:\n{typed}" if typed else click.refusal
    return note(text, draft_path(click.post.draft_id or 0))
