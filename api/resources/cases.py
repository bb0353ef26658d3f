from rest_framework import serializers

from api.door import Call, Resource, operation
from api.fields import Amount, Currency, Id, Shape, Text, Word, yes_or_no
from api.keys import Scope
from api.paging import PageQuery, page, page_of
from cases.models import DUE_NOW, Case
from cases.snapshot import Setting, Snapshot, load_snapshots
from compliance.vocabulary import HoldKind, Route
from outreach.dossier import routing_of


class CaseSerializer(Shape):
    id = Id(source="case.pk")
    customer_id = Id(source="case.customer_id")
    customer_name = serializers.CharField(source="case.customer.name")
    currency = Currency(source="case.currency")
    open = serializers.BooleanField(source="case.is_open")
    outstanding = Amount("case.currency", source="snapshot.outstanding.minor")
    overdue = Amount("case.currency", source="snapshot.overdue.minor")
    route = Word(Route)
    holds = serializers.ListField(child=Word(HoldKind), help_text="The kinds that stand.")
    next_step = Text(help_text="For a person to read. Null until the next tick decides.")
    pay_link = serializers.CharField(source="case.pay_link")


class CaseQuery(PageQuery):
    customer_id = Id(required=False)
    currency = Currency(required=False)
    open = yes_or_no()


class _Standing:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.case = snapshot, snapshot.case
        self.route = routing_of(snapshot).route
        self.holds = sorted({hold.kind for hold in snapshot.holds})
        self.next_step = "" if self.case.due_at == DUE_NOW else self.case.next_step


def _standings(cases: list[Case], call: Call) -> list[_Standing]:
    chosen = Case.objects.filter(pk__in=[case.pk for case in cases])
    loaded = {s.case.pk: s for s in load_snapshots(chosen, setting=Setting.current(), now=call.now)}
    return [_Standing(loaded[case.pk]) for case in cases]


class Cases(Resource):
    @operation("list_cases", Scope.CASES_READ, page_of(CaseSerializer), query=CaseQuery)
    def get(self, call: Call) -> object:
        """A case is one customer's invoices in one currency."""
        filters = {"customer_id": "customer_id", "currency": "currency", "open": "is_open"}
        found = page(call, Case.objects.only("pk"), filters)
        return found | {"results": _standings(found["results"], call)}


class OneCase(Resource):
    @operation("get_case", Scope.CASES_READ, CaseSerializer, has_id=True)
    def get(self, call: Call) -> object:
        return _standings([Case.objects.get(pk=call.id)], call)[0]


ROUTES = [("cases/", Cases), ("cases/<int:id>/", OneCase)]
