"""The steps that go through many customers at once."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.utils.http import urlencode

from accounts.models import Merchant, Role
from accounts.policies import change_exceptions
from accounts.validation import BadValue, email_address
from cases.customers import change_customer, set_contact
from cases.models import Case, Customer
from compliance.vocabulary import CustomerKind
from desk.actions import Data, Done, action
from desk.links import url
from desk.visit import By
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from portal.setup_forms import StepForm
from portal.setup_steps import CUSTOMERS_REVIEWED, never_chased, place_of, to_be_addressed

_PER_PAGE = 25
_KINDS = [(kind.value, kind.replace("_", " ").capitalize()) for kind in CustomerKind]


class CustomersForm(StepForm):
    """One page of customers. A post is about those that were shown, whatever has changed since."""

    def everyone(self) -> QuerySet[Customer]:
        raise NotImplementedError

    def fields_for(self, customer: Customer) -> dict[str, forms.Field]:
        raise NotImplementedError

    def prepare(self) -> None:
        self.search = self.query.get("q", "").replace("\0", "").strip()
        matches = Q(name__icontains=self.search) | Q(external_id__iexact=self.search)
        found = self.everyone().filter(matches if self.search else Q()).order_by("name", "pk")
        self.paged = Paginator(found, _PER_PAGE).get_page(self.query.get("page"))
        if self.is_bound:
            posted = str(self.data.get("shown", "")).split()[:_PER_PAGE]
            shown = [int(pk) for pk in posted if pk.isdecimal() and len(pk) < 19]
        else:
            shown = [customer.pk for customer in self.paged]
        owing = Prefetch("cases", Case.objects.filter(outstanding__gt=0).order_by("currency"))
        customers = Customer.objects.filter(pk__in=shown).order_by("name", "pk")
        self.customers = list(customers.prefetch_related(owing))
        self._names: dict[int, list[str]] = {}
        for customer in self.customers:
            fields = self.fields_for(customer)
            self._names[customer.pk] = list(fields)
            self.fields |= {f"{name}-{customer.pk}": field for name, field in fields.items()}

    def rows(self) -> list[dict[str, Any]]:
        return [
            {name: self[f"{name}-{customer.pk}"] for name in self._names[customer.pk]}
            | {
                "customer": customer,
                "owes": [case.money(case.outstanding) for case in customer.cases.all()],
            }
            for customer in self.customers
        ]

    def clean(self) -> dict[str, Any]:
        here = urlencode({"q": self.search, "page": str(self.paged.number)})
        return self.cleaned_data | {
            "customers": self.customers,
            "here": f"{url(self.step)}?{here}",
            "stays": "stay" in self.data,
        }


class AddressField(forms.CharField):
    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        try:
            return email_address(typed) if typed else ""
        except BadValue as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class AddressesForm(CustomersForm):
    page, step = "portal/setup_addresses", "setup-addresses"

    def everyone(self) -> QuerySet[Customer]:
        return to_be_addressed()

    def fields_for(self, customer: Customer) -> dict[str, forms.Field]:
        box = forms.EmailInput(
            {"aria-label": f"Email for {customer}", "autocomplete": "off", "placeholder": "Email"}
        )
        return {"email": AddressField(required=False, max_length=254, widget=box)}


@action(Merchant, "Set-up", form=AddressesForm)
def addresses(merchant: Merchant, data: Data, by: By) -> Done:
    typed = {c.pk: data[f"email-{c.pk}"] for c in data["customers"] if data[f"email-{c.pk}"]}
    with merchant_lock():
        for customer_id, email in typed.items():
            set_contact(customer_id=customer_id, email=email, **by)
    stays = data["stays"] and to_be_addressed().exists()
    message = f"Saved {len(typed)} address{'' if len(typed) == 1 else 'es'}."
    return Done(message, data["here"] if stays else place_of("setup-addresses").onward)


class LeavingOutForm(CustomersForm):
    page, step = "portal/setup_customers", "setup-customers"

    def prepare(self) -> None:
        self.left_out = set(never_chased())
        super().prepare()

    def everyone(self) -> QuerySet[Customer]:
        return Customer.objects.all()

    def fields_for(self, customer: Customer) -> dict[str, forms.Field]:
        return {
            "never": forms.BooleanField(
                required=False,
                initial=customer.pk in self.left_out,
                widget=forms.CheckboxInput({"aria-label": f"Never chase {customer}"}),
            ),
            "kind": forms.ChoiceField(
                required=False,
                choices=_KINDS,
                initial=customer.kind,
                widget=forms.Select({"aria-label": f"What {customer} is"}),
            ),
        }


@action(Merchant, "Set-up", form=LeavingOutForm, role=Role.OWNER)
def leave_out(merchant: Merchant, data: Data, by: By) -> Done:
    with merchant_lock():
        left_out, shown = set(never_chased()), data["customers"]
        ticks = {customer.pk: data[f"never-{customer.pk}"] for customer in shown}
        changes = {
            pk: {"contact": "never" if is_ticked else None}
            for pk, is_ticked in ticks.items()
            if is_ticked != (pk in left_out)
        }
        if changes:
            change_exceptions(values_by_customer=changes, **by)
        for customer in shown:
            if (kind := data[f"kind-{customer.pk}"]) and kind != customer.kind:
                change_customer(customer_id=customer.pk, values={"kind": kind}, **by)
        if shown:
            record(Row(CUSTOMERS_REVIEWED, by["actor"], facts={"shown": len(shown)}), now=by["now"])
    count = len(never_chased())
    message = f"Saved. {count} customer{' is' if count == 1 else 's are'} never chased."
    return Done(message, data["here"] if data["stays"] else place_of("setup-customers").onward)
