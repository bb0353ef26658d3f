"""Who is asking, which merchants they belong to, and what time it is."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from django.http import HttpRequest

from accounts import clock
from accounts.models import Merchant, Role
from accounts.roles import roles_of
from accounts.sign_in import signed_in_at
from desk.door import Door
from ledger.actor import Actor
from ledger.tenancy import merchants_scope


class By(TypedDict):
    """The two arguments that every use case takes."""

    actor: Actor
    now: datetime


@dataclass(frozen=True)
class Visit:
    door: Door
    user_id: int
    roles: dict[int, Role]  # by merchant id
    merchants: dict[int, Merchant]
    now: datetime
    signed_in_at: datetime | None

    @property
    def has_several(self) -> bool:
        return len(self.merchants) > 1

    def may(self, merchant_id: int, role: Role = Role.APPROVER) -> bool:
        return self.roles[merchant_id].includes(role)

    def may_anywhere(self) -> bool:
        return any(map(self.may, self.merchants))

    def scope(self) -> AbstractContextManager[None]:
        return merchants_scope(self.merchants)

    def by(self) -> By:
        return By(actor=Actor.member(self.user_id, signed_in_at=self.signed_in_at), now=clock.now())


# Django hands a list's columns their row and no request, so the visit travels like the scope does.
_visit: ContextVar[Visit] = ContextVar("visit")


def current_visit() -> Visit:
    return _visit.get()


def is_visiting() -> bool:
    return _visit.get(None) is not None


@contextmanager
def visiting(request: HttpRequest, door: Door, *, only: int | None = None) -> Iterator[Visit]:
    """In the scope of all the member's merchants, or of `only` that one."""
    assert request.user.pk
    roles = {pk: role for pk, role in roles_of(request.user.pk).items() if only in (None, pk)}
    merchants = Merchant.objects.filter(pk__in=roles).order_by("name", "pk")
    by_id = {merchant.pk: merchant for merchant in merchants}
    visit = Visit(door, request.user.pk, roles, by_id, clock.now(), signed_in_at(request))
    token = _visit.set(visit)
    try:
        with visit.scope():
            yield visit
    finally:
        _visit.reset(token)
