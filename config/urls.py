from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from api.webhooks import resend_webhook


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("", include("portal.urls")),
    path("healthz", healthz),
    path("", include("backoffice.urls")),
    path("hooks/resend", resend_webhook),
    path("", include("api.stripe_hooks")),
    path("", include("api.billing_hooks")),
    path("", include("api.slack_hooks")),
    path("", include("api.twilio_hooks")),
    path("api/v1/", include("api.urls")),
    path("p/", include("checkout.urls")),
]
