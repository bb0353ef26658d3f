"""The admin site. Only members get in, and each request runs in the scope of their merchants."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from unfold.sites import UnfoldAdminSite

from accounts.clock import ClockRefused
from accounts.roles import roles_of
from accounts.sign_in import signed_in_at
from backoffice.navigation import sidebar
from backoffice.visit import current_visit, is_visiting, visiting

View = Callable[..., HttpResponseBase]


class Backoffice(UnfoldAdminSite):
    login_template = "backoffice/sign_in.html"

    def __init__(self) -> None:
        super().__init__(name="admin")
        self._pages: list[URLPattern] = []

    def add_pages(self, pages: Iterable[tuple[str, View, str]]) -> None:
        self._pages += [path(at, self.admin_view(view), name=name) for at, view, name in pages]

    def get_urls(self) -> list[URLPattern]:
        """None of Django's own: no model has a form to add, change or delete it."""
        return [path("login/", self.login, name="login"), *self._pages]

    def has_permission(self, request: HttpRequest) -> bool:
        return is_visiting() or bool(request.user.pk and roles_of(request.user.pk))

    def admin_view(self, view: View, cacheable: bool = False) -> View:
        @wraps(view)
        def in_visit(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            assert request.user.pk
            try:
                with visiting(request.user.pk, signed_in_at=signed_in_at(request)):
                    return self._rendered(view, request, arguments)
            except ClockRefused as refusal:
                return HttpResponse(str(refusal), content_type="text/plain", status=503)

        for_members: View = super().admin_view(in_visit, cacheable)
        return for_members

    def _rendered(self, view: View, request: HttpRequest, arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except Http404:
            text = "It may belong to a merchant that you are not a member of."
            return self._notice(request, "There is no such page", text, status=404)
        except PermissionDenied as denial:
            return self._notice(request, "That is not yours to do", str(denial), status=403)
        # Django would render it later, outside the scope.
        return response.render() if isinstance(response, TemplateResponse) else response

    def _notice(self, request: HttpRequest, title: str, text: str, *, status: int) -> HttpResponse:
        context = self.each_context(request) | {"title": title, "text": text}
        return render(request, "backoffice/notice.html", context, status=status)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context: dict[str, Any] = super().each_context(request)
        return context | {
            "site_url": None,
            "templates": {"navigation": "backoffice/navigation.html"},
            "visit": current_visit() if is_visiting() else None,
        }

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        return sidebar(current_visit(), request.path) if is_visiting() else []


site = Backoffice()
