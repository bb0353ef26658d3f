"""What Pre-flight finds in a document."""

from collections.abc import Mapping
from dataclasses import dataclass

from cases.terms import TermName, Value


@dataclass(frozen=True, slots=True)
class Term:
    value: Value | None  # None where an amendment strikes the term out
    passage: str


@dataclass(frozen=True, slots=True)
class ContractReading:
    terms: Mapping[TermName, Term]  # as amended
    parties: tuple[str, ...] = ()
    amendments: tuple[str, ...] = ()  # the passage that opens each
    is_amendment: bool = False  # the whole file amends another
    dated: str = ""  # as written
    dropped: tuple[TermName, ...] = ()  # a model's terms that the text does not bear out


@dataclass(frozen=True, slots=True)
class PrintedInvoice:
    """Each value as it is printed, or blank. Code, not an engine, makes dates and money of them."""

    number: str = ""
    issued: str = ""
    due: str = ""
    terms: str = ""
    currency: str = ""
    total: str = ""
    paid: tuple[str, ...] = ()  # deposits and payments that the total does not allow for
    outstanding: str = ""
    buyer: str = ""
    is_credit_note: bool = False
