"""One writer at a time for each merchant.

Every change writes a ledger row, and rows are chained, so a merchant's writers queue for the
end of the chain anyway. Taking that lock first covers each of the merchant's customers too, and
leaves no second lock to deadlock with.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from ledger.models import Chain
from ledger.tenancy import current_merchant_id

_held: ContextVar[Chain | None] = ContextVar("held_chain", default=None)


@contextmanager
def merchant_lock() -> Iterator[Chain]:
    """A transaction under the current merchant's lock. Nested uses join the outer one."""
    merchant_id = current_merchant_id()
    held = _held.get()
    if held is not None and held.merchant_id == merchant_id:
        yield held
        return
    with transaction.atomic():
        chain, _ = Chain.objects.select_for_update().get_or_create(merchant_id=merchant_id)
        token = _held.set(chain)
        try:
            yield chain
        finally:
            _held.reset(token)
