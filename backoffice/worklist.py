"""What needs a person, with a link to the thing concerned."""

from django.contrib import admin
from django.db.models import Q

from accounts.models import choices
from backoffice import cells
from backoffice.actions import Data, Done, action
from backoffice.links import url
from backoffice.lists import ListAdmin, Tab, field_filter
from backoffice.visit import By, current_visit
from cases.models import WorkItem, WorkKind
from cases.worklist import mark_done


class WorkItemAdmin(ListAdmin):
    title = "Worklist"
    list_display = ("concerns", "what", "opened", "buttons")
    list_filter = (field_filter("kind", "kind", dict(choices(WorkKind))),)
    list_select_related = ("customer",)
    ordering = ("-pk",)
    search_fields = ("customer__name", "summary")
    search_help_text = "Customer or summary"

    def tabs(self) -> list[Tab]:
        text = "What Dunwell cannot decide by itself, such as a refund or a failure, is put here."
        return [
            Tab("open", "Open", Q(closed_at=None), "Nothing needs you", text),
            Tab("done", "Done", Q(closed_at__isnull=False), "Nothing is done yet", text),
        ]

    @admin.display(description="Concerns", ordering="kind")
    def concerns(self, item: WorkItem) -> str:
        if item.customer is None:
            return cells.link(_page_concerned(item), item)
        return cells.two_lines(cells.link(_page_concerned(item), item.customer), str(item))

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
    if kind in ("case", "delivery", "receipt") and pk.isdecimal():
        return url(kind, int(pk))
    return url("customer", item.customer_id) if item.customer_id else url("holds")


@action(WorkItem)
def done(item: WorkItem, data: Data, by: By) -> Done:
    mark_done(item_id=item.pk, **by)
    return Done("Marked as done.")
