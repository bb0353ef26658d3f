"""Which ways to pay a customer is offered."""

from cases.snapshot import Snapshot
from compliance.vocabulary import Method, Route
from outreach.dossier import routing_of
from payments.stripe.accounts import methods_for
from payments.usdc.wallets import accepts_usdc


def offered_methods(snapshot: Snapshot) -> list[Method]:
    """Those that the policy allows and the merchant has set up, quickest first."""
    merchant, currency = snapshot.merchant, snapshot.case.currency
    by_stripe = methods_for(currency)
    is_set_up = {
        Method.CARD: Method.CARD in by_stripe,
        Method.ACH: Method.ACH in by_stripe,
        Method.BANK: bool(merchant.bank_details),
        Method.SWIFT: bool(merchant.swift_details),
        Method.CHEQUE: bool(merchant.cheque_address or merchant.postal_address),
        Method.USDC: routing_of(snapshot).route != Route.LITE and accepts_usdc(currency),
    }
    allowed = snapshot.policy.payment_methods
    return [method for method in Method if is_set_up[method] and method in allowed]
