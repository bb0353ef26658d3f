"""The admin site. Only members get in, and each request runs in the scope of their merchants."""

from collections.abc import Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.views.generic import RedirectView
from unfold.sites import UnfoldAdminSite

from accounts.clock import ClockRefused
from accounts.roles import roles_of
from backoffice.navigation import sidebar
from desk.actions import way_back
from desk.door import Door, Page, View
from desk.pages import or_a_notice
from desk.visit import current_visit, is_visiting, visiting


def _to_the_one_way_in(request: HttpRequest) -> HttpResponse:
    """The admin has no form of its own, which would pass by the second factor."""
    if request.user.is_authenticated:
        return redirect("front-door")
    return redirect_to_login(way_back(request) or reverse("admin:index"))


class Backoffice(UnfoldAdminSite):
    def __init__(self) -> None:
        super().__init__(name="admin")
        self._pages: list[URLPattern] = []

    def add_pages(self, pages: Iterable[Page]) -> None:
        self._pages += [path(at, self.admin_view(view), name=name) for at, view, name in pages]

    def get_urls(self) -> list[URLPattern]:
        """None of Django's own: no model has a form to add, change or delete it."""
        return [
            path("login/", _to_the_one_way_in, name="login"),
            path("logout/", RedirectView.as_view(pattern_name="account_logout"), name="logout"),
            *self._pages,
        ]

    def has_permission(self, request: HttpRequest) -> bool:
        return is_visiting() or bool(request.user.pk and roles_of(request.user.pk))

    def admin_view(self, view: View, cacheable: bool = False) -> View:
        @wraps(view)
        def in_visit(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                with visiting(request, DOOR):
                    return or_a_notice(view, request, **arguments)
            except ClockRefused as refusal:
                return HttpResponse(str(refusal), content_type="text/plain", status=503)

        for_members: View = super().admin_view(in_visit, cacheable)
        return for_members

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context: dict[str, Any] = super().each_context(request)
        return context | {
            "frame": "backoffice/page.html",
            "site_url": None,
            "templates": {"navigation": "backoffice/navigation.html"},
            "visit": current_visit() if is_visiting() else None,
        }

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        return sidebar(current_visit(), request.path) if is_visiting() else []


site = Backoffice()
DOOR = Door(lambda page, ids: reverse(f"admin:{page}", args=ids), site.each_context)
