"""Cursor pages. Rows that arrive meanwhile never shift one."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet
from rest_framework import serializers

from api.door import Call
from api.fields import Input, Shape, Word

Filters = Mapping[str, str | Q]  # a lookup for the value, or what a yes means


class PageQuery(Input):
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50)
    cursor = serializers.RegexField(
        r"^c[0-9a-f]{1,15}$", required=False, help_text="The last page's `next_cursor`."
    )
    order = Word(["oldest", "newest"], default="oldest")


def page_of(shape: type[Shape]) -> type[Shape]:
    fields = {
        "results": shape(many=True),
        "next_cursor": serializers.CharField(allow_null=True, help_text="Null on the last page."),
    }
    return type(shape.__name__.replace("Serializer", "PageSerializer"), (Shape,), fields)


def page(call: Call, rows: QuerySet[Any], filters: Filters, *, by: str = "pk") -> dict[str, Any]:
    for name in filters.keys() & call.query.keys():
        meaning, value = filters[name], call.query[name]
        if isinstance(meaning, Q):
            rows = rows.filter(meaning if value else ~meaning)
        else:
            rows = rows.filter(**{meaning: value})
    is_backwards, limit = call.query["order"] == "newest", call.query["limit"]
    if cursor := call.query.get("cursor"):
        rows = rows.filter(**{f"{by}__{'lt' if is_backwards else 'gt'}": int(cursor[1:], 16)})
    found = list(rows.order_by(f"-{by}" if is_backwards else by)[: limit + 1])
    following = f"c{getattr(found[limit - 1], by):x}" if len(found) > limit else None
    return {"results": found[:limit], "next_cursor": following}
