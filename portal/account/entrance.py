"""allauth's pages that depend on how this server is set up."""

from typing import Any

from allauth.account import views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from outreach.mail.choice import mail_is_set_up
from portal.account.sign_up import why_closed


class SignIn(views.LoginView):
    def get_context_data(self, **more: Any) -> Any:
        return super().get_context_data(**more) | {"may_sign_up": not why_closed()}


class SignUp(views.SignupView):
    def get_context_data(self, **more: Any) -> Any:
        return super().get_context_data(**more) | {"has_mail": mail_is_set_up()}

    def closed(self) -> HttpResponse:
        return render(self.request, "account/signup_closed.html", {"why": why_closed()}, status=403)


def reset_password(request: HttpRequest) -> Any:
    if mail_is_set_up():
        return views.password_reset(request)
    return render(request, "account/new_link.html", {"title": "Forgotten your password?"})


def new_link(request: HttpRequest) -> HttpResponse:
    """Signing in again, for someone with no password, no second factor and no mail."""
    return render(request, "account/new_link.html", {"title": "Sign in again"})
