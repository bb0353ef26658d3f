from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Customer, Entry, Invoice
from compliance.calendar import spell
from compliance.money import Money
from compliance.vocabulary import Method
from payments.matching.values import Payment


class Settlement(StrEnum):
    FULL = "FULL"
    PARTIAL = "PARTIAL"
    OVERPAID = "OVERPAID"
    UNMATCHED = "UNMATCHED"


class ReceiptStatus(StrEnum):
    PENDING = "pending"
    FAILED = "failed"  # while it was pending
    CLEARED = "cleared"
    REVERSED = "reversed"
    ITEMISED = "itemised"  # a bank's deposit of cheques that are receipts themselves


class Disposal(StrEnum):
    """What a person did about money that paid no invoice."""

    REFUNDED = "refunded"
    DISMISSED = "dismissed"
    CREDIT = "credit"  # kept for the customer's next invoices


class ChequeBatch(MerchantOwned):
    """Cheques that were paid in together, which the bank may show as one deposit."""

    key = models.CharField(max_length=60, help_text="Makes a repeat harmless.")
    deposited_on = models.DateField()
    total = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    deposit = models.ForeignKey(
        "Receipt",
        null=True,
        on_delete=models.PROTECT,
        related_name="batches",
        help_text="The bank's line for it, once a statement shows one.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "key"], name="one_batch_per_key")
        ]

    def __str__(self) -> str:
        return f"{self.money} in cheques, deposited on {spell(self.deposited_on)}"

    @property
    def money(self) -> Money:
        return Money(self.total, self.currency)


class Receipt(MerchantOwned):
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    received_on = models.DateField()
    cleared_on = models.DateField(null=True, help_text="If it was pending first.")
    method = models.CharField(max_length=10, choices=choices(Method), blank=True)
    batch = models.ForeignKey(
        ChequeBatch, null=True, on_delete=models.PROTECT, related_name="receipts"
    )
    cheque_number = models.CharField(max_length=30, blank=True)
    invoice_ids = models.JSONField(default=list, help_text="Those that the payer chose to pay.")
    last_entry_id = models.BigIntegerField(default=0, help_text="When the payer was shown the sum.")
    payer = models.CharField(max_length=200, blank=True)
    reference = models.CharField(max_length=1000, blank=True)
    external_id = models.CharField(max_length=200, blank=True, help_text="Makes a repeat harmless.")
    bank_line = models.CharField(max_length=40, blank=True, help_text="Once a statement shows it.")
    # How that statement gave it, where the receipt's own date and words are a person's.
    bank_date = models.DateField(null=True)
    bank_words = models.TextField(blank=True)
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
    returned = models.BigIntegerField(default=0, help_text="The unallocated part that went back.")
    disposal = models.CharField(max_length=10, choices=choices(Disposal), blank=True)
    reasoning = models.TextField(blank=True)
    remind_on = models.DateField(null=True, help_text='If it is marked "paid in full".')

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
            models.CheckConstraint(
                condition=models.Q(returned__gte=0, returned__lte=models.F("unallocated")),
                name="returned_within_unallocated",
            ),
        ]
        indexes = [models.Index(fields=["merchant", "remind_on"])]

    def __str__(self) -> str:
        return f"{self.money} from {self.payer or self.customer or 'an unknown payer'}"

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def spare(self) -> int:
        """What is still here, and pays no invoice."""
        return self.unallocated - self.returned

    @property
    def is_unclaimed(self) -> bool:
        return self.status == ReceiptStatus.CLEARED and not self.disposal and self.spare > 0

    @property
    def payment(self) -> Payment:
        details = (self.received_on, self.payer, self.reference, self.customer_id)
        return Payment(
            self.money,
            *details,
            invoice_ids=tuple(self.invoice_ids),
            last_entry_id=self.last_entry_id,
        )

    @property
    def subject(self) -> str:
        """How holds and work items name it."""
        return f"receipt:{self.pk}"

    @staticmethod
    def unclaimed() -> models.Q:
        has_spare = models.Q(unallocated__gt=models.F("returned"))
        return has_spare & models.Q(status=ReceiptStatus.CLEARED, disposal="")


class ReturnCause(StrEnum):
    REFUND = "refund"
    CHARGEBACK = "chargeback"
    BOUNCED = "bounced"  # the payer's bank took it back
    REVERSAL = "reversal"  # a person reversed the receipt


class Return(MerchantOwned):
    """Some or all of a receipt that went back to the payer."""

    receipt = models.ForeignKey(Receipt, on_delete=models.PROTECT, related_name="returns")
    amount = models.BigIntegerField()
    cause = models.CharField(max_length=10, choices=choices(ReturnCause))
    external_id = models.CharField(max_length=200)
    dated = models.DateField()
    reopened_ids = models.JSONField(default=list, help_text="The invoices that it reopened.")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "external_id"], name="one_return_per_id")
        ]

    @property
    def subject(self) -> str:
        return f"return:{self.pk}"

    @staticmethod
    def id_by_hand(receipt_id: int, cause: ReturnCause) -> str:
        """How the id of one that a person noted begins."""
        return f"by-hand:{receipt_id}:{cause}:"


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
