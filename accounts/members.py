"""Who belongs to a merchant."""

from datetime import datetime

from django.contrib.auth.hashers import make_password

from accounts.models import Member, Role, User
from accounts.roles import require_role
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
    require_role(actor, Role.OWNER)
    user, _ = User.objects.get_or_create(
        email=email_address(email), defaults={"password": make_password(None)}
    )
    if role is None:
        Member.objects.filter(user=user).delete()
    else:
        Member.objects.update_or_create(
            merchant_id=current_merchant_id(), user=user, defaults={"role": role}
        )
    if not Member.objects.filter(role=Role.OWNER).exists():
        raise LastOwner("A merchant needs an owner. Name another first.")
    record(Row("member.changed", actor, output={"user": user.pk, "role": role}), now=now)
    return user
