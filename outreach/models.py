import uuid
from enum import StrEnum
from functools import cached_property

from django.db import models

from accounts.models import MerchantOwned, choices
from agents.diplomat.facts import Facts, Words
from cases.models import Case, Customer
from compliance.vocabulary import MessageKind, Stage


class DraftStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    SENT = "sent"
    REJECTED = "rejected"
    REVISED = "revised"
    STALE = "stale"
    FAILED = "failed"


OPEN_STATUSES = (DraftStatus.PENDING.value, DraftStatus.APPROVED.value)


class Draft(MerchantOwned):
    """Its words and facts never change: a revision is a new draft."""

    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="drafts")
    kind = models.CharField(max_length=15, choices=choices(MessageKind))
    stage = models.CharField(max_length=15, choices=choices(Stage), blank=True)
    channel = models.CharField(max_length=10, default="email")
    status = models.CharField(
        max_length=10, choices=choices(DraftStatus), default=DraftStatus.PENDING.value
    )
    subject = models.TextField()
    opening = models.TextField()
    closing = models.TextField()
    body = models.TextField(help_text="The whole plain text, as the customer gets it.")
    stored_facts = models.JSONField()
    asking = models.BigIntegerField()
    case_revision = models.IntegerField()
    written_at = models.DateTimeField(help_text="When its facts were taken.")
    expires_at = models.DateTimeField()
    engine = models.CharField(max_length=200)
    reasoning = models.TextField()
    replaces = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    changes = models.JSONField(default=list, help_text="How it differs from the one it replaces.")
    waived = models.JSONField(default=list)
    outcome = models.TextField(blank=True, help_text="Why it ended unsent.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["case", "kind"],
                condition=models.Q(status__in=OPEN_STATUSES),
                name="one_open_draft_per_kind",
            )
        ]
        indexes = [models.Index(fields=["merchant", "status"])]

    def __str__(self) -> str:
        return f"{self.get_stage_display() or self.get_kind_display()} to {self.case.customer}"

    @cached_property
    def facts(self) -> Facts:
        return Facts.model_validate(self.stored_facts)

    @property
    def words(self) -> Words:
        return Words(subject=self.subject, opening=self.opening, closing=self.closing)


class DeliveryStatus(StrEnum):
    QUEUED = "queued"
    SENDING = "sending"
    SENT = "sent"
    UNKNOWN = "unknown"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Delivery(MerchantOwned):
    draft = models.OneToOneField(Draft, on_delete=models.PROTECT, related_name="delivery")
    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="+")
    status = models.CharField(
        max_length=10, choices=choices(DeliveryStatus), default=DeliveryStatus.QUEUED.value
    )
    dry_run = models.BooleanField()
    idempotency_key = models.UUIDField(default=uuid.uuid4, unique=True)
    # While queued, when to try (None: when the case is next looked at). While sending, the lease.
    next_try_at = models.DateTimeField(null=True)
    attempts = models.IntegerField(default=0)
    transport = models.CharField(max_length=10, blank=True)
    envelope = models.JSONField(null=True, help_text="Frozen before the first try.")
    # Set while the message has left, or may have. From then on it counts against the caps.
    left_at = models.DateTimeField(null=True)
    provider_id = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True, help_text="Why it waits, or what went wrong.")

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["merchant", "status", "next_try_at"]),
            models.Index(fields=["merchant", "left_at"]),
        ]

    def __str__(self) -> str:
        return str(self.draft)


class Loop(MerchantOwned):
    """The tick's cursor."""

    merchant_revision = models.IntegerField(default=0)
    last_tick_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant"], name="one_loop")]
