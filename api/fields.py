"""How ids, amounts and words are written, in and out."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from rest_framework import serializers

from compliance.money import BadAmount, Money, currency_code

Shape = serializers.Serializer[Any]


class Input(Shape):
    """A misspelt name is an error, since ignoring it could chase the wrong sum."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({n: ["This is not known."] for n in sorted(unknown)})
        return super().to_internal_value(data)


class Id(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9]{1,18}$", **options)
        self.validators[-1].message = "This is not an id."  # type: ignore[union-attr]

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        return text and int(text)


class Line(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return " ".join(super().to_internal_value(data).split())


class Day(serializers.DateField):
    default_validators = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 1, 1))]


class Amount(serializers.RegexField):
    """Out, it reads minor units, and their currency at `currency_at` on the same object."""

    default_error_messages = {"invalid": 'Give a decimal string, such as "1234.50".'}

    def __init__(self, currency_at: str = "currency", **options: Any) -> None:
        super().__init__(r"^-?[0-9]{1,18}(\.[0-9]{1,6})?$", **options)
        self._currency = attrgetter(currency_at)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)

    def get_attribute(self, instance: Any) -> str | None:
        minor: Any = super().get_attribute(instance)
        return None if minor is None else Money(minor, self._currency(instance)).plain


class Currency(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[A-Z]{3}$", help_text="ISO 4217.", **options)

    def to_internal_value(self, data: Any) -> str:
        try:
            return currency_code(super().to_internal_value(data))
        except BadAmount as fault:
            raise serializers.ValidationError(str(fault)) from None


class Word(serializers.ChoiceField):
    def __init__(self, words: Iterable[str], **options: Any) -> None:
        super().__init__(list(map(str, words)), **options)

    def to_representation(self, value: Any) -> Any:
        return str(value) or None


class Text(serializers.CharField):
    """Null where it is blank."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: Any) -> Any:
        return str(value) or None


def free_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, **options)


def yes_or_no(**options: Any) -> serializers.BooleanField:
    """For a filter. Left out, it filters nothing."""
    return serializers.BooleanField(required=False, **options)


def money(data: Mapping[str, Any], name: str, currency: str) -> Money:
    try:
        return Money.exact(Decimal(data[name]), currency)
    except BadAmount as fault:
        raise serializers.ValidationError({name: [str(fault)]}) from None
