"""The Stripe panel of the Payments page, and refunding through Stripe."""

from django import forms
from django.conf import settings

from accounts.models import Merchant, Role
from compliance.money import Money
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.links import url
from desk.visit import By
from payments.models import Receipt
from payments.stripe import connecting
from payments.stripe.accounts import current_account, obstacle_to_charging
from payments.stripe.refunds import refund_spare
from payments.stripe.watching import check_now


def context() -> dict[str, object]:
    account = current_account()
    return {
        "stripe_account": account,
        "stripe_obstacle": account and obstacle_to_charging(account),
        "stripe_is_platform": connecting.is_platform(),
    }


def _secret_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        max_length=300,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="It is stored encrypted, and never shown again.",
    )


class KeyForm(ActionForm[Merchant]):
    key = _secret_field("Secret key")


class WebhookForm(ActionForm[Merchant]):
    secret = _secret_field("Signing secret")


class RefundForm(ActionForm[Receipt]):
    def prepare(self) -> None:
        self.figure = str(Money(self.target.spare, self.target.currency))


def _payments_page(merchant: Merchant) -> str:
    return url("merchant-payments", merchant.pk)


@action(Merchant, role=Role.OWNER, needs_fresh_sign_in=True)
def onboard(merchant: Merchant, data: Data, by: By) -> Done:
    link = connecting.start_onboarding(
        back_to=f"{settings.DUNWELL_BASE_URL}{_payments_page(merchant)}", **by
    )
    return Done("Cards are offered once Stripe has approved the account.", link)


@action(
    Merchant,
    "Save the key",
    form=KeyForm,
    explanation="Customers' card and debit payments go to the Stripe account that this key "
    "belongs to. Every member is told.",
    role=Role.OWNER,
    needs_fresh_sign_in=True,
)
def save_key(merchant: Merchant, data: Data, by: By) -> Done:
    connecting.use_own_key(key=data["key"], **by)
    return Done("The key is saved.", _payments_page(merchant))


@action(
    Merchant,
    "Save the secret",
    form=WebhookForm,
    explanation="In Stripe's dashboard, add the webhook address from the Payments page, and paste "
    "its signing secret here. Without one, Dunwell asks Stripe every minute instead.",
    role=Role.OWNER,
)
def save_webhook_secret(merchant: Merchant, data: Data, by: By) -> Done:
    connecting.set_webhook_secret(secret=data["secret"], **by)
    return Done("The signing secret is saved.", _payments_page(merchant))


@action(Merchant)
def check(merchant: Merchant, data: Data, by: By) -> Done:
    check_now(**by)
    return Done("Stripe has been checked.", _payments_page(merchant))


@action(
    Merchant,
    "Disconnect Stripe",
    form=ActionForm,
    explanation="Cards and debits are no longer offered, and plans are no longer charged "
    "automatically. Your own key is forgotten, so Dunwell would not see later refunds or "
    "chargebacks on it.",
    role=Role.OWNER,
    is_grave=True,
    needs_fresh_sign_in=True,
)
def disconnect(merchant: Merchant, data: Data, by: By) -> Done:
    connecting.disconnect(**by)
    return Done("Stripe is disconnected.", _payments_page(merchant))


@action(
    Receipt,
    "Refund through Stripe",
    form=RefundForm,
    explanation="What pays no invoice goes back to the card or bank account that it came from. "
    "This cannot be undone.",
    role=Role.OWNER,
    is_grave=True,
)
def refund(receipt: Receipt, data: Data, by: By) -> Done:
    return Done(f"Stripe is refunding {refund_spare(receipt_id=receipt.pk, **by)}.")


PAGES: list[Page] = [
    ("merchants/<int:pk>/stripe/onboard/", onboard, "merchant-stripe-onboard"),
    ("merchants/<int:pk>/stripe/key/", save_key, "merchant-stripe-key"),
    ("merchants/<int:pk>/stripe/webhook/", save_webhook_secret, "merchant-stripe-webhook"),
    ("merchants/<int:pk>/stripe/check/", check, "merchant-stripe-check"),
    ("merchants/<int:pk>/stripe/disconnect/", disconnect, "merchant-stripe-disconnect"),
    ("receipts/<int:pk>/stripe-refund/", refund, "receipt-stripe-refund"),
]
