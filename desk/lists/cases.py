"""Who owes what."""

from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, F, Prefetch, Q, QuerySet
from django.http import HttpRequest

from accounts.models import choices
from cases.models import Case, Hold, Invoice
from compliance.vocabulary import Route
from desk import cells
from desk.links import page_of
from desk.lists.listing import Filter, Listing, Tab
from desk.visit import current_visit


def _standing_holds() -> QuerySet[Hold]:
    return Hold.objects.filter(Hold.standing(current_visit().now))


class CaseList(Listing):
    model = Case
    title = "Cases"
    list_display = ("customer_name", "owes", "route_name", "held_for", "next")
    list_filter = (Filter("route", "route", dict(choices(Route))),)
    list_select_related = ("customer",)
    search_fields = ("customer__name", "customer__external_id")
    search_help_text = "Customer or invoice number"

    def tabs(self) -> list[Tab]:
        held = Q(is_open=True, customer__in=_standing_holds().values("customer"))
        return [
            Tab(
                "open",
                "Open",
                Q(is_open=True),
                "Nobody owes you anything",
                "Cases come from your books: import an export of your open invoices.",
            ),
            Tab("held", "On hold", held, "No case is on hold", "Holds are placed from a case."),
            Tab(
                "closed",
                "Closed",
                Q(is_open=False),
                "No closed cases yet",
                "A case closes when nothing on it is outstanding.",
            ),
        ]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """Largest first within each currency, the merchant's own at the top."""
        is_own = ExpressionWrapper(Q(currency=F("merchant__currency")), BooleanField())
        return [is_own.desc(), "currency", "-outstanding", "pk"]

    def search(self, rows: QuerySet[Any], term: str) -> QuerySet[Any]:
        if not term.strip():
            return rows
        numbered = Invoice.objects.filter(number__icontains=term.strip()).values("case_id")
        return super().search(rows, term) | rows.filter(pk__in=numbered)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        standing = _standing_holds().select_related("invoice").order_by("pk")
        return Case.objects.prefetch_related(Prefetch("customer__holds", standing))

    @admin.display(description="Customer", ordering="customer__name")
    def customer_name(self, case: Case) -> str:
        return cells.link(page_of(case), case.customer)

    @admin.display(description="Outstanding", ordering="outstanding")
    def owes(self, case: Case) -> str:
        return cells.amount(case.money(case.outstanding))

    @admin.display(description="Route", ordering="route")
    def route_name(self, case: Case) -> str:
        tone = "bad" if case.route == Route.ATTORNEY else ""
        return cells.tag(case.get_route_display(), tone) if case.route else ""

    @admin.display(description="Holds")
    def held_for(self, case: Case) -> str:
        kinds = dict.fromkeys(
            hold.get_kind_display()
            for hold in case.customer.holds.all()
            if hold.invoice is None or hold.invoice.case_id == case.pk
        )
        return cells.side_by_side(cells.tag(kind, "warn") for kind in kinds)

    @admin.display(description="Next step")
    def next(self, case: Case) -> str:
        return cells.prose(case.next_step or "The next tick will look at it.")
