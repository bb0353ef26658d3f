from accounts.models import Member, Role
from compliance.refusal import Refusal
from ledger.actor import Actor, ActorKind


class NotAllowed(Refusal):
    pass


def roles_of(user_id: int) -> dict[int, Role]:
    """By merchant id."""
    memberships = Member.objects.across_merchants().filter(user_id=user_id)
    return {member.merchant_id: Role(member.role) for member in memberships}


def require_role(actor: Actor, role: Role) -> None:
    if actor.kind == ActorKind.KEY and not Role(actor.role).includes(role):
        raise NotAllowed(f"This needs the {role} role, which the key's scope does not give.")
    if actor.user_id is None:
        return
    member = Member.objects.filter(user_id=actor.user_id).first()
    if member is None or not Role(member.role).includes(role):
        raise NotAllowed(f"This needs the {role} role.")
