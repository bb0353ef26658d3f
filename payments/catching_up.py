"""Asks the providers before anyone is chased, since their webhooks can be lost."""

from collections.abc import Callable
from datetime import datetime

from payments.stripe import sweep
from payments.usdc import polling


def catch_up_on_payments(*, clock: Callable[[], datetime]) -> None:
    sweep.catch_up(clock=clock)
    polling.catch_up(clock=clock)


def customers_in_doubt(now: datetime) -> set[int]:
    """Those who may have paid by a road that cannot be checked just now."""
    return sweep.customers_in_doubt(now) | polling.customers_in_doubt(now)
