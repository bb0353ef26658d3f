"""Turns what has happened since the cursor into a few queued posts. Nothing here calls Slack."""

import re
from datetime import datetime, timedelta

from django.db.models import Max, QuerySet, Sum

from accounts.models import Notice, NoticeKind
from compliance.money import Money
from ledger.lock import merchant_lock
from ledger.models import Decision
from ledger.tenancy import current_merchant_id
from outreach.drafts import waiting_drafts
from outreach.models import Draft, DraftStatus
from outreach.slack.models import Connection, Post, PostKind
from payments.models import Receipt, Settlement
from payments.receipt_notices import arrivals

# A tick commits its drafts in batches, so the allowance is by time and not by batch.
_WINDOW = timedelta(minutes=30)
_MOST_DRAFTS = 5
_MOST_PAGES = 5
_MOST_RECEIPTS = 3
_SETTLEMENTS: dict[str, str] = {
    Settlement.FULL: "It pays in full.",
    Settlement.PARTIAL: "It is a part payment.",
    Settlement.OVERPAID: "It is more than was owed.",
    Settlement.UNMATCHED: "It matches no invoice yet.",
}


def follow_facts(*, now: datetime) -> None:
    # Under the lock no writer is half way, so no lower id can turn up behind a cursor.
    with merchant_lock() as chain:
        if (connection := Connection.objects.exclude(channel_id="").first()) is None:
            return
        notices = Notice.objects.filter(pk__gt=connection.last_notice_id)
        _queue_pages(notices.filter(kind=NoticeKind.PAGE), now)
        _queue_drafts(waiting_drafts(now=now).filter(pk__gt=connection.last_draft_id), now)
        _queue_receipts(
            arrivals(Decision.objects.filter(sequence__gt=connection.ledger_length)), now
        )
        drafts = Draft.objects.filter(pk__gt=connection.last_draft_id)
        Connection.objects.update(
            ledger_length=chain.length,
            last_draft_id=drafts.aggregate(n=Max("pk", default=connection.last_draft_id))["n"],
            last_notice_id=notices.aggregate(n=Max("pk", default=connection.last_notice_id))["n"],
            due_at=now,
        )


def _queue(kind: PostKind, now: datetime, **fields: object) -> None:
    Post.objects.create(merchant_id=current_merchant_id(), kind=kind, created_at=now, **fields)


def _queue_pages(pages: QuerySet[Notice], now: datetime) -> None:
    """Only the subject: why a customer needs a person is not for a whole channel to read."""
    # As by email, a page that arrives twice is better than one that never does.
    for page in pages.order_by("pk")[:_MOST_PAGES]:
        reply = re.search(r"/(replies/\d+/)\n\Z", page.text)
        path = reply[1] if reply else "worklist/"
        _queue(PostKind.PAGE, now, text=page.subject, path=path, tries_left=2)
    if (more := pages.count() - _MOST_PAGES) > 0:
        text = f"Urgent: the worklist has {more} more."
        _queue(PostKind.PAGE, now, text=text, path="worklist/", tries_left=2)


def _queue_drafts(drafts: QuerySet[Draft], now: datetime) -> None:
    recent = Post.objects.filter(kind=PostKind.DRAFT, created_at__gt=now - _WINDOW)
    room = max(_MOST_DRAFTS - recent.count(), 0)
    # Whoever revised a message in the channel expects the new one there.
    revisions = drafts.filter(
        replaces__in=Post.objects.filter(is_watched=True).values("draft_id"),
        replaces__status=DraftStatus.REVISED,
    )
    others = drafts.exclude(pk__in=revisions)
    for draft in [*revisions, *others.order_by("-asking", "pk")[:room]]:
        _queue(PostKind.DRAFT, now, draft=draft)
    if others.count() > room:
        queue_summary(now=now)


def queue_summary(*, now: datetime) -> None:
    """It keeps its own count up to date, so a recent one will do."""
    summaries = Post.objects.filter(kind=PostKind.SUMMARY)
    if not summaries.filter(created_at__gt=now - _WINDOW).update(is_watched=True):
        summaries.update(is_watched=False, tries_left=0)
        _queue(PostKind.SUMMARY, now, path="drafts/")


def _queue_receipts(receipts: QuerySet[Receipt], now: datetime) -> None:
    if (count := receipts.count()) > _MOST_RECEIPTS:
        sums = receipts.values_list("currency").annotate(Sum("amount")).order_by("currency")
        total = ", ".join(str(Money(minor, currency)) for currency, minor in sums)
        _queue(PostKind.RECEIPT, now, text=f"Received {count} payments: {total}.", path="receipts/")
        return
    for receipt in receipts.select_related("customer").order_by("pk"):
        payer = receipt.customer or receipt.payer or "an unknown payer"
        text = f"Received {receipt.money} from {payer}. {_SETTLEMENTS[receipt.settlement]}"
        _queue(PostKind.RECEIPT, now, text=text, path=f"receipts/{receipt.pk}/")
