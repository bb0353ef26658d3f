"""Every number in the prose, in digits or words, with the values that it could stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from compliance.money import Money, exponent
from compliance.wording.currencies import read_currency
from compliance.wording.number_words import CHINESE_SCALES, SCALES, find_number_words
from compliance.wording.prose import MASK, Prose, Span

_DIGITS = re.compile(
    r"""
    (?=[0-9])
    (?: [0-9]{1,3} (?: [ '][0-9]{3}(?![0-9]) ){1,6} (?: [.,][0-9]{1,3}(?![0-9]) )?
      | [0-9]++ (?: [.,][0-9]++ )*+ )
    """,
    re.VERBOSE,
)
_MULTIPLIERS = {
    **{word: scale for word, scale in SCALES.items() if not word.startswith("cent")},
    **CHINESE_SCALES,
    **{"k": 1000, "m": 10**6, "mio": 10**6},
}
_MULTIPLIER = re.compile(rf" ?({'|'.join(_MULTIPLIERS)})(?![a-z'])")
_GROUPED = re.compile(r"[0-9]+|[0-9]{1,3}([.,' ])(?:[0-9]{2,3}\1)*[0-9]{3}")
_CENTS = re.compile(r" (?:cents?|centavos|centimos|centimes|pence)\b")
_BEFORE_CENTS = re.compile(r",? (?:(?:and|con|y|et|und) )?")
_REFERENCE_LEAD = re.compile(r"(?:[a-z0-9#/-]|\b(?:invoice|factur[ae]|rechnung|n[°or]\.?) )$")
_MOST_DIGITS = 24


@dataclass(frozen=True, slots=True)
class Figure:
    span: Span
    value: Decimal | None  # None where the separators make no sense
    currencies: frozenset[str] | None  # None for a bare figure
    is_plain: bool  # a whole number with no separator or multiplier, as a count would be
    in_words: bool = False
    in_thousandths: Decimal | None = None  # 8.400, in a currency with three decimals

    def states(self, amount: Money) -> bool:
        if self.currencies is not None and amount.currency not in self.currencies:
            return False
        if self.in_thousandths is not None and exponent(amount.currency) == 3:
            return abs(amount.decimal) in (self.value, self.in_thousandths)
        return abs(amount.decimal) == self.value


def find_figures(prose: Prose, text: str) -> list[Figure]:
    """Those in `text`, a view of the prose with dates and the like masked."""
    figures: list[Figure] = []
    for figure in sorted([*_in_digits(prose, text), *_in_words(prose, text)], key=_position):
        last = figures[-1] if figures else None
        if last and figure.in_words and figure.span.start < last.span.end:
            continue  # the "thousand" of "8 thousand"
        if (cents := _CENTS.match(text, figure.span.end)) and figure.value is not None:
            span, value = Span(figure.span.start, cents.end()), figure.value / 100
            if last and last.value and _BEFORE_CENTS.fullmatch(text, last.span.end, span.start):
                figures[-1] = replace(
                    last, span=Span(last.span.start, span.end), value=last.value + value
                )
            else:
                figures.append(Figure(span, value, None, is_plain=False))
        else:
            figures.append(figure)
    return figures


def _position(figure: Figure) -> Span:
    return figure.span


def _in_digits(prose: Prose, text: str) -> Iterator[Figure]:
    position = 0
    while match := _DIGITS.search(text, position):
        written, (start, position) = match[0], match.span()
        first = written.partition(" ")[0]
        if first != written and _ends_a_reference(prose, Span(start, start + len(first))):
            written, position = first, start + len(first)
        value, thousandths = _read(written)
        multiplier = _MULTIPLIER.match(text, position)
        if multiplier and value is not None:
            value, thousandths = (thousandths or value) * _MULTIPLIERS[multiplier[1]], None
            position = multiplier.end()
        span, currencies = read_currency(prose, Span(start, position))
        is_plain = written.isdigit() and not multiplier
        yield Figure(span, value, currencies, is_plain, in_thousandths=thousandths)


def _ends_a_reference(prose: Prose, digits: Span) -> bool:
    """Whether "INV-104 250,00 €" is an invoice and its amount, rather than one figure."""
    lead = prose.unnamed[max(0, digits.start - 12) : digits.start]
    return prose.facts.cover(digits) and bool(_REFERENCE_LEAD.search(lead))


def _in_words(prose: Prose, text: str) -> Iterator[Figure]:
    for words, value in find_number_words(prose):
        written = text[words.start : words.end]
        if MASK in written or prose.facts.cover(words):
            continue
        span, currencies = read_currency(prose, words)
        # Alone, these are idioms: "a thousand thanks", "per cent", 千万.
        is_idiom = (
            written in SCALES or not written.strip("".join(CHINESE_SCALES)) or written == "万一"
        )
        if currencies is not None or not is_idiom:
            yield Figure(span, Decimal(value), currencies, is_plain=True, in_words=True)


def _read(written: str) -> tuple[Decimal | None, Decimal | None]:
    """The value, and the other that it has if its last three digits are decimals."""
    if len(written) > _MOST_DIGITS:
        return None, None
    point = max(written.rfind("."), written.rfind(","))
    whole, fraction = written[:point], written[point + 1 :]
    with_decimals = None
    if point > 0 and written[point] not in whole and _GROUPED.fullmatch(whole):
        with_decimals = Decimal(f"{_bare(whole)}.{fraction}")
    if _GROUPED.fullmatch(written):
        return Decimal(_bare(written)), with_decimals
    return with_decimals, None


def _bare(digits: str) -> str:
    return re.sub("[^0-9]", "", digits)
