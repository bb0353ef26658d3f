"""Asks the providers before anyone is chased, since their webhooks can be lost."""

from collections.abc import Callable
from datetime import datetime

from cases.part_payments import CADENCE
from cases.promises import follow_plans
from payments.offered_in_full import remind_to_repay
from payments.stripe import sweep
from payments.usdc import polling


def catch_up_on_payments(*, clock: Callable[[], datetime]) -> None:
    polling.catch_up(clock=clock)
    follow_plans(actor=CADENCE, now=clock())
    sweep.catch_up(clock=clock)  # after those, since it charges what is still due
    remind_to_repay(now=clock())


def customers_in_doubt(now: datetime) -> set[int]:
    """Those who may have paid by a road that cannot be checked just now."""
    return sweep.customers_in_doubt(now) | polling.customers_in_doubt(now)
