"""A reply is urgent from when it pages the members until a person has dealt with it."""

from django.db.models import CharField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat

from cases.models import WorkItem, WorkKind
from outreach.models import Reply, ReplyStatus


def is_urgent() -> Exists:
    source = Concat(Value("reply:"), Cast(OuterRef("pk"), CharField()))
    return Exists(WorkItem.objects.filter(kind=WorkKind.URGENT, closed_at=None, subject=source))


def urgent_replies() -> QuerySet[Reply]:
    return Reply.objects.filter(is_urgent(), status=ReplyStatus.NEEDS_PERSON)
