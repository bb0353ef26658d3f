"""The versioned policy, with its exceptions for single customers."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import F

from accounts.models import Merchant, PolicyVersion, Role
from accounts.roles import require_role
from compliance.policy import BadPolicy, Policy, build_policy
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id

MERCHANT_WIDE_KEYS = frozenset({"daily_cap", "books_fresh_days", "monthly_tokens", "wording"})
_PROSE_KEYS = frozenset({"wording"})

Changes = Mapping[str, object | None]


class PolicyMovedOn(BadPolicy):
    pass


class ExceptionClashes(BadPolicy):
    def __init__(self, customer_id: int, clash: BadPolicy) -> None:
        super().__init__(f"With the exception for customer {customer_id}: {clash}")
        self.customer_id, self.clash = customer_id, clash


@dataclass(frozen=True)
class Policies:
    version: int  # 0 is the default policy
    values: dict[str, Any]
    exceptions: dict[str, dict[str, Any]]

    @cached_property
    def general(self) -> Policy:
        return build_policy(self.values)

    def for_customer(self, customer_id: int | None) -> Policy:
        exception = self.exceptions.get(str(customer_id))
        return build_policy(self.values | exception) if exception else self.general


def current_policies() -> Policies:
    latest = PolicyVersion.objects.order_by("-number").first()
    if latest is None:
        return Policies(0, {}, {})
    return Policies(latest.number, latest.values, latest.exceptions)


def policies_at(version: int) -> Policies | None:
    if version == 0:
        return Policies(0, {}, {})
    stored = PolicyVersion.objects.filter(number=version).first()
    return Policies(version, stored.values, stored.exceptions) if stored else None


@merchant_lock()
def change_policy(
    *,
    values: Changes,
    customer_id: int | None = None,
    seen_version: int | None = None,
    actor: Actor,
    now: datetime,
) -> Policies:
    """Stores a new version. None takes a key back to the value that it inherits."""
    require_role(actor, Role.OWNER)
    old = current_policies()
    if seen_version not in (None, old.version):
        raise PolicyMovedOn("Someone changed the policy meanwhile, so nothing was saved.")
    return _store(old, {customer_id: values}, actor, now)


@merchant_lock()
def change_exceptions(
    *, values_by_customer: Mapping[int, Changes], actor: Actor, now: datetime
) -> Policies:
    """For many customers in one version, all or none."""
    require_role(actor, Role.OWNER)
    return _store(current_policies(), dict(values_by_customer.items()), actor, now)


def with_changes(old: Policies, changes: Mapping[int | None, Changes]) -> Policies:
    """The next version, checked but not stored. Changes under None are for all customers."""
    values = _merged(old.values, changes.get(None, {}), {})
    exceptions = dict(old.exceptions)
    for customer_id, theirs in changes.items():
        if customer_id is None:
            continue
        if general_only := MERCHANT_WIDE_KEYS & theirs.keys():
            raise BadPolicy(f"{min(general_only)} applies to all customers, not to one.")
        exceptions[str(customer_id)] = _merged(exceptions.get(str(customer_id), {}), theirs, values)
    new = Policies(old.version + 1, values, {pk: own for pk, own in exceptions.items() if own})
    for excepted_id in map(int, new.exceptions):
        try:
            new.for_customer(excepted_id)
        except BadPolicy as clash:
            raise ExceptionClashes(excepted_id, clash) from None
    return new


def _store(
    old: Policies, changes: Mapping[int | None, Changes], actor: Actor, now: datetime
) -> Policies:
    new = with_changes(old, changes)
    if (new.values, new.exceptions) == (old.values, old.exceptions):
        return old
    merchant_id = current_merchant_id()
    PolicyVersion.objects.create(
        merchant_id=merchant_id,
        number=new.version,
        values=new.values,
        exceptions=new.exceptions,
        created_at=now,
    )
    Merchant.objects.filter(pk=merchant_id).update(revision=F("revision") + 1)
    rows = []
    for customer_id, values in changes.items():
        stated = new.for_customer(customer_id).model_dump(mode="json", include=set(values))
        prose = {key: stated.pop(key) for key in _PROSE_KEYS & stated.keys()}
        details: dict[str, Any] = {"output": stated, "personal": prose}
        rows.append(
            Row("policy.changed", actor, customer_id, policy_version=new.version, **details)
        )
    record(*rows, now=now)
    return new


def _merged(
    stored: Mapping[str, Any], changes: Changes, inherited: Mapping[str, Any]
) -> dict[str, Any]:
    if unknown := changes.keys() - Policy.model_fields.keys():
        raise BadPolicy(f"{min(unknown)!r} is not a policy key.")
    merged = {key: value for key, value in {**stored, **changes}.items() if value is not None}
    return build_policy({**inherited, **merged}).model_dump(mode="json", include=set(merged))
