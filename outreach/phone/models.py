import secrets
import uuid
from enum import StrEnum

from django.conf import settings
from django.db import models

from accounts.models import MerchantOwned, choices
from cases.models import Case, Customer


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Line(MerchantOwned):
    """The merchant's own Twilio account and number: carriers want the party owed (SMS-1P)."""

    account_sid = models.CharField(max_length=34, blank=True)
    encrypted_auth_token = models.TextField(blank=True)
    number = models.CharField(max_length=16, blank=True, help_text="Blank until it is connected.")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    transfer_number = models.CharField(max_length=16, blank=True)
    faq = models.JSONField(default=list, help_text="Pairs of question and answer.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant"], name="one_line")]

    def hook(self, path: str) -> str:
        return f"{settings.DUNWELL_BASE_URL}/hooks/twilio/{self.token}/{path}"


class Consent(MerchantOwned):
    """A person's leave to be called by an artificial voice (TC-AI). It is never deleted."""

    customer = models.ForeignKey(Customer, on_delete=models.PROTECT, related_name="consents")
    number = models.CharField(max_length=16, db_index=True)
    name = models.CharField("whose number it is", max_length=200)
    covers_calls = models.BooleanField(default=True)
    covers_texts = models.BooleanField(default=False)
    given_on = models.DateField()
    source = models.CharField(max_length=300)
    voided_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name}, {self.number}"


class DoNotCall(MerchantOwned):
    """Stops calls and texts to a number, whichever customer it turns up under (TC-DNC)."""

    number = models.CharField(max_length=16)
    by_keyword = models.BooleanField(default=False, help_text="Only then can START undo it.")
    asked_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "number"], name="one_stop")]


class Keyword(MerchantOwned):
    """A STOP or START that was texted. Its SID keeps an old one from being acted on again."""

    sid = models.CharField(max_length=40)
    number = models.CharField(max_length=16)
    word = models.CharField(max_length=20)
    received_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "sid"], name="one_keyword")]


class CallStatus(StrEnum):
    DIALLING = "dialling"
    TALKING = "talking"
    ENDED = "ended"


class Call(MerchantOwned):
    case = models.ForeignKey(Case, null=True, on_delete=models.PROTECT, related_name="calls")
    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Its delivery's, if ours.")
    sid = models.CharField(max_length=40, blank=True, db_index=True)
    number = models.CharField(max_length=40)
    is_returned = models.BooleanField(default=False)
    status = models.CharField(
        max_length=10, choices=choices(CallStatus), default=CallStatus.DIALLING.value
    )
    stored_facts = models.JSONField(null=True, help_text="Null where it only takes a message.")
    case_revision = models.IntegerField(default=0, help_text="After the call's own last effect.")
    outcome = models.CharField(max_length=20, blank=True)
    reached_them = models.BooleanField(default=False)
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Call {'from' if self.is_returned else 'to'} {self.number}"


class CallTurn(MerchantOwned):
    """Stored with its effects before a word is spoken, so a repeated webhook only replays it."""

    call = models.ForeignKey(Call, on_delete=models.PROTECT, related_name="turns")
    number = models.IntegerField()
    heard = models.TextField(blank=True)
    said = models.TextField()
    state = models.JSONField()
    is_last = models.BooleanField(default=False)
    transfers = models.BooleanField(default=False)
    twiml = models.TextField(blank=True, help_text="As it was first given.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["call", "number"], name="one_per_turn")]


class Clip(MerchantOwned):
    """Spoken words, kept for a day for Twilio to fetch."""

    token = models.CharField(max_length=40, unique=True, default=new_token)
    digest = models.CharField(max_length=64, db_index=True)
    mp3 = models.BinaryField()
    made_at = models.DateTimeField(db_index=True)
