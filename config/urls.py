from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView

from api.webhooks import resend_webhook


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("healthz", healthz),
    path("", include("backoffice.urls")),
    path("hooks/resend", resend_webhook),
    path("", include("api.stripe_hooks")),
    path("", include("api.billing_hooks")),
    path("p/", include("checkout.urls")),
]
