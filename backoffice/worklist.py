"""What needs a person, with a link to the thing concerned."""

from typing import Any

from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.http import HttpRequest

from accounts.models import choices
from backoffice import cells
from backoffice.actions import Data, Done, action
from backoffice.links import contracts_page, url
from backoffice.lists import ListAdmin, Tab, field_filter
from backoffice.reply_actions import mark_dealt_with
from backoffice.visit import By, current_visit
from cases.models import WorkItem, WorkKind
from cases.worklist import mark_done
from outreach.models import Reply


class WorkItemAdmin(ListAdmin):
    title = "Worklist"
    list_display = ("concerns", "what", "opened", "buttons")
    list_filter = (field_filter("kind", "kind", dict(choices(WorkKind))),)
    list_select_related = ("customer",)
    search_fields = ("customer__name", "summary")
    search_help_text = "Customer or summary"

    def tabs(self) -> list[Tab]:
        text = "What Dunwell cannot decide by itself, such as a refund or a failure, is put here."
        return [
            Tab("open", "Open", Q(closed_at=None), "Nothing needs you", text),
            Tab("done", "Done", Q(closed_at__isnull=False), "Nothing is done yet", text),
        ]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        is_urgent = Q(kind=WorkKind.URGENT, closed_at=None)
        return [ExpressionWrapper(is_urgent, BooleanField()).desc(), "-pk"]

    @admin.display(description="Concerns", ordering="kind")
    def concerns(self, item: WorkItem) -> str:
        if item.customer is None:
            return cells.link(_page_concerned(item), item)
        customer = cells.link(_page_concerned(item), item.customer)
        if item.kind == WorkKind.URGENT and item.closed_at is None:
            return cells.side_by_side([customer, cells.tag("Urgent", "urgent")])
        return cells.two_lines(customer, str(item))

    @admin.display(description="Summary")
    def what(self, item: WorkItem) -> str:
        return cells.prose(item.summary)

    @admin.display(description="Since", ordering="opened_at")
    def opened(self, item: WorkItem) -> str:
        return cells.moment(item.opened_at, item.merchant_id)

    @admin.display(description="")
    def buttons(self, item: WorkItem) -> str:
        if item.closed_at or not current_visit().may(item.merchant_id):
            return ""
        return cells.post_button(url("work-done", item.pk), "Done")


def _page_concerned(item: WorkItem) -> str:
    kind, _, pk = item.subject.partition(":")
    if kind in ("case", "delivery", "receipt", "reply") and pk.isdecimal():
        return url(kind, int(pk))
    if kind == "contract" and item.customer_id:
        return contracts_page(item.customer_id)
    if kind in ("budget", "mailbox"):
        return url("merchant", item.merchant_id)
    return url("customer", item.customer_id) if item.customer_id else url("holds")


@action(WorkItem)
def done(item: WorkItem, data: Data, by: By) -> Done:
    kind, _, pk = item.subject.partition(":")
    if kind == "reply" and item.closed_at is None:
        # Closing only the item would leave the reply's pause standing, with nothing to show it.
        return mark_dealt_with(Reply.objects.get(pk=pk), by)
    mark_done(item_id=item.pk, **by)
    return Done("Marked as done.")
