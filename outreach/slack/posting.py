"""Brings the channel up to date, one call to Slack at a time."""

import logging
from datetime import datetime, timedelta

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Notice
from ledger.models import Chain
from outreach.drafts import waiting_drafts
from outreach.models import OPEN_STATUSES, DraftStatus
from outreach.slack.blocks import Message, note
from outreach.slack.connecting import note_loss, slack_for
from outreach.slack.draft_message import draft_message, status_of
from outreach.slack.errors import ChannelLost, Declined, NoAnswer, TokenLost, TryLater
from outreach.slack.following import follow_facts, queue_summary
from outreach.slack.models import Connection, Post, PostKind

logger = logging.getLogger(__name__)

PACE_SECONDS = 1
_SECONDS_AFTER_NO_ANSWER = 60
_LEASE = timedelta(minutes=2)
_OLD_NEWS = timedelta(days=1)
_NONE_WAITING = "0"


def _has_news() -> Q:
    merchant_id = OuterRef("merchant_id")
    rows = Chain.objects.across_merchants().filter(
        merchant_id=merchant_id, length__gt=OuterRef("ledger_length")
    )
    notices = Notice.objects.across_merchants().filter(
        merchant_id=merchant_id, pk__gt=OuterRef("last_notice_id")
    )
    return Q(Exists(rows)) | Q(Exists(notices))


def with_work(connections: QuerySet[Connection], *, now: datetime) -> QuerySet[Connection]:
    # Slack's pace goes by the real clock, even where the product's is rehearsed.
    free = connections.exclude(channel_id="").filter(quiet_until__lte=timezone.now())
    return free.filter(_has_news() | Q(due_at__lte=now) | Q(is_in_doubt=True))


def post_next(*, now: datetime) -> bool:
    """Whether to come again in a second."""
    if (connection := with_work(Connection.objects.all(), now=now).first()) is None:
        return False
    lease = timezone.now() + _LEASE
    if not Connection.objects.filter(quiet_until=connection.quiet_until).update(quiet_until=lease):
        return False
    try:
        wait = PACE_SECONDS if _call_once(connection, now) else 0
    except TryLater as later:
        wait = max(later.seconds, PACE_SECONDS)
    except (NoAnswer, Declined) as failure:
        logger.warning("Slack, for merchant %s: %s", connection.merchant_id, failure)
        wait = _SECONDS_AFTER_NO_ANSWER
    except (TokenLost, ChannelLost) as loss:
        note_loss(connection, loss, now=now)
        wait = 0
    quiet_until = timezone.now() + timedelta(seconds=wait)
    Connection.objects.filter(quiet_until=lease).update(quiet_until=quiet_until)
    return wait == PACE_SECONDS


def _call_once(connection: Connection, now: datetime) -> bool:
    """Pages go first, and then what takes buttons away. False when there is nothing to do."""
    if Connection.objects.filter(is_in_doubt=True).update(is_in_doubt=False):
        slack_for(connection).check_token()
    if Connection.objects.filter(_has_news()).exists():
        follow_facts(now=now)
    queued = _queued(now)
    watched = Post.objects.filter(is_watched=True).exclude(ts="")
    posts = watched.select_related("draft__case").order_by("pk")
    outdated = next((post for post in posts if post.shown != _state(post, now)), None)
    if queued and (queued.kind == PostKind.PAGE or not outdated):
        _post(connection, queued, now)
    elif outdated:
        _update(connection, outdated, now)
    else:
        pending = watched.filter(draft__status=DraftStatus.PENDING)
        Connection.objects.update(due_at=pending.aggregate(at=Min("draft__expires_at"))["at"])
    return bool(queued or outdated)


def _queued(now: datetime) -> Post | None:
    queued = Post.objects.filter(tries_left__gt=0)
    posts = queued.select_related("draft__case").order_by("pk")
    for post in sorted(posts, key=lambda post: list(PostKind).index(PostKind(post.kind))):
        if post.draft:
            is_news = status_of(post.draft, now) == DraftStatus.PENDING
        else:
            is_news = now - post.created_at < _OLD_NEWS and _state(post, now) != _NONE_WAITING
        if is_news:
            return post
        queued.filter(pk=post.pk).update(tries_left=0, text="")
    return None


def _state(post: Post, now: datetime) -> str:
    """All that can change in a message."""
    if post.draft:
        return f"{status_of(post.draft, now)} {len(post.draft.waived)}"
    return str(waiting_drafts(now=now).count()) if post.kind == PostKind.SUMMARY else ""


def _message(post: Post, state: str, now: datetime) -> Message:
    if post.draft:
        return draft_message(post.draft, is_too_long=post.is_too_long, now=now)
    if post.kind != PostKind.SUMMARY:
        return note(post.text, post.path)
    counted = {_NONE_WAITING: "No draft waits", "1": "1 draft waits"}.get(state)
    return note(f"{counted or f'{state} drafts wait'} for approval.", post.path, "Open the queue")


def _note_shown(post: Post, state: str, now: datetime, **fields: str) -> None:
    if post.draft:
        can_change = status_of(post.draft, now) in OPEN_STATUSES
    else:
        can_change = post.kind == PostKind.SUMMARY and state != _NONE_WAITING
    stored = Post.objects.filter(pk=post.pk)
    stored.update(shown=state, is_watched=can_change, tries_left=0, text="", **fields)


def _post(connection: Connection, post: Post, now: datetime) -> None:
    """Slack has no idempotency key, so the try is spent first, and given back only if unused."""
    stored, state = Post.objects.filter(pk=post.pk), _state(post, now)
    if not stored.filter(tries_left=post.tries_left).update(tries_left=F("tries_left") - 1):
        return
    try:
        ts = slack_for(connection).post(connection.channel_id, _message(post, state, now))
    except TryLater:
        stored.update(tries_left=post.tries_left)
        raise
    except NoAnswer:
        if post.draft:
            queue_summary(now=now)
        raise
    except Declined:
        if not post.draft or post.is_too_long:
            raise
        stored.update(is_too_long=True, tries_left=1)
    else:
        _note_shown(post, state, now, ts=ts, channel_id=connection.channel_id)


def _update(connection: Connection, post: Post, now: datetime) -> None:
    state = _state(post, now)
    try:
        slack_for(connection).update(post.channel_id, post.ts, _message(post, state, now))
    except (ChannelLost, Declined):  # it was deleted, or is in a channel that we have left
        Post.objects.filter(pk=post.pk).update(is_watched=False)
    else:
        _note_shown(post, state, now)
