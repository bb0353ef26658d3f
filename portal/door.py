"""The portal's door. Its addresses begin with the merchant, and each request sees only that one."""

from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts.clock import ClockRefused
from accounts.models import Merchant
from accounts.roles import roles_of
from desk.door import Door, Page, View
from desk.pages import or_a_notice
from desk.visit import current_visit, visiting
from portal.frame import frame

_LAST_MERCHANT = "last_merchant"
_about_the_merchant: set[str] = set()


def _address(name: str, ids: tuple[int, ...]) -> str:
    [merchant] = current_visit().merchants.values()
    own_ids = () if name in _about_the_merchant else ids
    return reverse(f"portal:{name}", args=[merchant.slug, *own_ids])


DOOR = Door(_address, frame)


def mount(page: Page) -> URLPattern:
    """The address already names the merchant, so a page about it needs no id."""
    at, view, name = page
    is_about_the_merchant = getattr(view, "model", None) is Merchant and "<int:pk>/" in at
    if is_about_the_merchant:
        _about_the_merchant.add(name)
        at = at.replace("merchants/", "settings/", 1).replace("<int:pk>/", "")
    return path(f"<slug:slug>/{at}", _for_members(view, is_about_the_merchant), name=name)


def _for_members(view: View, is_about_the_merchant: bool) -> View:
    @never_cache
    @login_required
    @wraps(view)
    def in_visit(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        merchant_id = Merchant.objects.filter(slug=slug).values_list("pk", flat=True).first()
        try:
            with visiting(request, DOOR, only=merchant_id or 0) as visit:
                if merchant_id not in visit.merchants:
                    raise Http404
                if request.session.get(_LAST_MERCHANT) != slug:
                    request.session[_LAST_MERCHANT] = slug
                if is_about_the_merchant:
                    arguments["pk"] = merchant_id
                with timezone.override(visit.merchants[merchant_id].zone):
                    return or_a_notice(view, request, **arguments)
        except ClockRefused as refusal:
            return HttpResponse(str(refusal), content_type="text/plain", status=503)

    return in_visit


@login_required
def front_door(request: HttpRequest) -> HttpResponse:
    """To the merchant that the member was last at, or to making their first."""
    assert request.user.pk
    theirs = Merchant.objects.filter(pk__in=roles_of(request.user.pk)).order_by("pk")
    slugs = list(theirs.values_list("slug", flat=True))
    if not slugs:
        return redirect("new-merchant")
    last = request.session.get(_LAST_MERCHANT)
    return redirect("portal:index", last if last in slugs else slugs[0])
