"""Who may make an account, and who may make a merchant."""

from django.conf import settings

from accounts.models import Role
from accounts.roles import roles_of
from outreach.mail.choice import mail_is_set_up


def why_closed() -> str:
    """Blank while sign-up is open."""
    if not settings.DUNWELL_SIGN_UP:
        return "Whoever runs this Dunwell has closed sign-up."
    if settings.DUNWELL_HAS_PUBLIC_URL and not mail_is_set_up():
        return (
            "This Dunwell has no mail service, so it cannot check that an address is yours. "
            "Only the server's operator can add one."
        )
    return ""


def may_create_merchant(user_id: int) -> bool:
    return not why_closed() or Role.OWNER in roles_of(user_id).values()
