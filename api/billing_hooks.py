"""Stripe's webhooks about Dunwell's own subscriptions."""

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts import clock
from payments.billing.events import store_event
from payments.billing.tasks import sync_merchant
from payments.stripe.client import BadEvent, verified_event


@csrf_exempt
@require_POST
def billing_webhook(request: HttpRequest) -> HttpResponse:
    secret = settings.STRIPE_BILLING_WEBHOOK_SECRET
    if not (settings.DUNWELL_BILLING and secret):
        raise Http404
    try:
        event = verified_event(request.body, request.headers.get("Stripe-Signature", ""), secret)
    except BadEvent:
        return HttpResponse("The signature is wrong or too old.\n", "text/plain", status=401)
    if merchant_id := store_event(event, now=clock.now()):
        transaction.on_commit(lambda: sync_merchant.delay(merchant_id=merchant_id), robust=True)
    return HttpResponse(status=204)


urlpatterns = [path("hooks/billing", billing_webhook)]
