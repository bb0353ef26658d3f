"""Typing in a batch of cheques, and seeing what became of it."""

import uuid
from collections import defaultdict
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import Merchant
from cases.models import Customer
from compliance.money import Money, currency_code
from compliance.refusal import Refusal
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm, ReasonForm, amount_field, date_field
from desk.links import url
from desk.lists.receipts import state_of
from desk.pages import about, merchant_context, show
from desk.visit import By, current_visit
from payments import cheque_deposits
from payments.cheques import MOST_CHEQUES, BadBatch, Batch, Cheque, check_batch, record_batch
from payments.models import Allocation, AllocationKind, Receipt

_FIRST_ROWS = 5
_MOST_PAYERS = 2000
_CELLS = ("payer", "number", "amount", "memo")
_REQUIRED = {"payer": "Who is it from?", "number": "Give its number.", "amount": "Give its amount."}


class BatchForm(ActionForm[Merchant]):
    page = "desk/cheque_entry"
    most_rows = MOST_CHEQUES

    deposited_on = date_field(label="Deposit date")
    currency = forms.CharField(max_length=3)
    control_total = amount_field(label="Slip's total", required=False)
    is_another_deposit = forms.BooleanField(label="That was another deposit", required=False)
    # New each time that the form is drawn, so that submitting it twice records one batch.
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def prepare(self) -> None:
        today = timezone.localdate(current_visit().now)
        self.initial = {"deposited_on": today, "currency": self.target.currency}
        sent = [n for n in range(MOST_CHEQUES) if any(f"{c}_{n}" in self.data for c in _CELLS)]
        self.count = max(_FIRST_ROWS, max(sent, default=0) + 1)
        for n in range(self.count):
            cells = (
                forms.CharField(label="Payer", max_length=200, required=False),
                forms.CharField(label="Cheque no.", max_length=30, required=False),
                amount_field(label="Amount", required=False),
                forms.CharField(label="Invoices or memo", max_length=1000, required=False),
            )
            cells[0].widget.attrs["list"] = "payers"
            for name, field in zip(_CELLS, cells, strict=True):
                field.widget.attrs["aria-label"] = f"{field.label}, row {n + 1}"
                self.fields[f"{name}_{n}"] = field
            accept = forms.BooleanField(label="Deposit it anyway", required=False)
            self.fields[f"accept_{n}"] = accept

    def slip(self) -> list[forms.BoundField]:
        return [self[name] for name in ("deposited_on", "currency", "control_total")]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"cells": [self[f"{name}_{n}"] for name in _CELLS], "accept": self[f"accept_{n}"]}
            for n in range(self.count)
        ]

    def payers(self) -> list[str]:
        owing = Customer.objects.filter(cases__is_open=True).order_by("name").distinct()
        return list(owing.values_list("name", flat=True)[:_MOST_PAYERS])

    def clean_currency(self) -> str:
        try:
            return currency_code(self.cleaned_data["currency"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        cheques = {n: cheque for n in range(self.count) if (cheque := self._cheque(n))}
        control_total = self._money("control_total")
        if f"payer_{MOST_CHEQUES}" in self.data:
            self.add_error(None, f"A batch holds at most {MOST_CHEQUES} cheques.")
        if self.errors:
            return data
        details = (list(cheques.values()), control_total, data["is_another_deposit"])
        data["batch"] = Batch(str(data["key"]), data["deposited_on"], *details)
        try:
            check_batch(data["batch"], now=current_visit().now)
        except BadBatch as bad:
            rows = list(cheques)
            for name, remarks in (("number", bad.faults), ("accept", bad.warnings)):
                for place, remark in remarks.items():
                    self.add_error(f"{name}_{rows[place]}", remark)
            if bad.about_deposit:
                self.add_error("is_another_deposit", bad.about_deposit)
        except Refusal as refusal:
            self.add_error(None, str(refusal))
        return data

    def _cheque(self, n: int) -> Cheque | None:
        typed = {name: " ".join(self.data.get(f"{name}_{n}", "").split()) for name in _CELLS}
        for name, question in _REQUIRED.items():
            if any(typed.values()) and not typed[name]:
                self.add_error(f"{name}_{n}", question)
        if (amount := self._money(f"amount_{n}")) is None:
            return None
        is_read = self.cleaned_data[f"accept_{n}"]
        return Cheque(typed["payer"], typed["number"], amount, typed["memo"], is_read)

    def _money(self, name: str) -> Money | None:
        amount, currency = self.cleaned_data.get(name), self.cleaned_data.get("currency")
        try:
            return None if amount is None or not currency else Money.exact(amount, currency)
        except Refusal as refusal:
            self.add_error(name, str(refusal))
            return None


@action(Merchant, "Record the batch", form=BatchForm)
def enter(merchant: Merchant, data: Data, by: By) -> Done:
    batch = record_batch(batch=data["batch"], **by)
    return Done(f"Recorded {batch}.", url("receipt-batch", batch.receipts.earliest("pk").pk))


@about(Receipt)
def batch_page(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    """Of the batch that this cheque is in."""
    batch = receipt.batch
    cheques = list(batch.receipts.order_by("pk")) if batch else []
    paid = defaultdict(list)
    shares = Allocation.objects.filter(receipt__in=cheques, amount__gt=0).select_related("invoice")
    for share in shares.exclude(kind=AllocationKind.CREDIT).order_by("pk"):
        paid[share.receipt_id].append((share.invoice, Money(share.amount, receipt.currency)))
    context = {
        "title": "A batch of cheques",
        "batch": batch,
        "is_banked": batch and (batch.deposit_id or all(cheque.bank_line for cheque in cheques)),
        "cheques": [
            {
                "receipt": cheque,
                "state": state_of(cheque),
                "paid": paid[cheque.pk],
                "unclaimed": cheque.is_unclaimed and Money(cheque.spare, cheque.currency),
            }
            for cheque in cheques
        ],
    }
    return show(request, "desk/cheque_batch", context | merchant_context())


class DepositForm(ActionForm[Receipt]):
    batches = forms.TypedMultipleChoiceField(coerce=int, widget=forms.CheckboxSelectMultiple)

    def prepare(self) -> None:
        near = cheque_deposits.batches_near(self.target)
        self.set_choices("batches", [(str(batch.pk), str(batch)) for batch in near])


@action(
    Receipt,
    "Mark as their deposit",
    form=DepositForm,
    explanation="For the bank's line for cheques that you entered. It then adds nothing.",
)
def link(receipt: Receipt, data: Data, by: By) -> Done:
    cheque_deposits.link_deposit(receipt_id=receipt.pk, batch_ids=data["batches"], **by)
    return Done("It is marked as the deposit of those cheques.")


@action(
    Receipt,
    "Mark as other money",
    form=ReasonForm,
    explanation="It joins the unclaimed queue, and the batch waits for its own deposit again.",
)
def unlink(receipt: Receipt, data: Data, by: By) -> Done:
    cheque_deposits.unlink_deposit(receipt_id=receipt.pk, reason=data["reason"], **by)
    return Done("The money is unclaimed.")


PAGES: list[Page] = [
    ("receipts/cheques/<int:pk>/", enter, "merchant-cheques"),
    ("receipts/<int:pk>/batch/", batch_page, "receipt-batch"),
    ("receipts/<int:pk>/deposit/", link, "receipt-deposit"),
    ("receipts/<int:pk>/no-deposit/", unlink, "receipt-no-deposit"),
]
