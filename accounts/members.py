"""Who belongs to a merchant."""

from datetime import datetime

from django.contrib.auth.hashers import make_password

from accounts.models import Invitation, Member, Role, User
from accounts.payee import SignInAgain, has_just_signed_in
from accounts.roles import require_role
from accounts.sign_in import has_proved_address
from accounts.validation import email_address
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id


class LastOwner(Refusal):
    pass


@merchant_lock()
def set_member(*, email: str, role: Role | None, actor: Actor, now: datetime) -> User:
    """Adds a person, changes their role, or with no role removes them."""
    user, _ = User.objects.get_or_create(
        email=email_address(email), defaults={"password": make_password(None)}
    )
    is_founding = user.pk == actor.user_id and not Member.objects.exists()
    if not is_founding:
        require_right_to_give(role, actor=actor, now=now)
        if role and not Member.objects.filter(user=user).exists():
            _void_unproved_password(user)
    if role is None:
        Member.objects.filter(user=user).delete()
    else:
        Member.objects.update_or_create(
            merchant_id=current_merchant_id(), user=user, defaults={"role": role}
        )
    if not Member.objects.filter(role=Role.OWNER).exists():
        raise LastOwner("A merchant needs an owner. Name another first.")
    unanswered = Invitation.objects.filter(closed_at=None)
    unanswered.filter(email=user.email).update(closed_at=now)
    if role != Role.OWNER:  # or a link that they kept would let them back in
        unanswered.filter(invited_by=user).update(closed_at=now)
    output = {"user": user.pk, "role": role}
    record(Row("member.changed", actor, output=output, personal={"email": user.email}), now=now)
    return user


def require_right_to_give(role: Role | None, *, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    # A new owner could change the bank details, so an old session cannot make one.
    if role == Role.OWNER and not has_just_signed_in(actor, now=now):
        raise SignInAgain("Sign in again to make someone an owner.")


def _void_unproved_password(user: User) -> None:
    """Anyone may have signed up with this address. This also ends their sessions."""
    if user.has_usable_password() and not has_proved_address(user):
        user.set_unusable_password()
        user.save(update_fields=["password"])
