"""MT940. The library parses one field at a time, so that a bad one spoils only its entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from compliance.money import BadAmount, Money, currency_code
from intake.readers.bank.entries import Entry, Findings, joined
from intake.readers.bank.narratives import read_narrative
from intake.readers.text import quoted
from intake.readers.values import Problem, ReadOptions, Statement

_FIELD = re.compile(r":(1[23]|2[0158]|34|6[01245]|86|90|NS)[A-Z]?:(.*)")
_ENVELOPE = re.compile(r"-\s*$|-?\}|\{\d:|-XXX")
_CONTROL = re.compile("[\x01-\x03]")
_CURRENCY = re.compile(r"(?:[CD]\d{6})?([A-Z]{3})")


@dataclass(slots=True)
class _Field:
    row: int
    tag: str
    lines: list[str]
    narrative: list[str] = field(default_factory=list)  # of an entry: the :86: below it


def is_mt940(start: str) -> bool:
    tags = {found.tag for found in _fields(start[:20_000])}
    return bool(tags & {"20", "25"} and tags & {"60", "61"})


def read_mt940(text: str, options: ReadOptions) -> Statement:
    found = Findings()
    name, account, currency = "", "", options.currency
    opening: Decimal | None = None
    moved = Decimal(0)
    fields = list(_fields(text))
    for current in fields:
        first = current.lines[0].strip()
        if current.tag in ("34", "60") and (named := _CURRENCY.match(first)):
            currency = named[1]
        try:
            match current.tag:
                case "20" | "28":
                    name = first
                case "25":
                    account = first
                case "60":
                    opening, moved = _balance(first), Decimal(0)
                case "61":
                    entry = _entry(current, currency, account)
                    found.add(entry)
                    moved += entry.amount.decimal
                case "62" if opening is not None:
                    opened, opening = opening, None
                    found.check_balances(name, opened, moved, _balance(first))
        except BadAmount as error:
            found.problems.append(Problem(current.row, str(error)))
        except (ValueError, ArithmeticError):
            if current.tag == "61":
                found.problems.append(Problem(current.row, f"{quoted(first)} is not an entry"))
            else:
                found.notes.append(f"The balance {quoted(first)} is unreadable.")
    if opening is not None:
        found.notes.append("The last statement has no closing balance; the file may be cut off.")
    return found.statement()


def _fields(text: str) -> Iterator[_Field]:
    """An entry comes with its narrative; a narrative of the whole statement is dropped."""
    held: _Field | None = None
    lines: list[str] = []
    # Old German files end their lines with @@.
    text = _CONTROL.sub("", text).replace("@@", "\n").replace("{4::", "{4:\n:")
    for row, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        start = _FIELD.match(line)
        if start is None:
            if _ENVELOPE.match(line):
                lines = []
            elif line:
                lines.append(line)
        elif start[1] in ("86", "NS"):
            lines = held.narrative if held and held.tag == "61" else []
            lines.append(start[2])
        else:
            if held:
                yield held
            lines = [start[2]]
            held = _Field(row, start[1], lines)
    if held:
        yield held


def _balance(line: str) -> Decimal:
    from mt940.tags import OpeningBalance

    parts = _parts(OpeningBalance().re, line.replace(".", ","))
    return _decimal(parts["amount"]) * (-1 if parts["status"].upper() == "D" else 1)


def _entry(source: _Field, currency: str, account: str) -> Entry:
    from mt940 import models, processors, tags

    # This variant allows the long references that several banks write.
    tag, statement = tags.StatementGLS(), models.Transactions()
    first, *rest = (line.strip() for line in source.lines)
    if rest and not re.search(r"[CD][A-Z]? ?\d", first):
        first += rest.pop(0)
    parts = _parts(tag.re, re.sub(r"^(\d+ *R?[CD][A-Z]?\d+)\.", r"\1,", first))
    data = tag(statement, processors.date_fixup_pre_processor(statement, tag, dict(parts)))
    booked: Any = data.get("entry_date") or data["date"]
    mark, value = parts["status"].upper(), _decimal(parts["amount"])
    narrative = read_narrative(source.narrative)
    own = parts["customer_reference"]
    return Entry(
        source.row,
        date(booked.year, booked.month, booked.day),
        Money.rounded(value if mark in ("C", "RD") else -value, currency_code(currency)),
        payer=narrative.payer,
        reference=narrative.reference
        if narrative.payer and narrative.reference
        else joined([narrative.reference, *rest, own]),
        account=account,
        label=narrative.label,
        is_reversal=mark.startswith("R"),
    )


def _parts(pattern: re.Pattern[str], line: str) -> dict[str, Any]:
    # The tag's own `parse` would log the line, and with it a customer's details.
    if found := pattern.match(line):
        return found.groupdict()
    raise ValueError(line)


def _decimal(amount: str) -> Decimal:
    return Decimal(amount.replace(",", "."))
