"""Giving unclaimed money to one case's invoices."""

from django import forms
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.forms import BoundField
from django.http import Http404

from cases.models import Case, Invoice
from compliance.money import Money
from desk.actions import Data, Done, action
from desk.forms import ActionForm, amount_field
from desk.visit import By
from payments.models import Receipt
from payments.receipts import BadReceipt, assign_receipt

_MOST_INVOICES = 100
_PREFIX = "invoice_"


class AssignForm(ActionForm[Receipt]):
    page = "desk/receipt_assign"

    # As it was when the form was drawn, so that submitting twice does not assign twice.
    unallocated = forms.IntegerField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        receipt, wanted = self.target, self.query.get("case", "")
        case = Case.objects.filter(pk=int(wanted)).first() if wanted.isdecimal() else None
        if case is None:
            raise Http404
        self.case, self.rest = case, Money(receipt.spare, receipt.currency)
        self.search = self.query.get("q", "").replace("\0", "").strip()
        self.invoices = self._posted() if self.is_bound else self._offered()
        self.initial = {"unallocated": receipt.spare}
        left = receipt.spare
        for invoice in self.invoices:
            name, share = f"{_PREFIX}{invoice.pk}", max(min(left, invoice.outstanding), 0)
            self.fields[name] = amount_field(required=False)
            self.fields[name].widget.attrs["aria-label"] = f"Amount for {invoice}"
            self.initial[name] = case.money(share).plain if share else None
            left -= share

    def _offered(self) -> list[Invoice]:
        """Those searched for, then one that the money pays exactly, then the oldest."""
        likely = [Q(number__icontains=self.search), Q(outstanding=self.target.spare)]
        order = [ExpressionWrapper(test, BooleanField()).desc() for test in likely]
        debts = Invoice.objects.filter(case=self.case, outstanding__gt=0)
        return list(debts.order_by(*order, F("due").asc(nulls_last=True), "pk")[:_MOST_INVOICES])

    def _posted(self) -> list[Invoice]:
        """Even one that was paid meanwhile: its amount must be refused, not dropped."""
        names = (name.removeprefix(_PREFIX) for name in self.data if name.startswith(_PREFIX))
        ids = [int(name) for name in names if name.isdecimal()]
        found = Invoice.objects.filter(case=self.case).in_bulk(ids)
        return [found[pk] for pk in ids if pk in found]

    @property
    def is_cut_short(self) -> bool:
        return len(self.invoices) == _MOST_INVOICES

    def rows(self) -> list[tuple[Invoice, Money, BoundField]]:
        return [
            (invoice, self.case.money(invoice.outstanding), self[f"{_PREFIX}{invoice.pk}"])
            for invoice in self.invoices
        ]


@action(Receipt, "Assign the money", form=AssignForm)
def assign(receipt: Receipt, data: Data, by: By) -> Done:
    if data["unallocated"] != receipt.spare:
        raise BadReceipt("This receipt has changed since you opened the form. Open it again.")
    amounts = {
        int(name.removeprefix(_PREFIX)): Money.exact(value, receipt.currency).minor
        for name, value in data.items()
        if name.startswith(_PREFIX) and value
    }
    assigned = assign_receipt(receipt_id=receipt.pk, amounts=amounts, **by)
    total = Money(sum(amounts.values()), receipt.currency)
    return Done(f"{total} is assigned to {assigned.customer}.")
