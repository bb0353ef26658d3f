"""Links that sign a person in once, proof of an address, and how fresh a sign-in is."""

from datetime import datetime

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts import clock
from accounts.models import User

_SIGNED_IN_AT = "signed_in_at"
# In the session. A link is how someone with no mail service replaces a forgotten password.
CAME_BY_LINK = "came_by_link"


class _SignInTokens(PasswordResetTokenGenerator):
    # The token covers the last login, so using it spends it.
    key_salt = "dunwell.sign-in"


def sign_in_link(user: User) -> str:
    path = reverse("sign-in", args=[user.pk, _SignInTokens().make_token(user)])
    return f"{settings.DUNWELL_BASE_URL}{path}"


def spend_link(*, user_id: int, token: str) -> User | None:
    """Spent at once, even if the second factor never follows."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not _SignInTokens().check_token(user, token):
        return None
    unspent = User.objects.filter(pk=user.pk, last_login=user.last_login)
    return user if unspent.update(last_login=timezone.now()) else None


def has_proved_address(user: User) -> bool:
    return bool(EmailAddress.objects.filter(user=user, email=user.email, verified=True).exists())


def note_proof_of_address(user: User) -> None:
    EmailAddress.objects.update_or_create(
        user=user, email=user.email, defaults={"verified": True, "primary": True}
    )


def note_sign_in(request: HttpRequest) -> None:
    """In the session, so that signing in elsewhere does nothing for a stolen one."""
    request.session[_SIGNED_IN_AT] = clock.now().isoformat()


def signed_in_at(request: HttpRequest) -> datetime | None:
    noted = request.session.get(_SIGNED_IN_AT)
    return datetime.fromisoformat(noted) if noted else None
