"""Received mail, with what needs a person first."""

from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpRequest

from accounts.models import choices
from desk import cells
from desk.links import page_of
from desk.lists.listing import Filter, Listing, Tab
from desk.urgency import is_urgent
from desk.visit import current_visit
from outreach.mail.reading import EmailType
from outreach.models import Reply, ReplyStatus
from outreach.replies.effects import describe

_NEEDS_A_PERSON = Q(status=ReplyStatus.NEEDS_PERSON)


def state_of(reply: Reply, *, urgent: bool) -> str:
    if urgent:
        return cells.tag("Urgent", "urgent")
    if reply.status == ReplyStatus.NEEDS_PERSON:
        return cells.tag("Needs a person", "warn")
    if reply.status == ReplyStatus.UNREAD:
        return cells.tag("Being read", "info")
    return cells.tag("Dealt with")


class ReplyList(Listing):
    model = Reply
    title = "Replies"
    tools = "desk/reply_tools.html"
    list_display = ("writer", "state", "message", "read_as", "received")
    list_filter = (Filter("type", "type", dict(choices(EmailType))),)
    list_select_related = ("customer",)
    narrowed_by = ("customer_id",)
    search_fields = ("customer__name", "sender", "subject", "text")
    search_help_text = "Customer, sender or words"

    def tabs(self) -> list[Tab]:
        return [
            Tab(
                "all",
                "All",
                Q(),
                "No replies yet",
                "What customers write back is kept here. Settings shows how it arrives.",
            ),
            Tab(
                "waiting",
                "Need a person",
                _NEEDS_A_PERSON,
                "No reply needs you",
                "A reply that Dunwell cannot deal with by itself waits here.",
            ),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Reply]:
        return Reply.objects.annotate(urgent=is_urgent()).defer("quoted")

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        waits = ExpressionWrapper(_NEEDS_A_PERSON, BooleanField())
        return ["-urgent", waits.desc(), "-pk"]

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        visit = current_visit()
        return {"uploadable": [m for pk, m in visit.merchants.items() if visit.may(pk)]}

    @admin.display(description="Customer")
    def writer(self, reply: Reply) -> str:
        name = cells.link(page_of(reply), reply.customer or "No customer found")
        return cells.two_lines(name, reply.sender)

    @admin.display(description="State")
    def state(self, reply: Any) -> str:
        return state_of(reply, urgent=reply.urgent)

    @admin.display(description="Message")
    def message(self, reply: Reply) -> str:
        return cells.two_lines(reply.subject[:140] or "No subject", reply.text[:500])

    @admin.display(description="Read as")
    def read_as(self, reply: Reply) -> str:
        if reading := reply.reading:
            return cells.prose(describe(reading).capitalize())
        return "" if reply.type == EmailType.REPLY else cells.prose(reply.get_type_display())

    @admin.display(description="Received", ordering="received_at")
    def received(self, reply: Reply) -> str:
        return cells.moment(reply.received_at, reply.merchant_id)
