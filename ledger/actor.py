from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class ActorKind(StrEnum):
    PERSON = "person"
    CUSTOMER = "customer"
    RULE = "rule"
    MODEL = "model"
    KEY = "key"  # a program, through the API


@dataclass(frozen=True, slots=True)
class Actor:
    """Who decided. A member is known by id, which keeps their name out of the chain."""

    kind: ActorKind
    name: str
    user_id: int | None = None
    signed_in_at: datetime | None = field(default=None, compare=False)
    # A key's, for one request. Work that it queued runs with the default, so never as an owner.
    role: str = field(default="approver", compare=False)

    @classmethod
    def member(cls, user_id: int, *, signed_in_at: datetime | None = None) -> "Actor":
        return cls(ActorKind.PERSON, "member", user_id, signed_in_at)

    @classmethod
    def rule(cls, name: str) -> "Actor":
        return cls(ActorKind.RULE, name)

    @classmethod
    def key(cls, key_id: int, *, role: str) -> "Actor":
        return cls(ActorKind.KEY, f"key:{key_id}", role=role)


# Whoever has the command line has the database too, so no role limits them.
OPERATOR = Actor(ActorKind.PERSON, "operator")
CUSTOMER = Actor(ActorKind.CUSTOMER, "customer")
