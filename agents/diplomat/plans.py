"""Instalments that add up to the cent, inside the policy."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from agents.diplomat.facts import Instalment
from compliance.policy import Policy

_USUAL_WAIT = timedelta(days=7)
_USUAL_DAYS_BETWEEN = 30
_MOST_FOR_A_PRIVATE_PERSON = 4  # PAY-PLAN


def plan_within_policy(
    total: int,
    *,
    policy: Policy,
    today: date,
    is_private_person: bool,
    count: int | None = None,
    first_on: date | None = None,
    first_amount: int | None = None,
    days_between: int | None = None,
) -> tuple[Instalment, ...]:
    """The plan with these terms, filling in those not given. Empty if the policy allows none."""
    most = policy.plan_instalments
    if is_private_person:
        most = min(most, _MOST_FOR_A_PRIVATE_PERSON)
    first_on = first_on or today + _USUAL_WAIT
    days_left = policy.plan_days - (first_on - today).days
    if count is None:
        count = -(-total // first_amount) if first_amount else most
    if not 2 <= count <= min(most, total) or first_on < today:
        return ()
    if first_amount and not 0 < first_amount <= total - count + 1:
        return ()
    step = days_between or min(_USUAL_DAYS_BETWEEN, days_left // (count - 1))
    is_monthly = days_between == _USUAL_DAYS_BETWEEN  # so on the same day of each month
    days = [
        first_on + (relativedelta(months=n) if is_monthly else timedelta(days=step * n))
        for n in range(count)
    ]
    if step < 1 or (days[-1] - first_on).days > days_left:
        return ()
    amounts = (
        [first_amount, *_split(total - first_amount, count - 1)]
        if first_amount
        else _split(total, count)
    )
    return tuple(Instalment(due=day, amount=n) for day, n in zip(days, amounts, strict=True))


def _split(total: int, count: int) -> list[int]:
    share, spare = divmod(total, count)
    return [share + (n < spare) for n in range(count)]
