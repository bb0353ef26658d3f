"""Addresses at the inbound domain. Each is signed, so that nobody can guess another's."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac

_SIGNED = re.compile(r"(reply|log)-(\d{1,18})-([0-9a-f]{16})@")


def _signature(kind: str, pk: int | str) -> str:
    return salted_hmac("dunwell.inbound", f"{kind}:{pk}", algorithm="sha256").hexdigest()[:16]


def _address(kind: str, pk: int) -> str:
    domain = settings.DUNWELL_INBOUND_DOMAIN
    return f"{kind}-{pk}-{_signature(kind, pk)}@{domain}" if domain else ""


def reply_address(case_id: int) -> str:
    """Blank where there is no inbound domain: replies then go to the merchant's own mailbox."""
    return _address("reply", case_id)


def logging_address(merchant_id: int) -> str:
    return _address("log", merchant_id)


def _named_by(kind: str, recipients: Iterable[str]) -> int | None:
    for found in filter(None, (_SIGNED.search(address.lower()) for address in recipients)):
        if found[1] == kind and constant_time_compare(found[3], _signature(kind, found[2])):
            return int(found[2])
    return None


def case_named_by(recipients: Iterable[str]) -> int | None:
    return _named_by("reply", recipients)


def merchant_named_by(recipients: Iterable[str]) -> int | None:
    return _named_by("log", recipients)
