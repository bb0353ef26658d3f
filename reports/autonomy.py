"""Which of the ledger's rows are actions, and which of those needed no person."""

from datetime import datetime
from typing import Any

from django.db.models import (
    BigIntegerField,
    BooleanField,
    Case,
    CharField,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, Concat

from cases.models import WorkItem
from ledger.actor import ActorKind
from ledger.models import Decision
from payments.models import Disposal, Receipt, ReceiptStatus

ACTIONS = {
    "delivery.sent": "Message sent",
    "draft.rejected": "Draft rejected",
    "reply.received": "Reply read",
    "receipt.matched": "Receipt matched",
}


def actions(*, since: datetime) -> QuerySet[Any]:
    """One row for each message, reply and receipt, with `by_itself`."""
    thing = Coalesce(_id_of("draft"), _id_of("reply"), _id_of("receipt"))
    rows = Decision.objects.filter(action__in=ACTIONS, at__gte=since).annotate(thing=thing)
    is_reply, is_receipt = Q(action="reply.received"), Q(action="receipt.matched")
    not_customers = Q(disposal=Disposal.DISMISSED, customer=None) | Q(status=ReceiptStatus.ITEMISED)
    rows = rows.exclude(is_receipt & Q(thing__in=Receipt.objects.filter(not_customers)))
    rows = rows.filter(~is_reply | Q(facts__type="reply", thing__in=_read()))
    unattended = Decision.objects.filter(action="draft.approved", actor_kind=ActorKind.RULE)
    by_itself = (
        Q(action="delivery.sent", thing__in=unattended.values(id_=_id_of("draft")))
        | (is_reply & _untouched("reply"))
        | (is_receipt & _untouched("receipt") & Q(output__settlement__in=["FULL", "PARTIAL"]))
    )
    return rows.alias(
        reply_subject=_subject("reply"), receipt_subject=_subject("receipt")
    ).annotate(
        by_itself=Case(When(by_itself, then=True), default=False, output_field=BooleanField())
    )


def rate(by_itself: int, *, of: int) -> int | None:
    """In percent, rounded down, so that 100 means every one."""
    return by_itself * 100 // of if of else None


def _id_of(name: str) -> Cast:
    return Cast(KT(f"facts__{name}"), BigIntegerField())


def _subject(name: str) -> Concat:
    return Concat(Value(f"{name}:"), Cast("thing", CharField()))


def _read() -> QuerySet[Any]:
    tried = Decision.objects.filter(action__in=["reply.read", "reply.failed"])
    return tried.values(id_=_id_of("reply"))


def _untouched(name: str) -> Q:
    """No person was asked about it, and none has entered, corrected or undone it."""
    by_people = Decision.objects.filter(
        action__startswith=f"{name}.", actor_kind=ActorKind.PERSON, facts__has_key=name
    ).exclude(action="reply.received")
    asked = Q(**{f"{name}_subject__in": WorkItem.objects.values("subject")})
    return ~asked & ~Q(thing__in=by_people.values(id_=_id_of(name)))
