"""Links that sign a person in once."""

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse

from accounts.models import User


class _SignInTokens(PasswordResetTokenGenerator):
    # The token covers the last login, so using it spends it.
    key_salt = "dunwell.sign-in"


def sign_in_link(user: User) -> str:
    path = reverse("sign-in", args=[user.pk, _SignInTokens().make_token(user)])
    return f"{settings.DUNWELL_BASE_URL}{path}"


def user_for_link(*, user_id: int, token: str) -> User | None:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if _SignInTokens().check_token(user, token) else None
