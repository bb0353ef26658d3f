from collections.abc import Iterator

from django.db.models import F, Sum
from django.db.models.functions import Coalesce

from payments.models import Allocation, AllocationKind, Receipt


def receipt_faults() -> Iterator[str]:
    receipts = Receipt.objects.annotate(allocated=Coalesce(Sum("allocations__amount"), 0))
    for receipt in receipts.exclude(amount=F("allocated") + F("unallocated")):
        yield f"Receipt {receipt.pk}: received is not allocated plus unallocated."
    # A returned payment keeps its claim, at nothing.
    live = Allocation.objects.exclude(kind=AllocationKind.CLAIM, amount=0)
    for allocation in live.exclude(amount=-F("entry__amount")):
        yield f"Receipt {allocation.receipt_id}: an allocation differs from its invoice's entry."
