"""Redirecting customers' money is the commonest invoice fraud, so it is never done quietly."""

from datetime import datetime, timedelta

from accounts.models import Merchant, NoticeKind, Role, User
from accounts.notices import addresses_of, notify
from accounts.roles import NotAllowed, require_role
from ledger.actor import Actor, ActorKind
from ledger.tenancy import current_merchant_id

_FRESH_FOR = timedelta(minutes=5)


class SignInAgain(NotAllowed):
    pass


def has_just_signed_in(actor: Actor, *, now: datetime) -> bool:
    if actor.user_id is None:
        return actor.kind != ActorKind.KEY
    return actor.signed_in_at is not None and now - actor.signed_in_at <= _FRESH_FOR


def announce_new_payment_details(*, what: str, actor: Actor, now: datetime) -> None:
    """Inside the use case that changes them. The notice never holds the details themselves."""
    require_role(actor, Role.OWNER)
    if not has_just_signed_in(actor, now=now):
        raise SignInAgain("Sign in again to change where customers' money goes.")
    merchant = Merchant.objects.get(pk=current_merchant_id())
    who = User.objects.get(pk=actor.user_id).email if actor.user_id else "The server's operator"
    notify(
        NoticeKind.SECURITY,
        to=addresses_of(Role.VIEWER),
        subject=f"The payment details of {merchant} were changed",
        text=(
            f"{who} changed where the customers of {merchant} send their money: {what}.\n\n"
            "If you did not expect this, pause sending in Dunwell and speak to them now, "
            "by telephone or in person.\n"
        ),
        now=now,
    )
