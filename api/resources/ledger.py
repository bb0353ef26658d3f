from rest_framework import serializers

from api.door import Call, Resource, operation
from api.fields import Id, Line, Shape, Text, Word
from api.keys import Scope
from api.paging import PageQuery, page, page_of
from ledger.actor import ActorKind
from ledger.models import Decision


class DecisionSerializer(Shape):
    sequence = serializers.IntegerField(help_text="From 1, with no gaps.")
    at = serializers.DateTimeField()
    action = serializers.CharField(help_text="Such as `draft.approved`.")
    actor_kind = Word(ActorKind)
    actor = serializers.CharField(help_text="For a key, `key:` and its id.")
    user_id = Id(allow_null=True)
    customer_id = Id(allow_null=True)
    case_id = Id(allow_null=True)
    engine = Text()
    policy_version = serializers.IntegerField(allow_null=True)
    facts = serializers.DictField(help_text="As hashed, so amounts may be in minor units.")
    output = serializers.DictField(help_text="Like `facts`, its keys may change.")
    reasoning = Text(source="text.reasoning", help_text="Null too once it is erased.")
    confidence = serializers.FloatField(allow_null=True)
    verdict = Text()
    rule_ids = serializers.ListField(child=serializers.CharField())
    overrides = serializers.IntegerField(allow_null=True, help_text="The row that it corrects.")
    hash = serializers.CharField()


class LedgerQuery(PageQuery):
    after = serializers.IntegerField(
        required=False, min_value=0, max_value=2**53, help_text="The last sequence that you saw."
    )
    action = Line(required=False, max_length=60)
    actor = Line(required=False, max_length=60)
    customer_id = Id(required=False)
    case_id = Id(required=False)


class Ledger(Resource):
    @operation("list_ledger", Scope.LEDGER_READ, page_of(DecisionSerializer), query=LedgerQuery)
    def get(self, call: Call) -> object:
        """Every decision, by a model, a rule, a person or a key."""
        filters = {name: name for name in ("action", "actor", "customer_id", "case_id")}
        rows = Decision.objects.select_related("text")
        return page(call, rows, filters | {"after": "sequence__gt"}, by="sequence")


ROUTES = [("ledger/", Ledger)]
