"""The page that an invitation's link opens."""

from typing import Any

from allauth.account.utils import perform_login
from django import forms
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import clock, invitations
from accounts.models import Invitation, User
from compliance.refusal import Refusal
from ledger.tenancy import merchant_scope
from portal.account.forms import PASSWORD_RULE


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="Choose a password",
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_RULE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@never_cache
@sensitive_post_parameters()
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.invitation_for(token, now=clock.now())
    if invitation is None:
        return render(request, "account/spent_invitation.html", status=410)
    form_class = forms.Form if request.user.is_authenticated else PasswordForm
    form = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _join(request, invitation, form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    # The owner may hold a link that was not mailed, so it does not show who has an account.
    must_sign_in = invitation.proves_address and not invitations.may_choose_password(invitation)
    context = {"invitation": invitation, "form": form, "must_sign_in": must_sign_in}
    return render(request, "account/invitation.html", context)


def _join(request: HttpRequest, invitation: Invitation, data: dict[str, Any]) -> HttpResponse:
    home = reverse("portal:index", args=[invitation.merchant.slug])
    with merchant_scope(invitation.merchant_id):
        if isinstance(request.user, User):
            invitations.accept(invitation_id=invitation.pk, user=request.user, now=clock.now())
            messages.success(request, f"You have joined {invitation.merchant}.")
            return redirect(home)
        user = invitations.accept_with_password(
            invitation_id=invitation.pk,
            password_hash=make_password(data["password"]),
            now=clock.now(),
        )
    messages.success(request, f"You have joined {invitation.merchant}.")
    signed_in: HttpResponse = perform_login(request, user, redirect_url=home)
    return signed_in
