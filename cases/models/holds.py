from datetime import datetime
from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models.customers import Case, Customer
from cases.models.invoices import Invoice, InvoiceKind
from compliance.vocabulary import HoldKind


class Hold(MerchantOwned):
    """Covers the invoice or the address if it names one, else the whole customer."""

    kind = models.CharField(max_length=20, choices=choices(HoldKind))
    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="holds")
    invoice = models.ForeignKey(Invoice, null=True, on_delete=models.PROTECT, related_name="holds")
    amount = models.BigIntegerField(null=True, help_text="Where only part of the invoice is held.")
    # An address stays held whichever customer it turns up under.
    address = models.CharField(max_length=254, blank=True, db_index=True)
    reason = models.TextField()
    source = models.CharField(max_length=60, blank=True, help_text="What may lift it again.")
    placed_at = models.DateTimeField()
    until = models.DateTimeField(null=True)
    lifted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.address or self.invoice or self.customer}"

    @staticmethod
    def standing(now: datetime) -> models.Q:
        return models.Q(lifted_at=None) & (models.Q(until=None) | models.Q(until__gt=now))


class PromiseStatus(StrEnum):
    OPEN = "open"
    KEPT = "kept"
    BROKEN = "broken"  # and followed up
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"


class Promise(MerchantOwned):
    """A plan is a promise whose date moves on as each instalment is paid."""

    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="promises")
    hold = models.ForeignKey(Hold, on_delete=models.PROTECT, related_name="promises")
    pay_by = models.DateField()
    amount = models.BigIntegerField(null=True)
    instalments = models.JSONField(default=list, help_text="Pairs of ISO date and amount.")
    invoice_ids = models.JSONField(default=list, help_text="What a plan covers.")
    balance_at_start = models.BigIntegerField(default=0)
    reminded_for = models.DateField(null=True, help_text="The last instalment reminded of.")
    made_at = models.DateTimeField()
    status = models.CharField(
        max_length=10, choices=choices(PromiseStatus), default=PromiseStatus.OPEN.value
    )

    def covers(self, invoice: Invoice) -> bool:
        """A summary's money drifts between balances, so there it covers them all."""
        return invoice.pk in self.invoice_ids or invoice.kind == InvoiceKind.BALANCE
