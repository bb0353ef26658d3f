"""What the readers find in a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from compliance.money import Money, totals_by_currency
from compliance.refusal import Refusal


class UnreadableFile(Refusal):
    """The file as a whole cannot be used. The message names the file and the cause."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    currency: str = "USD"  # for a file that names none
    country: str = "US"  # settles day and month when no date does
    date_order: Literal["dmy", "mdy"] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> header, from a person
    remembered: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by `headers_key`


@dataclass(frozen=True, slots=True)
class Problem:
    """A row that cannot be read, with whatever is still known of whose it is."""

    row: int
    cause: str
    customer: str = ""
    customer_id: str = ""
    number: str = ""


@dataclass(frozen=True, slots=True)
class AgeBucket:
    label: str
    youngest: int | None  # days overdue; None where it is not yet due
    oldest: int | None  # None where it has no upper end


@dataclass(frozen=True, slots=True)
class OpenItem:
    """An invoice, a credit (negative), or one bucket of a summary's row."""

    row: int
    customer: str  # the one that pays
    outstanding: Money
    customer_id: str = ""
    job: str = ""  # the branch or job under that customer
    number: str = ""
    gross: Money | None = None
    issued: date | None = None
    due: date | None = None
    bucket: AgeBucket | None = None  # on a summary only
    emails: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Receivables:
    items: list[OpenItem]
    settled: list[OpenItem]  # rows marked paid or void, or with nothing open
    problems: list[Problem]
    notes: list[str]
    is_summary: bool
    as_of: date | None
    company: str
    columns: dict[str, str]  # field -> header, as read
    headers_key: str  # the same for files with the same headers
    layout: str  # the same for the same report, whatever its optional columns

    @property
    def totals(self) -> dict[str, Money]:
        return totals_by_currency(item.outstanding for item in self.items)


@dataclass(frozen=True, slots=True)
class ContactRow:
    row: int
    customer: str
    customer_id: str = ""
    name: str = ""
    emails: tuple[str, ...] = ()
    role: Literal["to", "copy", "escalation"] = "to"
    phone: str = ""
    country: str = ""  # ISO 3166 alpha-2
    region: str = ""
    timezone: str = ""
    language: str = ""  # ISO 639-1
    job: str = ""  # the branch or job under that customer


@dataclass(frozen=True, slots=True)
class Contacts:
    rows: list[ContactRow]
    problems: list[Problem]
    notes: list[str]
    columns: dict[str, str]
    headers_key: str
