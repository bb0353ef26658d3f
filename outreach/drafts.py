"""A draft's beginning, and its end unsent."""

from collections.abc import Mapping
from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import F, QuerySet

from agents.diplomat.facts import Facts, Words
from cases.bulk import save_fields
from cases.snapshot import Snapshot
from compliance.vocabulary import MessageKind, Stage
from ledger.actor import Actor
from ledger.recording import Row, record
from outreach.cadence import Send, next_step
from outreach.dossier import Dossier
from outreach.facts import reminder_facts, thank_you_facts
from outreach.models import Delivery, DeliveryStatus, Draft, DraftStatus
from outreach.rendering import render_text

CONCIERGE = Actor.rule("concierge")
_GOOD_FOR = timedelta(days=7)


def waiting_drafts(*, now: datetime) -> QuerySet[Draft]:
    """Those that wait for a person. One that has gone stale leaves at once, before any tick."""
    return Draft.objects.filter(
        status=DraftStatus.PENDING, case_revision=F("case__revision"), expires_at__gte=now
    )


def new_draft(
    snapshot: Snapshot, facts: Facts, words: Words, *, engine: str, reasoning: str
) -> Draft:
    expires_at = snapshot.now + _GOOD_FOR
    if facts.stage == Stage.PRE_NOTICE and facts.lines[0].due:  # "due soon" stops being true
        due_day_ends = datetime.combine(facts.lines[0].due, time.max, snapshot.place.zone)
        expires_at = min(expires_at, due_day_ends)
    return Draft(
        merchant_id=snapshot.case.merchant_id,
        case=snapshot.case,
        kind=facts.kind.value,
        stage=facts.stage.value if facts.stage else "",
        body=render_text(words, facts),
        stored_facts=facts.model_dump(mode="json", exclude_defaults=True),
        asking=facts.asking.minor,
        case_revision=snapshot.case.revision,
        written_at=snapshot.now,
        expires_at=expires_at,
        engine=engine,
        reasoning=reasoning,
        **words.model_dump(),
    )


def why_stale(draft: Draft, dossier: Dossier) -> str:
    """Blank if it would still be written from the same facts."""
    if draft.case_revision != dossier.snapshot.case.revision:
        return "A payment, a hold or other news came after it was written."
    if dossier.snapshot.now > draft.expires_at:
        return "It waited too long."
    if _facts_again(draft, dossier.as_when_written(draft)) != draft.facts:
        return "The policy, the settings or the figures changed after it was written."
    return ""


def _facts_again(draft: Draft, dossier: Dossier) -> Facts | None:
    if draft.kind == MessageKind.THANK_YOU:
        return thank_you_facts(dossier.snapshot)
    step = next_step(dossier)
    return reminder_facts(dossier.snapshot, step) if isinstance(step, Send) else None


def may_have_left(draft_ids: list[int]) -> set[int]:
    """Drafts that only the outbox may end, since it alone will learn what became of them."""
    if not draft_ids:
        return set()
    deliveries = Delivery.objects.filter(draft_id__in=draft_ids).values_list("draft_id", "left_at")
    return {draft_id for draft_id, left_at in deliveries if left_at}


def end_drafts(
    reasons: Mapping[Draft, str], status: DraftStatus, *, actor: Actor, now: datetime
) -> None:
    """Under the merchant's lock, for drafts that cannot have left."""
    approved = [draft.pk for draft in reasons if draft.status == DraftStatus.APPROVED]
    rows = []
    for draft, reason in reasons.items():
        draft.status, draft.outcome = status, reason
        rows.append(draft_row(f"draft.{status}", draft, actor, reasoning=reason))
    save_fields(list(reasons), ["status", "outcome"])
    if approved:
        unsent = Delivery.objects.filter(draft_id__in=approved, status=DeliveryStatus.QUEUED)
        unsent.update(status=DeliveryStatus.CANCELLED, next_try_at=None)
    record(*rows, now=now)


def draft_row(action: str, draft: Draft, actor: Actor, **details: Any) -> Row:
    facts = {"draft": draft.pk, "kind": draft.kind, "stage": draft.stage, "asking": draft.asking}
    return Row(action, actor, draft.case.customer_id, draft.case_id, facts, **details)
