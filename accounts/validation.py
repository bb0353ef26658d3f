"""Checks on what people type into a model's fields."""

from collections.abc import Collection, Mapping
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import models

from compliance.money import currency_code
from compliance.refusal import Refusal

_NOT_COUNTRIES = frozenset({"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"})


class BadValue(Refusal):
    pass


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def zone_name(text: str) -> str:
    if text.lower() not in _zones():
        raise BadValue(f"{text!r} is not a time zone such as America/Chicago.")
    return _zones()[text.lower()]


def is_country(code: str) -> bool:
    return code.isalpha() and code in Locale("en").territories and code not in _NOT_COUNTRIES


def country_code(text: str) -> str:
    if not is_country(text.upper()):
        raise BadValue(f"{text!r} is not a two-letter country code such as US or GB.")
    return text.upper()


def language_code(text: str) -> str:
    names = {name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2}
    code: str = names.get(text.lower(), text.lower().replace("_", "-").partition("-")[0])
    if code not in names.values():
        raise BadValue(f"{text!r} is not a language such as en, es, fr, de or zh.")
    return code


def email_address(text: str) -> str:
    address = text.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise BadValue(f"{text!r} is not an email address.") from None
    return address


_READERS = {
    "timezone": zone_name,
    "country": country_code,
    "currency": currency_code,
    "email": email_address,
    "language": language_code,
    "region": str.upper,
}


def assign(
    instance: models.Model, values: Mapping[str, str], *, editable: Collection[str]
) -> list[str]:
    """Sets fields from text, without saving. Returns the names of those that changed."""
    changed = []
    for name, text in values.items():
        if name not in editable:
            raise BadValue(f"{name!r} cannot be set. Choose from: {', '.join(editable)}.")
        field = instance._meta.get_field(name)
        assert isinstance(field, models.Field)
        lines = [" ".join(line.split()) for line in text.replace("\0", "").strip().splitlines()]
        value = ("\n" if isinstance(field, models.TextField) else " ").join(lines)
        if value and name in _READERS:
            value = _READERS[name](value)
        if field.max_length and len(value) > field.max_length:
            raise BadValue(f"{name} is limited to {field.max_length} characters.")
        try:
            field.clean(value, instance)
        except ValidationError as error:
            raise BadValue(f"{name}: {error.messages[0]}") from None
        if getattr(instance, name) != value:
            setattr(instance, name, value)
            changed.append(name)
    return changed
