"""Texts that come in."""

import re
from datetime import datetime

from accounts.merchants import current_merchant
from agents.voice.values import DoNotCall
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from ledger.tenancy import current_merchant_id
from outreach.phone.consents import restart_number, stop_number
from outreach.phone.facts import facts_of_nobody
from outreach.phone.hearing import overhear, take_message
from outreach.phone.models import Keyword

# TC-REVOKE names these. Any other way of saying it counts too.
_STOP = {"stop", "stopall", "quit", "end", "revoke", "optout", "cancel", "unsubscribe"}
_START = {"start", "unstop"}


def receive_text(*, sid: str, number: str, body: str, now: datetime) -> str:
    """Returns the fixed answer that carriers require, if any. Twilio confirms a STOP itself."""
    word = re.sub(r"[\W_]", "", body.lower())
    if word in _STOP | _START:
        _obey(sid, number, word, now)
    elif word in ("help", "info"):
        merchant = current_merchant()
        reach_us = merchant.phone or merchant.email
        return f"{merchant.name}: for help, contact {reach_us}. Reply STOP to opt out."
    else:
        if DoNotCall() in overhear(body, facts_of_nobody(now)).effects:
            stop_number(number=number, actor=CUSTOMER, now=now)
        take_message(number=number, subject="A text", text=body, key=sid, now=now)
    return ""


@merchant_lock()
def _obey(sid: str, number: str, word: str, now: datetime) -> None:
    _, is_new = Keyword.objects.get_or_create(
        merchant_id=current_merchant_id(),
        sid=sid,
        defaults={"number": number, "word": word, "received_at": now},
    )
    if is_new and word in _STOP:
        stop_number(number=number, by_keyword=True, actor=CUSTOMER, now=now)
    elif is_new:
        restart_number(number=number, actor=CUSTOMER, now=now)
