"""The customer's forms. Labels and errors come from their language's phrases."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from checkout.visit import Visit
from compliance.money import BadAmount, Money, exponent
from outreach.facts import line_of
from outreach.rendering import table_row


class LinkForm(forms.Form):
    section = ""

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit.request.POST if visit.request.method == "POST" else None)
        self.visit, self.snapshot = visit, visit.snapshot
        self.prepare()
        for name, field in self.fields.items():
            if (key := f"{self.section}.{name}") in visit.book.phrases:
                field.label = visit.say(key)
        if amount := self.fields.get("amount"):
            amount.widget.attrs["step"] = Decimal(1).scaleb(-exponent(self.snapshot.case.currency))

    def prepare(self) -> None:
        """Fits the fields to the case."""

    def offer_invoices(self, *, required: bool) -> None:
        currency, book = self.snapshot.case.currency, self.visit.book
        items = self.snapshot.payable_items
        rows = {i.pk: table_row(line_of(i), currency=currency, book=book) for i in items}
        self.fields["invoices"] = forms.TypedMultipleChoiceField(
            coerce=int,
            required=required,
            choices=[(pk, f"{row.label}: {row.amount}") for pk, row in rows.items()],
            widget=forms.CheckboxSelectMultiple,
            initial=list(rows) if len(rows) == 1 else [],
        )
        self.order_fields(["invoices"])

    def limit_day(self, name: str, *, first: timedelta, last: timedelta) -> None:
        earliest, latest = self.snapshot.today + first, self.snapshot.today + last
        field = self.fields[name]
        field.widget.attrs |= {"min": earliest.isoformat(), "max": latest.isoformat()}
        field.validators = [MinValueValidator(earliest), MaxValueValidator(latest)]

    def clean_amount(self) -> Money | None:
        amount = self.cleaned_data["amount"]
        try:
            money = None if amount is None else Money.exact(amount, self.snapshot.case.currency)
        except BadAmount as fault:
            raise forms.ValidationError(str(fault)) from None
        if money is not None and money.minor <= 0:
            raise forms.ValidationError("It must be more than nothing.")
        return money

    @property
    def rows(self) -> list[tuple[forms.BoundField, str]]:
        """Each field, with what is wrong with it."""
        return [(field, self._fault_of(field)) for field in self]

    def _fault_of(self, field: forms.BoundField) -> str:
        if not field.errors:
            return ""
        if field.errors.as_data()[0].code == "required":
            return self.visit.say("fault.required")
        return self.visit.say(f"fault.{_FAULTS.get(type(field.field), 'check')}")


_FAULTS: dict[type[forms.Field], str] = {
    forms.DateField: "date",
    forms.DecimalField: "amount",
    forms.EmailField: "email",
}


def _day(**options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(input_formats=["%Y-%m-%d"], widget=widget, **options)


def _note(*, required: bool) -> forms.CharField:
    return forms.CharField(required=required, max_length=4000, widget=forms.Textarea({"rows": 4}))


class PayForm(LinkForm):
    method = forms.CharField()
    amount = forms.DecimalField(required=False)

    def prepare(self) -> None:
        self.offer_invoices(required=False)


class PromiseForm(LinkForm):
    section = "promise"
    day = _day()
    amount = forms.DecimalField(required=False)

    def prepare(self) -> None:
        self.limit_day("day", first=timedelta(0), last=timedelta(days=365))

    def clean_amount(self) -> Money | None:
        amount = super().clean_amount()
        if amount and amount > self.snapshot.outstanding:
            raise forms.ValidationError("It is more than is owed.")
        return amount


class DisputeForm(LinkForm):
    section = "dispute"
    note = _note(required=True)

    def prepare(self) -> None:
        self.offer_invoices(required=False)


class AlreadyPaidForm(LinkForm):
    section = "already_paid"
    day = _day(required=False)
    amount = forms.DecimalField(required=False)
    note = _note(required=False)

    def prepare(self) -> None:
        self.offer_invoices(required=False)
        self.limit_day("day", first=timedelta(days=-3650), last=timedelta(days=1))


class ContactForm(LinkForm):
    section = "contact"
    name = forms.CharField(required=False, max_length=200)
    email = forms.EmailField(max_length=254)
    own_email = forms.EmailField(required=False, max_length=254)
    note = _note(required=False)


class MandateForm(LinkForm):
    section = "autopay"
    signer = forms.CharField(max_length=200)
