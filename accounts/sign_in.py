"""Links that sign a person in once, and when a browser last proved who is at it."""

from datetime import datetime

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse

from accounts import clock
from accounts.models import User

_SIGNED_IN_AT = "signed_in_at"


class _SignInTokens(PasswordResetTokenGenerator):
    # The token covers the last login, so using it spends it.
    key_salt = "dunwell.sign-in"


def sign_in_link(user: User) -> str:
    path = reverse("sign-in", args=[user.pk, _SignInTokens().make_token(user)])
    return f"{settings.DUNWELL_BASE_URL}{path}"


def user_for_link(*, user_id: int, token: str) -> User | None:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if _SignInTokens().check_token(user, token) else None


def note_sign_in(request: HttpRequest) -> None:
    """In the session, so that signing in elsewhere does nothing for a stolen one."""
    request.session[_SIGNED_IN_AT] = clock.now().isoformat()


def signed_in_at(request: HttpRequest) -> datetime | None:
    noted = request.session.get(_SIGNED_IN_AT)
    return datetime.fromisoformat(noted) if noted else None
