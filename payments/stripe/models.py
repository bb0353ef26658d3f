import uuid
from enum import StrEnum

from django.conf import settings
from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Case, Promise
from compliance.money import Money
from compliance.vocabulary import Method

RECEIPT_PREFIX = "stripe:"


class Account(MerchantOwned):
    """A merchant's Stripe account: connected to the platform, or reached with its own key."""

    stripe_id = models.CharField(max_length=255, db_index=True)
    name = models.CharField(max_length=200, blank=True)
    has_own_key = models.BooleanField()
    encrypted_key = models.TextField(blank=True)
    encrypted_webhook_secret = models.TextField(blank=True)
    webhook_token = models.UUIDField(default=uuid.uuid4, unique=True)
    is_live = models.BooleanField(help_text="False in Stripe's test mode.")
    charges_enabled = models.BooleanField(default=False)
    takes_ach = models.BooleanField(default=False)
    connected_at = models.DateTimeField()
    disconnected_at = models.DateTimeField(null=True)
    fault = models.TextField(blank=True, help_text="Why Stripe last refused to be read.")
    read_at = models.DateTimeField(null=True, help_text="Null when an event says that it changed.")
    events_read_at = models.DateTimeField()
    next_check_at = models.DateTimeField(null=True, help_text="Null once it is out of reach.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant"],
                condition=models.Q(disconnected_at=None),
                name="one_stripe_account_in_use",
            )
        ]

    @property
    def is_watched(self) -> bool:
        return self.next_check_at is not None

    @property
    def webhook_url(self) -> str:
        return f"{settings.DUNWELL_BASE_URL}/hooks/stripe/{self.webhook_token}"

    @property
    def subject(self) -> str:
        return f"stripe-account:{self.pk}"


class MandateStatus(StrEnum):
    AWAITED = "awaited"  # the customer is at Stripe's page
    ABANDONED = "abandoned"
    SAVED = "saved"  # but not agreed to
    ACTIVE = "active"
    CANCELLED = "cancelled"


class Mandate(MerchantOwned):
    """A customer's leave to charge a plan's instalments to a card or bank account."""

    account = models.ForeignKey(Account, on_delete=models.PROTECT, related_name="+")
    plan = models.ForeignKey(Promise, on_delete=models.PROTECT, related_name="+")
    status = models.CharField(
        max_length=10, choices=choices(MandateStatus), default=MandateStatus.AWAITED.value
    )
    session_id = models.CharField(max_length=255)
    stripe_customer_id = models.CharField(max_length=255, blank=True)
    payment_method_id = models.CharField(max_length=255, blank=True)
    method = models.CharField(max_length=10, choices=choices(Method), blank=True)
    last4 = models.CharField(max_length=4, blank=True)
    signer = models.CharField(max_length=200, blank=True)
    text = models.TextField(blank=True, help_text="Exactly what was agreed to.")
    started_at = models.DateTimeField()
    agreed_at = models.DateTimeField(null=True)
    cancelled_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["plan"],
                condition=models.Q(status=MandateStatus.ACTIVE.value),
                name="one_active_mandate_per_plan",
            )
        ]


class AttemptStatus(StrEnum):
    STARTING = "starting"  # Stripe's answer is not stored yet
    OPEN = "open"
    PENDING = "pending"
    PAID = "paid"
    FAILED = "failed"
    DROPPED = "dropped"  # no money was ever offered


UNDECIDED = (AttemptStatus.STARTING, AttemptStatus.OPEN)
UNSETTLED = (*UNDECIDED, AttemptStatus.PENDING)


class Attempt(MerchantOwned):
    """One try at taking money: a Checkout session, or the automatic charge of an instalment."""

    account = models.ForeignKey(Account, on_delete=models.PROTECT, related_name="+")
    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="+")
    key = models.UUIDField(default=uuid.uuid4, help_text="Stripe's idempotency key.")
    status = models.CharField(
        max_length=10, choices=choices(AttemptStatus), default=AttemptStatus.STARTING.value
    )
    method = models.CharField(max_length=10, choices=choices(Method))
    amount = models.BigIntegerField()
    invoice_ids = models.JSONField()
    last_entry_id = models.BigIntegerField(default=0, help_text="When the payer was shown the sum.")
    description = models.CharField(max_length=250)
    started_at = models.DateTimeField()
    intent_id = models.CharField(max_length=255, blank=True, db_index=True)
    # A Checkout session
    session_id = models.CharField(max_length=255, blank=True, db_index=True)
    url = models.TextField(blank=True)
    locale = models.CharField(max_length=10, blank=True)
    case_digest = models.CharField(max_length=64, blank=True, help_text="Of what it was good for.")
    # An automatic charge
    mandate = models.ForeignKey(Mandate, null=True, on_delete=models.PROTECT, related_name="+")
    instalment = models.CharField(max_length=40, blank=True, help_text="Its plan and day.")
    # Re-reading
    readings = models.IntegerField(default=0, help_text="Only the latest reading may be applied.")
    read_at = models.DateTimeField(null=True, help_text="Null after a reading that failed.")
    next_check_at = models.DateTimeField(null=True)
    is_left_to_a_person = models.BooleanField(default=False)
    told_of = models.JSONField(default=list, help_text="Stripe's ids of what moved no money.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "instalment"],
                condition=~models.Q(instalment=""),
                name="one_charge_per_instalment",
            )
        ]
        indexes = [
            models.Index(fields=["merchant", "status"]),
            models.Index(fields=["merchant", "next_check_at"]),
        ]

    @property
    def money(self) -> Money:
        return self.case.money(self.amount)

    @property
    def external_id(self) -> str:
        """Of its receipt."""
        return f"{RECEIPT_PREFIX}{self.intent_id}"

    @property
    def subject(self) -> str:
        return f"stripe-attempt:{self.pk}"


class RefundRequest(MerchantOwned):
    """Stored before Stripe is asked, so that asking again cannot refund twice."""

    attempt = models.ForeignKey(Attempt, on_delete=models.PROTECT, related_name="refund_requests")
    key = models.UUIDField(default=uuid.uuid4)
    amount = models.BigIntegerField()
    asked_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["attempt"], condition=models.Q(closed_at=None), name="one_open_refund"
            )
        ]


class Event(MerchantOwned):
    """Only says what to read again. Nothing else in an event is kept, or believed."""

    account = models.ForeignKey(Account, on_delete=models.PROTECT, related_name="+")
    stripe_id = models.CharField(max_length=255)
    type = models.CharField(max_length=100)
    about = models.CharField(max_length=255, blank=True, help_text="A session or PaymentIntent.")
    received_at = models.DateTimeField()
    processed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account", "stripe_id"], name="one_stripe_event_per_id")
        ]
        indexes = [models.Index(fields=["merchant", "processed_at"])]
