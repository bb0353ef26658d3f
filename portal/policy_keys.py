"""The policy's keys as a person sees them. All of it is read from the Policy model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any, Literal, get_args, get_origin

from django.http import QueryDict
from pydantic.fields import FieldInfo

from accounts.policies import MERCHANT_WIDE_KEYS, ExceptionClashes, Policies, with_changes
from cases.models import Customer
from compliance.policy import BadPolicy, Group, Policy

_NAMES = {"ach": "ACH", "swift": "SWIFT", "usdc": "USDC", "pre_notice": "Pre-notice"}
_LANGUAGES = {"en": "English", "de": "German", "es": "Spanish", "fr": "French", "zh": "Chinese"}
_INPUTS: dict[object, str] = {int: "number", Decimal: "number", time: "time", str: "prose"}


def name_of(code: str) -> str:
    return _NAMES.get(code) or code.replace("_", " ").capitalize()


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, code)


def wording_name(key: str) -> str:
    language, _, email = key.partition(".")
    return f"{name_of(email)} in {language_name(language)}"


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    group: Group
    label: str
    meaning: str
    unit: str
    law: str
    control: str  # select, ticks, number, time, prose or text; blank if it has its own page
    choices: list[tuple[str, str]]
    least: object
    most: object

    def spell(self, value: object) -> str:
        match value:
            case bool():
                return "Yes" if value else "No"
            case int() | Decimal():
                return f"{value:,} {self.unit}".strip()
            case time():
                return f"{value:%H:%M}"
            case tuple():
                return ", ".join(name_of(str(part)) for part in value) or "None"
            case dict():
                return ", ".join(map(wording_name, value)) or "None"
        return name_of(str(value)) if self.choices else str(value or "None")

    def as_typed(self, value: object) -> list[str]:
        if isinstance(value, tuple):
            return list(map(str, value))
        if isinstance(value, bool | time):
            return [self.spell(value).lower()]
        return ["" if value is None else str(value)]

    def read(self, posted: QueryDict) -> object | None:
        if self.control == "ticks":
            return [tick for tick in posted.getlist(self.name) if tick]
        return str(posted[self.name]).strip() or None


@cache
def keys() -> dict[str, Key]:
    return {name: _key(name, field) for name, field in Policy.model_fields.items()}


def _key(name: str, field: FieldInfo) -> Key:
    shown: Any = field.json_schema_extra or {}
    kind: Any = field.annotation
    if get_origin(kind) is tuple:
        choices = _choices(get_args(kind)[0])
        control = "ticks" if choices else "text"
    else:
        choices = _choices(kind)
        control = "select" if choices else _INPUTS.get(kind, "text")

    def bound(side: str) -> object:
        return next((getattr(m, side) for m in field.metadata if hasattr(m, side)), None)

    return Key(
        name=name,
        group=shown.get("group", Group.OTHER),
        label=field.title or name_of(name),
        meaning=field.description or "",
        unit=shown.get("unit", ""),
        law=shown.get("law", ""),
        control="" if get_origin(kind) is dict else control,
        choices=choices,
        least=bound("ge"),
        most=bound("le"),
    )


def _choices(kind: Any) -> list[tuple[str, str]]:
    if kind is bool:
        return [("yes", "Yes"), ("no", "No")]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [(member.value, name_of(member.value)) for member in kind]
    codes = get_args(kind) if get_origin(kind) is Literal else ()
    return [(code, name_of(code)) for code in codes]


def editable_keys(customer_id: int | None) -> list[Key]:
    hidden = MERCHANT_WIDE_KEYS if customer_id else frozenset()
    return [key for key in keys().values() if key.control and key.name not in hidden]


def inherited_by(customer_id: int | None, policies: Policies) -> Policy:
    return policies.general if customer_id else Policy()


def changes_in(posted: QueryDict, seen: Policies, customer_id: int | None) -> dict[str, object]:
    """Only what the person altered in the version that they saw. None means inherit."""
    typed = {k.name: k.read(posted) for k in editable_keys(customer_id) if k.name in posted}
    before, inherited = seen.for_customer(customer_id), inherited_by(customer_id, seen)
    after = with_changes(seen, {customer_id: typed}).for_customer(customer_id)
    return {
        name: None if getattr(after, name) == getattr(inherited, name) else value
        for name, value in typed.items()
        if getattr(after, name) != getattr(before, name)
    }


def differences(before: Policy, after: Policy) -> Iterator[tuple[str, str, str]]:
    """Each one's label, old value and new value."""
    for key in keys().values():
        old, new = getattr(before, key.name), getattr(after, key.name)
        if old != new:
            yield key.label, key.spell(old), key.spell(new)


def spell_exception(own: Mapping[str, object], policy: Policy) -> list[str]:
    named = (key for key in keys().values() if key.name in own)
    return [f"{key.label}: {key.spell(getattr(policy, key.name))}" for key in named]


def in_plain_words(refusal: BadPolicy) -> str:
    """The refusal names keys, as the command line does. Here they get their labels."""
    if isinstance(refusal, ExceptionClashes):
        customer = Customer.objects.filter(pk=refusal.customer_id).first()
        return f"With the exception for {customer}: {in_plain_words(refusal.clash)}"
    name, equals, rest = str(refusal).partition("=")
    if equals and (key := keys().get(name)):
        cause = rest.rpartition(": ")[2].replace("Input should", "It should")
        if "at least 1 item" in cause:
            cause = "Choose at least one."
        return f"{key.label}: {cause.replace(' (FD-HOURS)', '')} {key.law}".strip()
    labels = {key.name: f"“{key.label}”" for key in keys().values()}
    return re.sub(r"\w+_\w+", lambda word: labels.get(word[0], word[0]), str(refusal))
