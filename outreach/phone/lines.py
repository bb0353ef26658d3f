"""Connecting the merchant's Twilio number, and what the agent may say for the merchant."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import F

from accounts.merchants import current_merchant
from accounts.models import Merchant, Role
from accounts.policies import current_policies
from accounts.roles import require_role
from accounts.secrets import encrypt
from accounts.validation import BadValue
from compliance.guard import check_wording
from compliance.money import Money
from compliance.situation import Wording
from compliance.vocabulary import CustomerKind, MessageKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from outreach.mail.transport import NotSent, OutcomeUnknown
from outreach.phone.models import Line
from outreach.phone.numbers import e164

MOST_QUESTIONS = 20
_LONGEST_ANSWER = 400


def connect_line(
    *, account_sid: str, auth_token: str, number: str, actor: Actor, now: datetime
) -> None:
    """Also points the number's calls and texts at Dunwell."""
    from outreach.phone.twilio import Twilio  # the SDK is slow to import

    require_role(actor, Role.OWNER)
    if not settings.DUNWELL_HAS_PUBLIC_URL:
        raise BadValue("Twilio cannot reach this server until its operator gives it an address.")
    if not re.fullmatch(r"AC[0-9a-f]{32}", account_sid) or not re.fullmatch(r"[!-~]+", auth_token):
        raise BadValue("An account SID is AC and 32 characters. Copy it and the token from Twilio.")
    number = e164(number, country=current_merchant().country)
    line, _ = Line.objects.get_or_create(merchant_id=current_merchant_id())
    try:
        hooks = {"voice_url": line.hook("voice"), "sms_url": line.hook("text")}
        Twilio(account_sid, auth_token).take_number(
            number, status_callback=line.hook("status"), **hooks
        )
    except (NotSent, OutcomeUnknown) as fault:
        raise BadValue(fault.cause if isinstance(fault, NotSent) else str(fault)) from None
    secret = encrypt(auth_token)
    _save(actor, now, account_sid=account_sid, encrypted_auth_token=secret, number=number)


def disconnect_line(*, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    _save(actor, now, account_sid="", encrypted_auth_token="", number="")


def instruct_agent(
    *, transfer_number: str, faq: Sequence[tuple[str, str]], actor: Actor, now: datetime
) -> None:
    require_role(actor, Role.OWNER)
    merchant = current_merchant()
    if len(faq) > MOST_QUESTIONS or any(len(q + a) > _LONGEST_ANSWER for q, a in faq):
        raise BadValue(f"Give up to {MOST_QUESTIONS} answers, of {_LONGEST_ANSWER} characters.")
    for _, answer in faq:
        if fault := _fault_in(answer, now):
            raise BadValue(f"The agent cannot say that. {fault}")
    number = transfer_number and e164(transfer_number, country=merchant.country)
    if number and Line.objects.filter(number=number).exists():
        raise BadValue("That is the agent's own number. Give a person's.")
    _save(actor, now, transfer_number=number, faq=list(faq))


def _fault_in(answer: str, now: datetime) -> str:
    """It is said to any customer, so it may state no sum and make no threat."""
    merchant, nothing = current_merchant(), frozenset[Any]()
    wording = Wording(
        subject="A question",
        text=answer,
        kind=MessageKind.ANSWER,
        stage=None,
        today=now.date(),
        asking=Money(0, merchant.currency),
        amounts=nothing,
        gross_amounts=nothing,
        paid_amounts=nothing,
        dates=nothing,
        invoice_numbers=nothing,
        names=frozenset(filter(None, [merchant.name, merchant.email, merchant.phone])),
        pay_link=settings.DUNWELL_BASE_URL,
    )
    policy = current_policies().general
    return check_wording(wording, policy=policy, customer_kind=CustomerKind.CONSUMER).reason


@merchant_lock()
def _save(actor: Actor, now: datetime, **values: object) -> None:
    Line.objects.update_or_create(merchant_id=current_merchant_id(), defaults=values)
    Merchant.objects.filter(pk=current_merchant_id()).update(revision=F("revision") + 1)
    record(Row("line.changed", actor, output={"fields": sorted(values)}), now=now)
