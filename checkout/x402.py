"""The pay link, as a customer's software agent sees it: x402, version 2."""

import json
import re
from base64 import b64encode
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from accounts import clock
from cases.snapshot import Snapshot
from checkout.methods import offered_methods
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from payments.payable import Payable, payable
from payments.stripe.checkouts import make_way
from payments.usdc.authorizations import (
    BadAuthorization,
    announce,
    note_transaction,
    transfer_under,
)
from payments.usdc.instructions import address_for
from payments.usdc.models import Address, Transfer
from payments.usdc.networks import UNITS_PER_CENT
from payments.usdc.transfers import drop

_SIGNATURE = "PAYMENT-SIGNATURE"
_SECONDS_A_SIGNATURE_LASTS = 300
# x402's clients add nothing to their first request: it is their HTTP library's own, with `*/*`.
_HTTP_LIBRARY = re.compile(
    r"python-(requests|httpx)|python/|node|undici|axios|bun/|deno/|go-http-client|curl/|.*x402",
    re.IGNORECASE,
)


def is_x402(request: HttpRequest) -> bool:
    """Browsers, link previews and mail scanners get the page."""
    if _SIGNATURE in request.headers:
        return True
    accept = request.headers.get("Accept", "").lower()
    if request.method == "HEAD" or "text/html" in accept or "HX-Request" in request.headers:
        return False
    agent = request.headers.get("User-Agent", "")
    return "application/json" in accept or bool(_HTTP_LIBRARY.match(agent))


def x402_response(request: HttpRequest, snapshot: Snapshot) -> HttpResponse | None:
    """None where USDC is not offered, unless a payment came: a page's 200 would read as success."""
    if _SIGNATURE not in request.headers and not _is_offered(snapshot):
        return None
    try:
        if _SIGNATURE not in request.headers:
            return _ask(snapshot, f"Pay with a {_SIGNATURE} header.")
        try:
            return _take(request.headers[_SIGNATURE], snapshot)
        except BadAuthorization as refusal:
            return _ask(snapshot, str(refusal))
    except Refusal as refusal:
        return JsonResponse({"error": str(refusal)}, status=409)


def _is_offered(snapshot: Snapshot) -> bool:
    return bool(settings.X402_FACILITATOR_URL) and Method.USDC in offered_methods(snapshot)


def _offer(snapshot: Snapshot) -> tuple[Payable, Address]:
    paying = payable(snapshot)
    if not _is_offered(snapshot):
        raise Refusal("This cannot be paid through x402.")
    return paying, address_for(paying, now=snapshot.now)


def _terms(paying: Payable, address: Address) -> dict[str, Any]:
    network = address.wallet.network
    return {
        "scheme": "exact",
        "network": network.caip2,
        "asset": network.token,
        "amount": str(paying.amount.minor * UNITS_PER_CENT),
        "payTo": address.address,
        "maxTimeoutSeconds": _SECONDS_A_SIGNATURE_LASTS,
        "extra": {"name": network.signing_name, "version": "2"},
    }


def _ask(snapshot: Snapshot, error: str) -> HttpResponse:
    paying, address = _offer(snapshot)
    # Some proxies refuse long headers.
    numbers = [i.number for i in snapshot.debts if i.pk in paying.invoice_ids and i.number]
    listed = ", ".join(numbers[:10]) + (" and more" if len(numbers) > 10 else "")
    required = {
        "x402Version": 2,
        "error": error,
        "resource": {
            "url": snapshot.case.pay_link,
            "description": f"{paying.amount} owed to {snapshot.merchant}. {listed}".strip(),
            "mimeType": "application/json",
        },
        "accepts": [_terms(paying, address)],
    }
    return JsonResponse(required, status=402, headers={"PAYMENT-REQUIRED": _encoded(required)})


def _take(header: str, snapshot: Snapshot) -> HttpResponse:
    from payments.usdc.facilitator import FacilitatorDown, Outcome, read_payment  # slow to import

    payment = read_payment(header)
    if earlier := transfer_under(payment.authorization):
        if earlier.customer_id != snapshot.customer.pk:
            raise BadAuthorization("This authorization has been used.")
        return _receipt(earlier, is_settled=earlier.block is not None)
    paying, address = _offer(snapshot)
    terms = _terms(paying, address)
    payment.check_against(terms, now=snapshot.now)
    try:
        payment.verify(terms)
    except FacilitatorDown:
        error = {"error": "The payment could not be checked, and nothing was taken. Try again."}
        return JsonResponse(error, status=503, headers={"Retry-After": "30"})
    make_way(paying.case, now=snapshot.now)
    transfer = announce(payment.authorization, paying=paying, address=address, now=clock.now())
    settlement = payment.settle(terms)
    if settlement.outcome is Outcome.REFUSED:
        reason = f"The x402 facilitator did not settle it ({settlement.reason})."
        drop(transfer, reason=reason, now=clock.now())
    else:
        note_transaction(transfer, settlement.transaction)
    transfer.refresh_from_db()
    is_on_chain = transfer.block is not None
    if settlement.outcome is Outcome.REFUSED and not is_on_chain:
        raise BadAuthorization(settlement.reason)
    return _receipt(transfer, is_settled=is_on_chain or settlement.outcome is Outcome.SETTLED)


def _receipt(transfer: Transfer, *, is_settled: bool) -> HttpResponse:
    """An unknown outcome is never a 402, which would invite the agent to pay a second time."""
    result = {
        "success": is_settled,
        "transaction": transfer.transaction,
        "network": transfer.address.wallet.network.caip2,
        "payer": transfer.sender,
    } | ({} if is_settled else {"errorReason": "settlement_pending"})
    headers = {"PAYMENT-RESPONSE": _encoded(result)}
    return JsonResponse(result, status=200 if is_settled else 202, headers=headers)


def _encoded(message: dict[str, Any]) -> str:
    return b64encode(json.dumps(message).encode()).decode()
