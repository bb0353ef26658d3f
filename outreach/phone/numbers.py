"""Telephone numbers. Their library is slow to import, and most runs never meet one."""

from functools import lru_cache
from zoneinfo import ZoneInfo

from accounts.validation import BadValue

_MOST_ZONES = 3  # a toll-free number is in dozens, which says nothing of where it rings


def e164(text: str, *, country: str) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException:
        number = None
    if number is None or number.extension or not phonenumbers.is_valid_number(number):
        raise BadValue(f"{text!r} is not a telephone number that can be dialled directly.")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


@lru_cache(maxsize=1024)
def country_of(number: str) -> str:
    import phonenumbers

    return phonenumbers.region_code_for_number(phonenumbers.parse(number)) or ""


@lru_cache(maxsize=1024)
def zones_of(number: str) -> tuple[ZoneInfo, ...]:
    import phonenumbers
    from phonenumbers import timezone

    names = timezone.time_zones_for_number(phonenumbers.parse(number))
    known = [name for name in names if name != timezone.UNKNOWN_TIMEZONE]
    return tuple(map(ZoneInfo, known)) if len(known) <= _MOST_ZONES else ()
