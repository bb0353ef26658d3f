"""Signing in by link or password, and choosing a password."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.models import User
from accounts.roles import roles_of
from accounts.sign_in import note_sign_in, user_for_link
from backoffice.site import site
from desk.actions import way_back
from desk.pages import show

_CAME_BY_LINK = "came_by_link"


class MemberSignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That email and password do not match.",
    }

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not roles_of(user.pk):
            raise ValidationError("You are not a member of any merchant. Ask an owner to add you.")
        assert self.request
        note_sign_in(self.request)


@never_cache
@require_GET
def sign_in_by_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    if user := user_for_link(user_id=user_id, token=token):
        login(request, user)
        note_sign_in(request)
        request.session[_CAME_BY_LINK] = True
    elif request.user.pk != user_id:
        context = site.each_context(request) | {"title": "This link has expired"}
        return render(request, "backoffice/spent_link.html", context, status=410)
    return redirect("admin:drafts")


def choose_password(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    # A link is also how a person who forgot their password gets a new one.
    needs_old = user.has_usable_password() and not request.session.get(_CAME_BY_LINK)
    form_class = PasswordChangeForm if needs_old else SetPasswordForm
    form = form_class(user, request.POST if request.method == "POST" else None)
    form.fields["new_password1"].help_text = "At least 12 characters, and not a common one."
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, "Your password is saved.")
        return redirect("admin:index")
    context = {
        "title": "Change your password" if needs_old else "Set a password",
        "target": user.email,
        "explanation": "With a password you can sign in without a link.",
        "form": form,
        "button": "Save the password",
        "back": reverse("admin:index"),
    }
    return show(request, "desk/action", context)


class PasswordForm(forms.Form):
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autofocus": True}))


def sign_in_again(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    form = PasswordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if user.check_password(form.cleaned_data["password"]):
            note_sign_in(request)
            return redirect(way_back(request) or "admin:index")
        form.add_error("password", "That is not your password.")
    by_link = "" if user.has_usable_password() else " You have no password: use a new sign-in link."
    context = {
        "title": "Sign in again",
        "target": user.email,
        "explanation": f"This changes where your customers' money goes.{by_link}",
        "form": form,
        "button": "Go on",
        "back": reverse("admin:index"),
    }
    return show(request, "desk/action", context)
