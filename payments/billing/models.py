from datetime import date, datetime
from enum import StrEnum

from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Invoice
from compliance.money import Money
from payments.billing.terms import usd
from payments.models import Receipt


class Account(MerchantOwned):
    """A merchant as Dunwell's own customer."""

    opened_on = models.DateField()
    trial_ends_at = models.DateTimeField()
    warned_days_ahead = models.IntegerField(null=True, help_text="Of the trial's end, last time.")
    stripe_customer = models.CharField(max_length=255, blank=True, db_index=True)
    read_at = models.DateTimeField(null=True, help_text="When Stripe was last asked, and answered.")
    has_pending_items = models.BooleanField(
        default=False, help_text="Stripe may hold a share that is on no invoice yet."
    )
    fault = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant"], name="one_billing_account")]


class Subscription(MerchantOwned):
    """As Stripe last showed it."""

    stripe_id = models.CharField(max_length=255)
    status = models.CharField(max_length=40, help_text="In Stripe's words.")
    renews_at = models.DateTimeField(null=True)
    cancels_at = models.DateTimeField(null=True)
    past_due_since = models.DateTimeField(null=True)
    first_paid_day = models.DateField(null=True, help_text="Its first whole day after any trial.")
    ended_on = models.DateField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "stripe_id"], name="one_subscription")
        ]

    @property
    def is_paid_up(self) -> bool:
        return self.status in ("active", "trialing")

    @property
    def is_over(self) -> bool:
        return self.status in ("canceled", "incomplete_expired")

    @property
    def next_change(self) -> datetime | None:
        return self.cancels_at or self.renews_at

    def covers(self, day: date) -> bool:
        return (self.first_paid_day or date.max) <= day < (self.ended_on or date.max)


class Statement(MerchantOwned):
    """One closed month. Amounts are US cents; the terms stay as they were when it closed."""

    month = models.DateField(help_text="Its first day.")
    percent = models.DecimalField(max_digits=7, decimal_places=4)
    cap = models.BigIntegerField()
    share = models.BigIntegerField(help_text="The sum of its lines' fees.")
    brought_forward = models.BigIntegerField(help_text="A credit from the month before, or 0.")
    closed_at = models.DateTimeField(null=True)
    stripe_item = models.CharField(max_length=255, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "month"], name="one_statement_a_month")
        ]

    def __str__(self) -> str:
        return f"{self.month:%B %Y}"

    @property
    def due(self) -> Money:
        return usd(max(self.share + self.brought_forward, 0))

    @property
    def carried_forward(self) -> Money:
        return usd(min(self.share + self.brought_forward, 0))


class LineKind(StrEnum):
    RECOVERED = "recovered"
    WITHDRAWN = "withdrawn"
    CAP = "cap"


class Exemption(StrEnum):
    TRIAL = "trial"
    NO_SUBSCRIPTION = "no_subscription"
    OTHER_CURRENCY = "other_currency"


class Line(MerchantOwned):
    """A change in what one receipt recovered of one invoice, or in what a month's cap takes off."""

    append_only = True

    statement = models.ForeignKey(Statement, on_delete=models.PROTECT, related_name="lines")
    kind = models.CharField(max_length=10, choices=choices(LineKind))
    month = models.DateField(help_text="In which the money arrived, and whose terms apply.")
    receipt = models.ForeignKey(Receipt, null=True, on_delete=models.PROTECT, related_name="+")
    invoice = models.ForeignKey(Invoice, null=True, on_delete=models.PROTECT, related_name="+")
    received_on = models.DateField(null=True)
    days_overdue = models.IntegerField(null=True)
    contacted_on = models.DateField(null=True)
    amount = models.BigIntegerField(default=0)
    currency = models.CharField(max_length=3, blank=True)
    exemption = models.CharField(max_length=20, choices=choices(Exemption), blank=True)
    fee = models.BigIntegerField(help_text="US cents.")


class Event(MerchantOwned):
    """A webhook. It only says that Stripe is worth asking, so its body is not kept."""

    stripe_id = models.CharField(max_length=255, unique=True)
    kind = models.CharField(max_length=100)
    received_at = models.DateTimeField()
    handled_at = models.DateTimeField(null=True)
