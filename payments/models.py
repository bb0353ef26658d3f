from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Customer, Entry, Invoice
from compliance.money import Money
from payments.matching.values import Payment


class Settlement(StrEnum):
    FULL = "FULL"
    PARTIAL = "PARTIAL"
    OVERPAID = "OVERPAID"
    UNMATCHED = "UNMATCHED"


class ReceiptStatus(StrEnum):
    CLEARED = "cleared"
    REVERSED = "reversed"


class Disposal(StrEnum):
    """What a person did about money that paid no invoice."""

    REFUNDED = "refunded"
    DISMISSED = "dismissed"


class Receipt(MerchantOwned):
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    received_on = models.DateField()
    payer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=1000, blank=True)
    external_id = models.CharField(max_length=200, blank=True, help_text="Makes a repeat harmless.")
    bank_line = models.CharField(max_length=40, blank=True, help_text="Once a statement shows it.")
    recorded_at = models.DateTimeField()
    status = models.CharField(
        max_length=10, choices=choices(ReceiptStatus), default=ReceiptStatus.CLEARED.value
    )
    customer = models.ForeignKey(
        Customer, null=True, on_delete=models.PROTECT, related_name="receipts"
    )
    settlement = models.CharField(
        max_length=10, choices=choices(Settlement), default=Settlement.UNMATCHED.value
    )
    unallocated = models.BigIntegerField()
    disposal = models.CharField(max_length=10, choices=choices(Disposal), blank=True)
    reasoning = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "external_id"],
                condition=~models.Q(external_id=""),
                name="one_receipt_per_external_id",
            ),
            models.UniqueConstraint(
                fields=["merchant", "bank_line"],
                condition=~models.Q(bank_line=""),
                name="one_receipt_per_bank_line",
            ),
            models.CheckConstraint(
                condition=models.Q(unallocated__gte=0, unallocated__lte=models.F("amount")),
                name="unallocated_within_received",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.money} from {self.payer or self.customer or 'an unknown payer'}"

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def payment(self) -> Payment:
        return Payment(self.money, self.received_on, self.payer, self.reference, self.customer_id)

    @property
    def subject(self) -> str:
        """How holds and work items name it."""
        return f"receipt:{self.pk}"

    @staticmethod
    def unclaimed() -> models.Q:
        return models.Q(status=ReceiptStatus.CLEARED, disposal="", unallocated__gt=0)


class AllocationKind(StrEnum):
    PAYMENT = "payment"
    CLAIM = "claim"  # of a fall that the books showed first; changes no balance
    CREDIT = "credit"  # a credit that the payer took; these add up to nothing


class Allocation(MerchantOwned):
    receipt = models.ForeignKey(Receipt, on_delete=models.PROTECT, related_name="allocations")
    invoice = models.ForeignKey(Invoice, on_delete=models.PROTECT, related_name="allocations")
    entry = models.OneToOneField(Entry, on_delete=models.PROTECT, related_name="allocation")
    kind = models.CharField(max_length=10, choices=choices(AllocationKind))
    amount = models.BigIntegerField()


class Remittance(MerchantOwned):
    """A customer's word on a payment. It helps to match the money, and changes no balance."""

    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="+")
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    invoice_numbers = models.JSONField(default=list)
    advised_on = models.DateField()
    source = models.CharField(max_length=60)


class KnownPayer(MerchantOwned):
    """A name on payments that a person has tied to a customer."""

    name = models.CharField(max_length=400, help_text="In plain letters.")
    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["customer", "name"], name="one_known_payer")]
