from django.db.models import Q
from rest_framework import serializers

from accounts.roles import NotAllowed
from api.door import Call, Resource, operation
from api.fields import Amount, Currency, Id, Input, Shape, Text, Word, free_text, yes_or_no
from api.keys import Scope
from api.paging import Filters, PageQuery, page, page_of
from compliance.vocabulary import MessageKind, Stage
from outreach.drafts import waiting_drafts
from outreach.models import Draft, DraftStatus
from outreach.review import DraftRefused, Reviewed, approve_drafts, reject_drafts
from outreach.revising import instruct_revision


class DraftSerializer(Shape):
    id = Id()
    customer_id = Id(source="case.customer_id")
    case_id = Id()
    status = Word(DraftStatus)
    kind = Word(MessageKind)
    stage = Word(Stage, allow_null=True)
    channel = serializers.CharField()
    to = serializers.ListField(child=serializers.CharField(), source="facts.to")
    subject = serializers.CharField()
    body = serializers.CharField(help_text="The whole plain text, as the customer gets it.")
    currency = Currency(source="case.currency")
    asking = Amount("case.currency")
    reasoning = free_text()
    changes = serializers.ListField(child=serializers.CharField())
    engine = free_text()
    replaces_id = Id(allow_null=True)
    outcome = Text(help_text="Why it ended unsent.")
    written_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class DraftQuery(PageQuery):
    customer_id = Id(required=False)
    case_id = Id(required=False)
    status = Word(DraftStatus, required=False)
    waiting = yes_or_no(help_text="Pending, and with facts that still hold: the review queue.")


class Rejection(Input):
    reason = free_text(required=False, max_length=2000)


class Revision(Input):
    instruction = serializers.CharField(max_length=1000, help_text="Such as `warmer`.")


def _after(review: Reviewed, draft: Draft) -> Draft:
    if review.refused:
        raise DraftRefused(review.refused[draft.pk])
    return Draft.objects.get(pk=draft.pk)


class Drafts(Resource):
    @operation("list_drafts", Scope.DRAFTS_READ, page_of(DraftSerializer), query=DraftQuery)
    def get(self, call: Call) -> object:
        filters: Filters = {
            "customer_id": "case__customer_id",
            "case_id": "case_id",
            "status": "status",
            "waiting": Q(pk__in=waiting_drafts(now=call.now).values("pk")),
        }
        return page(call, Draft.objects.select_related("case"), filters)


class OneDraft(Resource):
    @operation("get_draft", Scope.DRAFTS_READ, DraftSerializer, has_id=True)
    def get(self, call: Call) -> object:
        return Draft.objects.get(pk=call.id)


class Approve(Resource):
    @operation("approve_draft", Scope.DRAFTS_WRITE, DraftSerializer, has_id=True)
    def post(self, call: Call) -> object:
        """It leaves in the customer's writing hours. A stale or blocked draft is refused."""
        draft = Draft.objects.get(pk=call.id)
        if draft.kind == MessageKind.WELFARE_NOTE:
            raise NotAllowed("Only a person may approve a welfare note.")
        return _after(approve_drafts(draft_ids=[draft.pk], **call.by), draft)


class Reject(Resource):
    @operation("reject_draft", Scope.DRAFTS_WRITE, DraftSerializer, body=Rejection, has_id=True)
    def post(self, call: Call) -> object:
        """It snoozes the case. An approved draft can be rejected until it leaves."""
        draft = Draft.objects.get(pk=call.id)
        return _after(reject_drafts(draft_ids=[draft.pk], **call.body, **call.by), draft)


class Revise(Resource):
    @operation(
        "revise_draft", Scope.DRAFTS_WRITE, DraftSerializer, body=Revision, status=201, has_id=True
    )
    def post(self, call: Call) -> object:
        """The Diplomat rewrites it. The answer is the new draft, which waits for approval."""
        draft = Draft.objects.get(pk=call.id)
        return instruct_revision(draft_id=draft.pk, **call.body, **call.by)


ROUTES = [
    ("drafts/", Drafts),
    ("drafts/<int:id>/", OneDraft),
    ("drafts/<int:id>/approve/", Approve),
    ("drafts/<int:id>/reject/", Reject),
    ("drafts/<int:id>/revise/", Revise),
]
