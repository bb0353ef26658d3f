from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Customer
from payments.models import Receipt
from payments.usdc.networks import NETWORKS, Network


class Wallet(MerchantOwned):
    """Where a merchant takes USDC on one chain, and how far that chain has been read for it."""

    chain = models.CharField(max_length=20)
    is_fixed = models.BooleanField()
    xpub = models.TextField(blank=True, help_text="Encrypted: it shows all the wallet's dealings.")
    first_address = models.CharField(max_length=42, help_text="Address 0, or the fixed address.")
    is_proposed = models.BooleanField(default=False)  # waits for the owner's confirmation
    is_current = models.BooleanField(default=False)  # customers are shown this one
    is_watched = models.BooleanField(default=False)
    confirmed_at = models.DateTimeField(null=True)

    final_block = models.BigIntegerField(null=True, help_text="Read for good, up to here.")
    recent_block = models.BigIntegerField(default=0, help_text="Read up to here, but not final.")
    # While this block keeps its hash, there has been no reorg under `recent_block`.
    anchor_block = models.BigIntegerField(default=0)
    anchor_hash = models.CharField(max_length=66, blank=True)
    span = models.IntegerField(default=2000, help_text="How many blocks to ask for at once.")
    lease = models.UUIDField(null=True)
    leased_at = models.DateTimeField(null=True)
    caught_up_at = models.DateTimeField(null=True)
    fault = models.CharField(max_length=200, blank=True)
    is_fault_reported = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant"], condition=models.Q(is_current=True), name="one_current_wallet"
            ),
            models.UniqueConstraint(
                fields=["chain", "first_address", "is_fixed"],
                condition=models.Q(confirmed_at__isnull=False),
                name="one_merchant_per_wallet",
            ),
        ]

    def __str__(self) -> str:
        kind = "the address" if self.is_fixed else "the wallet whose first address is"
        return f"{kind} {self.first_address} on {self.network.name}"

    @property
    def network(self) -> Network:
        return NETWORKS[self.chain]

    @property
    def subject(self) -> str:
        return f"wallet:{self.pk}"


class Address(MerchantOwned):
    """One that is watched: a customer's own, or a fixed one, which has no customer or index."""

    wallet = models.ForeignKey(Wallet, on_delete=models.PROTECT, related_name="+")
    chain = models.CharField(max_length=20)
    address = models.CharField(max_length=42)
    customer = models.ForeignKey(Customer, null=True, on_delete=models.PROTECT, related_name="+")
    index = models.IntegerField(null=True)
    watched_since = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chain", "address"], name="one_watcher_per_address"),
            models.UniqueConstraint(fields=["wallet", "customer"], name="one_address_per_customer"),
        ]


class TransferStatus(StrEnum):
    PENDING = "pending"
    FINAL = "final"
    DROPPED = "dropped"


class Transfer(MerchantOwned):
    """USDC sent to an address. One that x402 announced has no block until the chain shows it."""

    address = models.ForeignKey(Address, on_delete=models.PROTECT, related_name="+")
    sender = models.CharField(max_length=42)
    value = models.CharField(max_length=78, help_text="As logged: a uint256 fits no number column.")
    transaction = models.CharField(max_length=66, blank=True)
    # A log's index changes when its transaction is mined again. Its place among its twins does not.
    twin = models.IntegerField(default=0)
    block = models.BigIntegerField(null=True)
    status = models.CharField(
        max_length=10, choices=choices(TransferStatus), default=TransferStatus.PENDING.value
    )
    seen_at = models.DateTimeField()
    customer = models.ForeignKey(Customer, null=True, on_delete=models.PROTECT, related_name="+")
    invoice_ids = models.JSONField(default=list)
    last_entry_id = models.BigIntegerField(default=0, help_text="When the payer was shown the sum.")
    possible_payer_ids = models.JSONField(default=list, help_text="Where no one customer fits.")
    receipt = models.OneToOneField(Receipt, null=True, on_delete=models.PROTECT, related_name="+")
    # Of an x402 authorization.
    nonce = models.CharField(max_length=66, blank=True)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["transaction", "address", "sender", "value", "twin"],
                condition=models.Q(block__isnull=False) & ~models.Q(status="dropped"),
                name="one_transfer_per_log",
            ),
            models.UniqueConstraint(
                fields=["nonce", "address", "sender"],
                condition=~models.Q(nonce="") & ~models.Q(status="dropped"),
                name="one_transfer_per_authorization",
            ),
        ]
        indexes = [models.Index(fields=["merchant", "status"])]

    @property
    def external_id(self) -> str:
        return f"usdc:{self.pk}"


class Intent(MerchantOwned):
    """What a customer meant to pay when they were shown an address."""

    address = models.ForeignKey(Address, on_delete=models.PROTECT, related_name="+")
    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="+")
    amount = models.BigIntegerField()
    invoice_ids = models.JSONField(default=list)
    last_entry_id = models.BigIntegerField(default=0, help_text="When the payer was shown the sum.")
    noted_at = models.DateTimeField()
    met_by = models.ForeignKey(Transfer, null=True, on_delete=models.PROTECT, related_name="+")
