"""The merchant's USDC wallet, on the Payments page."""

from typing import Any

from django import forms

from accounts.models import Merchant, Role
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.links import url
from desk.visit import By, current_visit
from payments.usdc.models import Wallet
from payments.usdc.networks import NETWORKS
from payments.usdc.overview import given_addresses, wallet_states
from payments.usdc.wallets import confirm_wallet, obstacle_to, propose_wallet, stop_taking_usdc


def context() -> dict[str, object]:
    states = wallet_states(current_visit().now)
    return {
        "usdc_wallets": states,
        "usdc_addresses": given_addresses() if states else [],
        "usdc_networks": [
            network.name for network in NETWORKS.values() if not obstacle_to(network)
        ],
    }


class NeverEchoed(forms.TextInput):
    """Someone may paste a private key here, so it is not sent back, nor kept by the browser."""

    def __init__(self) -> None:
        super().__init__({"autocomplete": "off", "spellcheck": "false", "autocapitalize": "off"})

    def format_value(self, value: Any) -> None:
        return None


class WalletForm(ActionForm[Merchant]):
    heading = "Take USDC"
    chain = forms.ChoiceField(
        label="Network", choices=[(key, network.name) for key, network in NETWORKS.items()]
    )
    key = forms.CharField(
        label="The account's xpub, or one fixed address",
        max_length=1000,
        widget=NeverEchoed,
        help_text="An xpub gives each customer an address of their own, so that no payment is in "
        "doubt. Use an account that does nothing else. Never enter a private key or a seed phrase.",
    )


@action(
    Merchant,
    "Check the wallet",
    form=WalletForm,
    explanation="Money goes straight to your wallet, and Dunwell only watches it. Customers see "
    "nothing until you confirm it on the next page.",
    role=Role.OWNER,
    needs_fresh_sign_in=True,
)
def propose(merchant: Merchant, data: Data, by: By) -> Done:
    propose_wallet(chain=data["chain"], key=data["key"], **by)
    return Done("Now confirm that it is yours.", url("merchant-wallet-confirm", merchant.pk))


class ConfirmForm(ActionForm[Merchant]):
    heading = "Is this your wallet?"
    first_address = forms.CharField(
        label="The first address, as your wallet shows it",
        max_length=1000,
        widget=NeverEchoed,
        help_text="Copy it from your wallet, not from this page.",
    )

    def prepare(self) -> None:
        if wallet := Wallet.objects.filter(is_proposed=True).first():
            start, end = wallet.first_address[:10], wallet.first_address[-8:]
            self.figure = f"Dunwell expects {start}…{end}, on {wallet.network.name}."


@action(
    Merchant,
    "Confirm the wallet",
    form=ConfirmForm,
    explanation="A transfer to a wrong address cannot be undone. Every member is told of this "
    "change, and the addresses of an earlier wallet stay watched.",
    role=Role.OWNER,
    needs_fresh_sign_in=True,
)
def confirm(merchant: Merchant, data: Data, by: By) -> Done:
    wallet = confirm_wallet(first_address=data["first_address"], **by)
    message = f"Customers can now pay in USDC on {wallet.network.name}."
    return Done(message, url("merchant-payments", merchant.pk))


@action(
    Merchant,
    "Stop offering USDC",
    form=ActionForm,
    explanation="Addresses that customers already have stay watched. Every member is told.",
    role=Role.OWNER,
    needs_fresh_sign_in=True,
    is_grave=True,
)
def stop(merchant: Merchant, data: Data, by: By) -> Done:
    stop_taking_usdc(**by)
    return Done("USDC is no longer offered.", url("merchant-payments", merchant.pk))


PAGES: list[Page] = [
    ("merchants/<int:pk>/wallet/", propose, "merchant-wallet"),
    ("merchants/<int:pk>/wallet/confirm/", confirm, "merchant-wallet-confirm"),
    ("merchants/<int:pk>/wallet/stop/", stop, "merchant-wallet-stop"),
]
