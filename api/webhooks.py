"""Providers' webhooks: verified, stored, answered, and only then acted on."""

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts import clock
from outreach.replies.resend_events import store_event
from outreach.tasks import sweep_replies


@csrf_exempt
@require_POST
def resend_webhook(request: HttpRequest) -> HttpResponse:
    if not settings.RESEND_WEBHOOK_SECRET:
        raise Http404
    from outreach.mail.resend import verified_event  # the SDK is slow to import

    try:
        event = verified_event(request.body, request.headers, secret=settings.RESEND_WEBHOOK_SECRET)
    except ValueError:
        return HttpResponse("The signature is wrong or too old.\n", "text/plain", status=401)
    store_event(event_id=request.headers["svix-id"], event=event, now=clock.now())
    transaction.on_commit(sweep_replies.delay, robust=True)
    return HttpResponse(status=204)
