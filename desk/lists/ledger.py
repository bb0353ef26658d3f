"""The ledger."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet

from accounts.models import User, choices
from cases.models import Customer
from desk import cells
from desk.links import page_of, url
from desk.lists.listing import Filter, Listing, Tab
from desk.visit import current_visit
from ledger.actor import ActorKind
from ledger.models import Decision

_SUBJECTS = {
    "Messages": ("draft.", "approval.", "revision.", "rule.", "delivery.", "tone."),
    "Replies": ("reply.", "mailbox."),
    "Money": ("receipt.", "deposit.", "invoice.", "credit.", "books.", "import."),
    "Holds": ("hold.", "promise.", "plan."),
    "Routes": ("case.", "route.", "customer.labelled", "label."),
    "Overrides": ("override",),
}


class DecisionList(Listing):
    model = Decision
    title = "Ledger"
    list_display = ("decision", "customer", "who", "guard", "when", "buttons")
    list_filter = (
        Filter("who decided", "actor_kind", dict(choices(ActorKind))),
        Filter("verdict", "verdict", {name: name.title() for name in cells.VERDICT_TONES}),
    )
    list_select_related = ("text",)
    dated_by = "at"
    exported = (
        *("Row", "When", "Decision", "Customer", "Decided by", "Engine", "Prompt", "Policy"),
        *("Confidence", "Verdict", "Rules", "Reasoning", "Facts", "Output", "Overrides", "Hash"),
    )
    narrowed_by = ("customer_id",)
    ordering = ("-pk",)
    search_fields = ("action", "text__reasoning", "rule_ids", "engine")
    search_help_text = "Customer, words, rule id or #row"

    def tabs(self) -> list[Tab]:
        empty = ("Nothing of this kind yet", "Every decision is recorded here, and never changed.")
        tabs = [Tab("all", "All", Q(), *empty)]
        for label, prefixes in _SUBJECTS.items():
            rows = Q(*(Q(action__startswith=prefix) for prefix in prefixes), _connector=Q.OR)
            tabs.append(Tab(label.split()[0].lower(), label, rows, *empty))
        return [
            *tabs,
            Tab("models", "Models", Q(actor_kind=ActorKind.MODEL), *empty),
            Tab("failures", "Failures", Q(action__endswith=".failed"), *empty),
        ]

    def search(self, rows: QuerySet[Any], term: str) -> QuerySet[Any]:
        term = term.strip()
        if term.startswith("#") and term[1:].isdecimal() and len(term) < 18:
            return rows.filter(sequence=int(term[1:]))
        if not term:
            return rows
        theirs = Q(customer_id__in=Customer.objects.filter(name__icontains=term))
        return super().search(rows, term) | rows.filter(theirs | Q(hash__startswith=term))

    def load_for_page(self, rows: list[Any]) -> None:
        customers = Customer.objects.in_bulk({row.customer_id for row in rows} - {None})
        users = User.objects.in_bulk({row.user_id for row in rows} - {None})
        for row in rows:
            row.customer_shown = customers.get(row.customer_id)
            row.user_shown = users.get(row.user_id)

    def export_row(self, row: Any) -> list[object]:
        return [
            *(row.sequence, row.at.isoformat(), row.action, row.customer_shown),
            *(row.user_shown or row.actor, row.engine, row.prompt_version, row.policy_version),
            *(row.confidence, row.verdict, " ".join(row.rule_ids), _reasoning(row)),
            *(json.dumps(row.facts), json.dumps(row.output), row.overrides, row.hash),
        ]

    @admin.display(description="Decision")
    def decision(self, row: Decision) -> str:
        title = cells.link(page_of(row), f"#{row.sequence} {cells.words(row.action)}")
        return cells.two_lines(title, _reasoning(row))

    @admin.display(description="Customer")
    def customer(self, row: Any) -> str:
        return cells.prose(str(row.customer_shown or ""))

    @admin.display(description="By")
    def who(self, row: Any) -> str:
        return cells.two_lines(row.user_shown or cells.words(row.actor), _how(row))

    @admin.display(description="Verdict")
    def guard(self, row: Decision) -> str:
        if row.action.endswith(".failed"):
            return cells.tag("Failed", "bad")
        if not row.verdict:
            return ""
        verdict = cells.tag(row.verdict.title(), cells.VERDICT_TONES[row.verdict])
        return cells.two_lines(verdict, ", ".join(row.rule_ids))

    @admin.display(description="When", ordering="pk")
    def when(self, row: Decision) -> str:
        return cells.moment(row.at, row.merchant_id)

    @admin.display(description="")
    def buttons(self, row: Decision) -> str:
        """A row about a customer always has an answer. Asking about the rest takes a query each."""
        is_mine = row.customer_id and current_visit().may(row.merchant_id)
        return cells.form_link(url("decision-override", row.pk), "Override") if is_mine else ""


def _reasoning(row: Decision) -> str:
    return row.text.reasoning if hasattr(row, "text") else ""


def _how(row: Decision) -> str:
    tokens = row.tokens_in + row.tokens_out
    parts = [
        row.engine or row.actor_kind,
        row.prompt_version and f"version {row.prompt_version}",
        "" if row.confidence is None else f"{row.confidence:.0%} sure",
        f"{row.latency_ms:,} ms" if row.latency_ms else "",
        f"{tokens:,} tokens" if tokens else "",
    ]
    return " · ".join(filter(None, parts))
