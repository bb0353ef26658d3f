"""Where customers' money goes, and which ways to pay they are offered."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.logos import MOST_BYTES, set_logo
from accounts.merchants import PAYMENT_DETAILS, change_settings
from accounts.models import Logo, Merchant, Role
from accounts.policies import change_policy, current_policies
from cases.models import Customer
from desk import stripe_account, usdc_wallet
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm, FieldsForm
from desk.links import url
from desk.lists.receipts import METHODS
from desk.pages import about, merchant_context, show
from desk.visit import By


@about(Merchant)
def payments_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    context = {
        "title": "Payments",
        "methods": [METHODS[m] for m in current_policies().general.payment_methods],
        "has_logo": Logo.objects.exists(),
        **stripe_account.context(),
        **usdc_wallet.context(),
    }
    return show(request, "desk/payments", context | merchant_context())


class DetailsForm(FieldsForm):
    names = PAYMENT_DETAILS


@action(
    Merchant,
    "Save the payment details",
    form=DetailsForm,
    explanation="Customers see these at their pay link, and never in a message. Every member is "
    "told of a change.",
    role=Role.OWNER,
    needs_fresh_sign_in=True,
)
def change_details(merchant: Merchant, data: Data, by: By) -> Done:
    change_settings(values=data, **by)
    return Done("The payment details are saved.", url("merchant-payments", merchant.pk))


class MethodsForm(ActionForm[Any]):
    methods = forms.MultipleChoiceField(
        label="Ways to pay",
        choices=list(METHODS.items()),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Each appears once it is set up. USDC is never offered on the lite route.",
    )

    def prepare(self) -> None:
        customer_id = self.target.pk if isinstance(self.target, Customer) else None
        self.initial = {"methods": current_policies().for_customer(customer_id).payment_methods}


@action(Merchant, "Save the ways to pay", form=MethodsForm, role=Role.OWNER)
def choose_methods(merchant: Merchant, data: Data, by: By) -> Done:
    change_policy(values={"payment_methods": tuple(data["methods"])}, **by)
    return Done("The ways to pay are saved.", url("merchant-payments", merchant.pk))


@action(Customer, "Save the ways to pay", form=MethodsForm, role=Role.OWNER)
def choose_customers_methods(customer: Customer, data: Data, by: By) -> Done:
    is_usual = set(data["methods"]) == set(current_policies().general.payment_methods)
    methods = None if is_usual else tuple(data["methods"])
    change_policy(values={"payment_methods": methods}, customer_id=customer.pk, **by)
    return Done(f"The ways that {customer} can pay are saved.")


class LogoForm(ActionForm[Merchant]):
    image = forms.FileField(required=False, help_text="PNG, JPEG, WebP or GIF, up to 5 MB.")
    remove = forms.BooleanField(required=False, label="Show no logo")

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            self.add_error("image", "Choose a file.")


@action(Merchant, "Save the logo", form=LogoForm, role=Role.OWNER)
def change_logo(merchant: Merchant, data: Data, by: By) -> Done:
    set_logo(image=None if data["remove"] else data["image"].read(MOST_BYTES + 1), **by)
    return Done("The logo is saved.", url("merchant-payments", merchant.pk))


PAGES: list[Page] = [
    ("merchants/<int:pk>/payments/", payments_page, "merchant-payments"),
    ("merchants/<int:pk>/payment-details/", change_details, "merchant-payment-details"),
    ("merchants/<int:pk>/methods/", choose_methods, "merchant-methods"),
    ("merchants/<int:pk>/logo/", change_logo, "merchant-logo"),
    ("customers/<int:pk>/methods/", choose_customers_methods, "customer-methods"),
]
