"""What a list holds. The admin and the portal each draw it their own way."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest


@dataclass(frozen=True, slots=True)
class Tab:
    key: str
    label: str
    rows: Q
    empty_title: str
    empty_text: str


@dataclass(frozen=True, slots=True)
class Filter:
    """On one field. Django's own would offer every merchant's values."""

    title: str
    field: str
    options: Mapping[str, str]

    def apply(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        if not value:
            return rows
        return rows.filter(**{self.field: value}) if value in self.options else rows.none()


class Listing:
    """Its names are those of a `ModelAdmin`, which the admin mixes it into."""

    model: type[Model]
    title: ClassVar[str]
    list_display: tuple[str, ...]  # methods that each give one cell of a row
    list_filter: tuple[Filter, ...] = ()
    list_select_related: tuple[str, ...] = ()
    list_per_page = 50
    ordering: tuple[str, ...] = ("-pk",)
    search_fields: tuple[str, ...] = ()
    search_help_text = ""
    narrowed_by: tuple[str, ...] = ()  # ids that other pages' links may narrow it by
    actions: tuple[str, ...] = ()  # methods that take the request and the listed rows
    dated_by = ""  # a moment that it can be narrowed by
    exported: tuple[str, ...] = ()  # the headings of its spreadsheet, if it has one
    tools = ""  # a template that goes above it

    def tabs(self) -> list[Tab]:
        """The first is the default."""
        raise NotImplementedError

    def filters(self) -> tuple[Filter, ...]:
        return self.list_filter

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.model._default_manager.all()

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return list(self.ordering)

    def search(self, rows: QuerySet[Any], term: str) -> QuerySet[Any]:
        """Each word must be in one of the search fields."""
        for word in term.split()[:10]:
            anywhere = (Q(**{f"{name}__icontains": word}) for name in self.search_fields)
            rows = rows.filter(Q(*anywhere, _connector=Q.OR))
        return rows

    def offers_actions(self, request: HttpRequest) -> bool:
        return False

    def load_for_page(self, rows: list[Any]) -> None:
        """Fetches, for all the rows of a page at once, what their columns need."""

    def export_row(self, row: Any) -> list[object]:
        raise NotImplementedError

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}
