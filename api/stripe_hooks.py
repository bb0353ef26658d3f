"""Stripe's webhooks about customers' payments: verified, stored, answered, and then acted on."""

from collections.abc import Callable
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts import clock
from accounts.secrets import decrypt
from ledger.tenancy import merchant_scope
from payments.stripe.client import BadEvent, StripeObject, verified_event
from payments.stripe.events import store_events
from payments.stripe.models import Account
from payments.stripe.tasks import sweep_merchant


@csrf_exempt
@require_POST
def connect_webhook(request: HttpRequest) -> HttpResponse:
    """For every connected account. Only Stripe can set an event's `account`."""
    if not settings.STRIPE_CONNECT_WEBHOOK_SECRET:
        raise Http404
    connected = Account.objects.across_merchants().filter(has_own_key=False)
    return _receive(
        request,
        settings.STRIPE_CONNECT_WEBHOOK_SECRET,
        lambda event: connected.filter(stripe_id=event.get("account") or "").first(),
    )


@csrf_exempt
@require_POST
def own_webhook(request: HttpRequest, token: UUID) -> HttpResponse:
    account = Account.objects.across_merchants().filter(webhook_token=token).first()
    if account is None or not account.encrypted_webhook_secret:
        raise Http404
    return _receive(request, decrypt(account.encrypted_webhook_secret), lambda event: account)


def _receive(
    request: HttpRequest, secret: str, account_of: Callable[[StripeObject], Account | None]
) -> HttpResponse:
    try:
        event = verified_event(request.body, request.headers.get("Stripe-Signature", ""), secret)
    except BadEvent:
        return HttpResponse("The signature is wrong or too old.\n", "text/plain", status=401)
    if account := account_of(event):
        with merchant_scope(account.merchant_id):
            store_events(account, [event], now=clock.now())
        transaction.on_commit(
            lambda: sweep_merchant.delay(merchant_id=account.merchant_id), robust=True
        )
    return HttpResponse(status=204)


urlpatterns = [
    path("hooks/stripe", connect_webhook),
    path("hooks/stripe/<uuid:token>", own_webhook),
]
