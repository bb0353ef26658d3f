"""What every list shares: tabs, search, the merchant column, and no way to edit a row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from backoffice.site import View, site
from backoffice.visit import current_visit


@dataclass(frozen=True, slots=True)
class Tab:
    key: str
    label: str
    rows: Q
    empty_title: str
    empty_text: str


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


class FieldFilter(admin.SimpleListFilter):
    """On the field named like its parameter. Django's own would offer every merchant's values."""

    options: ClassVar[Mapping[str, str]]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(self.options.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return queryset
        if self.value() not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(**{str(self.parameter_name): self.value()})


def field_filter(title: str, field: str, options: Mapping[str, str]) -> type[FieldFilter]:
    attributes = {"title": title, "parameter_name": field, "options": options}
    return type("FieldFilter", (FieldFilter,), attributes)


class MerchantFilter(FieldFilter):
    title, parameter_name = "merchant", "merchant_id"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(pk), merchant.name) for pk, merchant in current_visit().merchants.items()]


class ListAdmin(ModelAdmin):
    title: ClassVar[str]
    # Parameters that other pages' links may narrow the list by.
    narrowed_by: ClassVar[tuple[str, ...]] = ()

    actions: Any = None
    change_list_template = "backoffice/list.html"
    list_display_links = None
    list_per_page = 50
    list_max_show_all = 0
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def tabs(self) -> list[Tab]:
        """The first is the default."""
        raise NotImplementedError

    def load_for_page(self, rows: list[Any]) -> None:
        """Fetches, for all the rows of a page at once, what their columns need."""

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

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
        merchants = [MerchantFilter] if current_visit().has_several else []
        return [TabFilter, *merchants, *self.list_filter]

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
        return super().changelist_view(request, {"title": self.title, **self.page_context(request)})

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True  # the scope decides which rows

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


def list_of(model: type[Model], model_admin: type[ListAdmin]) -> View:
    site.register(model, model_admin)
    view: View = site.get_model_admin(model).changelist_view
    return view
