from collections.abc import Iterator

from django.db.models import F, Q, Sum
from django.db.models.functions import Coalesce

from payments.models import Allocation, AllocationKind, Receipt


def receipt_faults() -> Iterator[str]:
    paying = Receipt.objects.annotate(allocated=Coalesce(Sum("allocations__amount"), 0))
    for receipt in paying.exclude(amount=F("allocated") + F("unallocated")):
        yield f"Receipt {receipt.pk}: received is not allocated plus unallocated."
    standing = Q(returns__undone_at=None)
    receipts = Receipt.objects.annotate(gone=Coalesce(Sum("returns__amount", filter=standing), 0))
    for pk in receipts.exclude(returned=F("gone")).values_list("pk", flat=True):
        yield f"Receipt {pk}: what went back is not the sum of its returns."
    # A returned payment keeps its claim, at nothing.
    live = Allocation.objects.exclude(kind=AllocationKind.CLAIM, amount=0)
    for allocation in live.exclude(amount=-F("entry__amount")):
        yield f"Receipt {allocation.receipt_id}: an allocation differs from its invoice's entry."
