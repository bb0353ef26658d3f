"""The words and signs by which a bank's table tells money in from money out."""

import re
from decimal import Decimal
from functools import lru_cache

from intake.readers.amounts import parse_amount
from intake.readers.text import words

IN, OUT = 1, -1

_MARKS = {
    **dict.fromkeys("c cr crdt credit h haben haber bij in incoming eingang abono".split(), IN),
    **dict.fromkeys("d dr db dbit debit s soll debe af out outgoing ausgang cargo".split(), OUT),
    **dict.fromkeys(["debet", "od"], OUT),  # OD: an overdrawn balance
}
_IN_WORDS = re.compile(
    r"\b(credit(?! card)|deposit|dep|dslip|received|incoming|inward|in$|gutschr\w*|\w*eingang"
    r"|einzahlung|recu|recibida|remise|versement|abono|ingreso|bijschrijving|bgc|fpi)\b"
)
_OUT_WORDS = re.compile(
    r"\b(debit|withdrawal|sent|outgoing|outward|out$|purchase|pos|fee|charge|card payment"
    r"|\w*lastschrift|belastung|\w*ausgang|auszahlung|prelevement|retrait|emis"
    r"|cargo|adeudo|afschrijving|deb|dd|fpo)\b"
)
_SUFFIX = re.compile(r"(?<![A-Z])(CR|DR|DB|OD|[CDHS](?!\$))(?![A-Z])\.?", re.IGNORECASE)


def marked_side(cell: str) -> int:
    """`IN` or `OUT` for a cell that says only that, else 0."""
    return {"+": IN, "-": OUT}.get(cell) or _MARKS.get(words(cell), 0)


@lru_cache(maxsize=1024)
def worded_side(cell: str) -> int:
    text = words(cell)
    return marked_side(cell) or bool(_IN_WORDS.search(text)) - bool(_OUT_WORDS.search(text))


def bank_amount(cell: str, decimal_mark: str) -> tuple[Decimal, int, str]:
    """The value, the side that a mark beside it names, and its currency sign.

    To a bank CR is money in, where in the books it is a negative.
    """
    marked = _SUFFIX.search(cell)
    amount = parse_amount(_SUFFIX.sub("", cell, 1).strip() if marked else cell, decimal_mark)
    side = marked_side(marked[1]) if marked else 0
    return abs(amount.value) * side if side else amount.value, side, amount.sign


def without_mark(cell: str) -> str:
    return _SUFFIX.sub("", cell, 1).strip() if _SUFFIX.search(cell) else cell
