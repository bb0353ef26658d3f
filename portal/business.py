"""The merchant's own details, its agents, and the switch that stops everything."""

from django.http import HttpRequest, HttpResponse

from accounts.models import Merchant
from accounts.policies import current_policies
from desk.agent_settings import agents_context
from desk.door import Page
from desk.pages import about, show


@about(Merchant)
def business_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    context = {"title": "Settings", **agents_context(merchant, current_policies().general)}
    return show(request, "portal/business", context)


PAGES: list[Page] = [("merchants/<int:pk>/", business_page, "merchant")]
