"""A listing as the admin draws it: with a merchant column, and no way to edit a row."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from backoffice.site import site
from desk.door import View
from desk.lists.listing import Filter, Listing, Tab
from desk.visit import current_visit


class TabFilter(admin.SimpleListFilter):
    title = parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.tabs: list[Tab] = model_admin.tabs()
        return [(tab.key, tab.label) for tab in self.tabs]

    @property
    def tab(self) -> Tab:
        return next((tab for tab in self.tabs if tab.key == self.value()), self.tabs[0])

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(self.tab.rows)

    def choices(self, changelist: Any) -> Iterator[Any]:
        for tab in self.tabs:
            query = changelist.get_query_string({"show": tab.key})
            yield {"display": tab.label, "query_string": query, "selected": tab is self.tab}


def _as_admin_filter(spec: Filter) -> type[admin.SimpleListFilter]:
    class FieldFilter(admin.SimpleListFilter):
        title, parameter_name = spec.title, spec.field

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return list(spec.options.items())

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            return spec.apply(queryset, self.value())

    return FieldFilter


class ListAdmin(ModelAdmin):
    """Mixed with a `Listing`."""

    change_list_template = "backoffice/list.html"
    list_display_links = None
    list_max_show_all = 0
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def check(self, **options: Any) -> list[Any]:
        return []  # Django's checks know nothing of our filters

    def get_actions(self, request: HttpRequest) -> Any:
        return super().get_actions(request) if self.offers_actions(request) else {}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return self.search(queryset, search_term), False

    @admin.display(description=ModelAdmin.action_checkbox.short_description)
    def action_checkbox(self, row: Any) -> Any:
        return super().action_checkbox(row) if current_visit().may(row.merchant_id) else ""

    @admin.display(description="Merchant")
    def merchant_name(self, row: Any) -> str:
        return current_visit().merchants[row.merchant_id].name

    def get_list_display(self, request: HttpRequest) -> list[str]:
        first, *rest = self.list_display
        visit = current_visit()
        if not visit.may_anywhere():
            rest = [column for column in rest if column != "buttons"]
        return [first, *(["merchant_name"] if visit.has_several else []), *rest]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        visit = current_visit()
        names = {str(pk): merchant.name for pk, merchant in visit.merchants.items()}
        merchants = [Filter("merchant", "merchant_id", names)] if visit.has_several else []
        return [TabFilter, *map(_as_admin_filter, [*merchants, *self.filters()])]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        filters = [spec.parameter_name for spec in self.get_list_filter(request)]
        return lookup in (*filters, *self.narrowed_by, "merchant_id")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        # The tabs are drawn above the list, not among the filters.
        tabs, *changelist.filter_specs = changelist.filter_specs
        changelist.tab, changelist.tabs = tabs.tab, list(tabs.choices(changelist))
        changelist.has_filters = bool(changelist.filter_specs)
        changelist.has_active_filters = bool(changelist.get_filters_params().keys() - {"show"})
        self.load_for_page(list(changelist.result_list))
        return changelist

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        context = {"title": self.title, "tools": self.tools, **self.page_context(request)}
        return super().changelist_view(request, context)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True  # the scope decides which rows

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


def list_of(listing: type[Listing]) -> View:
    site.register(listing.model, type(listing.__name__, (listing, ListAdmin), {}))
    view: View = site.get_model_admin(listing.model).changelist_view
    return view
