"""A promise to pay pauses the chase until shortly after its date."""

from collections.abc import Container
from datetime import date, datetime, time, timedelta

from accounts.models import Role
from accounts.policies import current_policies
from accounts.roles import require_role
from cases.holds import lift_hold, place_hold
from cases.models import Case, Promise, PromiseStatus, WorkKind
from cases.worklist import ask_a_person
from compliance.calendar import add_business_days
from compliance.refusal import Refusal
from compliance.vocabulary import HoldKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record


class BadPromise(Refusal):
    pass


@merchant_lock()
def record_promise(
    *, case_id: int, pay_by: date, amount: int | None = None, actor: Actor, now: datetime
) -> Promise:
    """One that is outside the policy pauses the chase too, until a person has looked at it."""
    require_role(actor, Role.APPROVER)
    case = Case.objects.select_related("customer", "merchant").get(pk=case_id)
    policies = current_policies()
    policy = policies.for_customer(case.customer_id)
    place = case.customer.place(case.merchant)
    today = now.astimezone(place.zone).date()
    if not today <= pay_by <= today + timedelta(days=3650):
        raise BadPromise(f"A promise needs a date from today on, not {pay_by}.")

    earlier = list(case.promises.exclude(status=PromiseStatus.WITHDRAWN).order_by("-pk"))
    for promise in earlier:
        if promise.status == PromiseStatus.OPEN:
            if promise.pay_by == pay_by:
                return promise
            _end(promise, PromiseStatus.REPLACED, "A new promise replaces it.", actor, now)
    unkept = next(
        (n for n, p in enumerate(earlier) if p.status == PromiseStatus.KEPT), len(earlier)
    )

    doubt = ""
    if (pay_by - today).days > policy.promise_max_days:
        doubt = f"It is more than {policy.promise_max_days} days away."
    elif unkept >= policy.promises_in_a_row:
        doubt = f"It follows {unkept} promises that were not kept."
    last_day = add_business_days(pay_by, policy.promise_grace_days, place=place)
    resumes = datetime.combine(last_day + timedelta(days=1), time.min, tzinfo=place.zone)
    reason = f"Promised for {pay_by.day} {pay_by:%B %Y}. {doubt}".strip()
    hold = place_hold(
        kind=HoldKind.PROMISE,
        customer_id=case.customer_id,
        reason=reason,
        until=None if doubt else resumes,
        source=f"case:{case.pk}",
        actor=actor,
        now=now,
    )
    if doubt:
        summary = f"{reason} Lift the hold to resume the chase."
        subject = f"hold:{hold.pk}"
        ask_a_person(
            WorkKind.HOLD, subject=subject, summary=summary, customer_id=case.customer_id, now=now
        )
    promise = Promise.objects.create(
        merchant=case.merchant, case=case, hold=hold, pay_by=pay_by, amount=amount, made_at=now
    )
    output = {"promise": promise.pk, "pay_by": pay_by, "amount": amount, "hold": hold.pk}
    row = Row(
        "promise.recorded",
        actor,
        case.customer_id,
        case.pk,
        output=output,
        policy_version=policies.version,
        reasoning=reason,
    )
    record(row, now=now)
    return promise


def note_money_arrived(*, case_ids: Container[int], actor: Actor, now: datetime) -> None:
    """Any payment counts as keeping the promise: nobody who has just paid is told otherwise."""
    for promise in Promise.objects.filter(status=PromiseStatus.OPEN).select_related("hold", "case"):
        if promise.case_id not in case_ids:
            continue
        if promise.case.outstanding > 0:
            promise.status = PromiseStatus.KEPT
            promise.save(update_fields=["status"])
        else:
            _end(promise, PromiseStatus.KEPT, "The promise was kept.", actor, now)


def _end(promise: Promise, status: PromiseStatus, reason: str, actor: Actor, now: datetime) -> None:
    promise.status = status
    promise.save(update_fields=["status"])
    if promise.hold.lifted_at is None:
        lift_hold(hold_id=promise.hold_id, reason=reason, actor=actor, now=now)
