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

MERCHANT_WIDE_KEYS = frozenset({"daily_cap", "books_fresh_days", "monthly_tokens"})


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


@merchant_lock()
def change_policy(
    *,
    values: Mapping[str, object | None],
    customer_id: int | None = None,
    actor: Actor,
    now: datetime,
) -> Policies:
    """Stores a new version. None takes a key back to the value that it inherits."""
    require_role(actor, Role.OWNER)
    if customer_id is not None and (general_only := MERCHANT_WIDE_KEYS & values.keys()):
        raise BadPolicy(f"{min(general_only)} applies to all customers, not to one.")
    old = current_policies()
    if customer_id is None:
        new = Policies(old.version + 1, _merged(old.values, values, {}), old.exceptions)
    else:
        key = str(customer_id)
        exception = _merged(old.exceptions.get(key, {}), values, old.values)
        exceptions = {k: v for k, v in (old.exceptions | {key: exception}).items() if v}
        new = Policies(old.version + 1, old.values, exceptions)
    for excepted_id in new.exceptions:
        try:
            new.for_customer(int(excepted_id))
        except BadPolicy as clash:
            raise BadPolicy(f"With the exception for customer {excepted_id}: {clash}") from None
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
    stated = new.for_customer(customer_id).model_dump(mode="json", include=set(values))
    record(
        Row("policy.changed", actor, customer_id, output=stated, policy_version=new.version),
        now=now,
    )
    return new


def _merged(
    stored: Mapping[str, Any], changes: Mapping[str, object | None], inherited: Mapping[str, Any]
) -> dict[str, Any]:
    if unknown := changes.keys() - Policy.model_fields.keys():
        raise BadPolicy(f"{min(unknown)!r} is not a policy key.")
    merged = {key: value for key, value in {**stored, **changes}.items() if value is not None}
    return build_policy({**inherited, **merged}).model_dump(mode="json", include=set(merged))
