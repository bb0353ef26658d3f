"""Matches headers to fields, whatever their case, spacing, abbreviations and word order."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from intake.readers.sheets import Row
from intake.readers.text import words

_ABBREVIATIONS = {
    **dict.fromkeys(["no", "num", "nr", "nbr", "numero", "nummer", "n", "nro"], "number"),
    **dict.fromkeys(["txn", "trans", "trx", "tran"], "transaction"),
    **dict.fromkeys(["cust", "client", "customers", "clients", "debtor"], "customer"),
    **dict.fromkeys(["curr", "ccy", "cur"], "currency"),
    **{"inv": "invoice", "amt": "amount", "bal": "balance", "dt": "date", "doc": "document"},
    **{"ref": "reference", "acct": "account", "pmt": "payment", "orig": "original"},
}
_FILLERS = frozenset({"in", "of", "the", "de", "du", "d", "la", "del", "utc", "gmt"})
# Only these: many other codes are also words (ALL, TOP, TRY, PEN).
_CODES = re.compile(
    r"(?<![a-z])(usd|eur|gbp|cad|aud|nzd|chf|jpy|inr|sgd|hkd|zar|sek|nok|dkk|pln|mxn|brl|aed|cny)"
    r"(?![a-z])|[$£€¥₹]",
    re.IGNORECASE,
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"\(.*\)|\[.*\]")


@dataclass(frozen=True)
class Field:
    """`spellings` are separated by commas, best first.

    One that ends in `?` counts only if the column's cells pass `fits`. So does a header in no
    list whose words match `pattern`, which is the last resort.
    """

    spellings: str
    fits: Callable[[str], bool] = bool
    pattern: str = ""

    @cached_property
    def ranks(self) -> dict[str, tuple[int, bool]]:
        """By key: the spelling's rank, and whether the cells must be looked at."""
        listed = [spelling.strip() for spelling in self.spellings.split(",")]
        ranks: dict[str, tuple[int, bool]] = {}
        for form in range(3):
            for rank, spelling in enumerate(listed):
                ranks.setdefault(_keys(spelling)[form], (rank, spelling.endswith("?")))
        return ranks


Vocabulary = Mapping[str, Field]


def header_key(header: str) -> str:
    return words(header.replace("#", " number ").replace("%", " percent ")).replace(" ", "")


def header_words(header: str) -> str:
    """Abbreviations spelled out; without a currency, which says nothing of the field."""
    text = _HUMP.sub(" ", header).replace("#", " number ").replace("%", " percent ")
    found = words(_CODES.sub(" ", text)).split()
    return " ".join(_ABBREVIATIONS.get(word, word) for word in found if word not in _FILLERS)


def currency_in(header: str) -> str:
    found = _CODES.search(_HUMP.sub(" ", header))
    return found[0] if found else ""


@lru_cache(maxsize=4096)
def _keys(header: str) -> tuple[str, str, str]:
    """From the strictest form to the loosest."""
    spelled = header_words(header).split()
    literal = "#" if header == "#" else header_key(header)
    return literal, "".join(spelled), " ".join(sorted(spelled))


def match_fields(
    headers: Row, vocabulary: Vocabulary, sample: Sequence[Row], taken: Mapping[str, int | None]
) -> dict[str, int]:
    """Field to column. Earlier fields choose first; `taken` holds the choices already made."""
    fields = {name: column for name, column in taken.items() if column is not None}
    named = {at: cell for at, cell in enumerate(headers) if 0 < len(cell) <= 80}
    listed = {
        name: {at: rank for at, cell in named.items() if (rank := _rank(field, cell))}
        for name, field in vocabulary.items()
    }
    for name, field in vocabulary.items():
        ranked = sorted((rank, at, doubt) for at, (rank, doubt) in listed[name].items())
        for _, at, doubt in ranked if name not in taken else ():
            if at not in fields.values() and (not doubt or _fits(field, at, sample)):
                fields[name] = at
                break
    unknown = [at for at in named if not any(at in ranks for ranks in listed.values())]
    for name, field in vocabulary.items():
        for at in unknown if field.pattern and name not in taken else ():
            if name in fields or at in fields.values():
                continue
            text = f"{header_words(named[at])} {'¤' if currency_in(named[at]) else ''}".strip()
            is_filled = not sample or any(row[at] for row in sample if at < len(row))
            if re.search(field.pattern, text) and is_filled and _fits(field, at, sample):
                fields[name] = at
    return fields


def _rank(field: Field, header: str) -> tuple[int, bool] | None:
    for key in _keys(header):
        if key and key in field.ranks:
            return field.ranks[key]
    # "Amount (incl. VAT)" is an amount, though "Due (days)" is no date: the cells must agree.
    bare = _ASIDE.sub("", header)
    if bare != header and "days" not in header.lower() and (found := _rank(field, bare)):
        return found[0] + len(field.ranks), True
    return None


def _fits(field: Field, column: int, sample: Sequence[Row]) -> bool:
    # A row of one cell is a group's heading, and says nothing of the column that it stands in.
    rows = [row for row in sample if column < len(row) and len(row) - row.count("") > 1]
    cells = [row[column] for row in rows if row[column]]
    return sum(map(field.fits, cells)) * 2 >= len(cells)
