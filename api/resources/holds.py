from datetime import timedelta

from rest_framework import serializers

from accounts.roles import NotAllowed
from api.door import Call, Resource, operation
from api.fields import Day, Id, Input, Shape, Text, Word, free_text, yes_or_no
from api.keys import Scope
from api.paging import Filters, PageQuery, page, page_of
from cases.holds import lift_hold, place_hold
from cases.models import Hold
from compliance.calendar import start_of
from compliance.vocabulary import ADDRESS_HOLDS, FREEZING_HOLDS, HoldKind

# The rest are a person's to judge, or follow from a reply, a receipt or the books.
LIFTABLE = frozenset({HoldKind.PAUSED, HoldKind.DISPUTE, HoldKind.ALREADY_PAID})
_PLACEABLE = LIFTABLE | FREEZING_HOLDS | ADDRESS_HOLDS | {HoldKind.HARDSHIP, HoldKind.REFUSAL}


class HoldSerializer(Shape):
    id = Id()
    kind = Word(HoldKind)
    customer_id = Id()
    invoice_id = Id(allow_null=True)
    address = Text()
    amount = serializers.SerializerMethodField()
    currency = Text(source="invoice.case.currency")
    reason = free_text()
    placed_at = serializers.DateTimeField()
    until = serializers.DateTimeField(allow_null=True)
    lifted_at = serializers.DateTimeField(allow_null=True)
    standing = serializers.SerializerMethodField()

    def get_amount(self, hold: Hold) -> str | None:
        """Where only part of the invoice is held."""
        return hold.invoice.case.money(hold.amount).plain if hold.invoice and hold.amount else None

    def get_standing(self, hold: Hold) -> bool:
        return not hold.lifted_at and (not hold.until or hold.until > self.context["now"])


class HoldQuery(PageQuery):
    customer_id = Id(required=False)
    invoice_id = Id(required=False)
    kind = Word(HoldKind, required=False)
    standing = yes_or_no()


class NewHold(Input):
    kind = Word(sorted(_PLACEABLE))
    customer_id = Id()
    invoice_id = Id(required=False, help_text="To hold only this invoice.")
    address = serializers.EmailField(
        required=False, max_length=254, help_text="For a hold on an address, such as `opt_out`."
    )
    reason = serializers.CharField(max_length=2000)
    last_day = Day(required=False, help_text="In the merchant's zone. Else it stands until lifted.")


class Lifting(Input):
    reason = serializers.CharField(max_length=2000)


class Holds(Resource):
    @operation("list_holds", Scope.HOLDS_READ, page_of(HoldSerializer), query=HoldQuery)
    def get(self, call: Call) -> object:
        """A hold covers the invoice or the address that it names, else the whole customer."""
        filters: Filters = {
            **{name: name for name in ("customer_id", "invoice_id", "kind")},
            "standing": Hold.standing(call.now),
        }
        return page(call, Hold.objects.select_related("invoice__case"), filters)

    @operation("place_hold", Scope.HOLDS_WRITE, HoldSerializer, body=NewHold, status=201)
    def post(self, call: Call) -> object:
        """The same hold again gives the one that stands."""
        details = dict(call.body)
        kind = HoldKind(details.pop("kind"))
        if last_day := details.pop("last_day", None):
            details["until"] = start_of(last_day + timedelta(days=1), call.merchant.zone)
        # With no source, it goes on the worklist, as only a person can lift it.
        return place_hold(kind=kind, source="api" if kind in LIFTABLE else "", **details, **call.by)


class OneHold(Resource):
    @operation("get_hold", Scope.HOLDS_READ, HoldSerializer, has_id=True)
    def get(self, call: Call) -> object:
        return Hold.objects.get(pk=call.id)


class Lift(Resource):
    @operation("lift_hold", Scope.HOLDS_WRITE, HoldSerializer, body=Lifting, has_id=True)
    def post(self, call: Call) -> object:
        """A key lifts `paused`, `dispute` and `already_paid`. Only a person lifts the others."""
        hold = Hold.objects.get(pk=call.id)
        if hold.kind not in LIFTABLE:
            raise NotAllowed(f"Only a person may lift a hold for {hold.kind}.")
        return lift_hold(hold_id=hold.pk, reason=call.body["reason"], **call.by)


ROUTES = [("holds/", Holds), ("holds/<int:id>/", OneHold), ("holds/<int:id>/lift/", Lift)]
