"""The one way in to the readers: tells what a file is, and reads it."""

from dataclasses import dataclass
from pathlib import Path

from intake.readers.contacts import read_contacts
from intake.readers.headers import Columns, Table, check_mapping, find_table, map_columns
from intake.readers.kinds import Kind, UnknownTable, classify
from intake.readers.receivables import read_receivables
from intake.readers.tables import read_bytes, read_sheets
from intake.readers.text import quoted
from intake.readers.titles import Titles, read_titles
from intake.readers.values import Contacts, ReadOptions, Receivables, UnreadableFile
from intake.readers.vocabulary import CONTACTS, RECEIVABLES


@dataclass(frozen=True, slots=True)
class _Recognised:
    kind: Kind
    table: Table
    titles: Titles
    debts: Columns
    contacts: Columns


def read_file(
    path: Path, options: ReadOptions, *, name: str | None = None
) -> Receivables | Contacts:
    """Raises `UnreadableFile` for the file as a whole; bad rows come back as problems."""
    try:
        return _read(read_bytes(path), options)
    except UnreadableFile as refusal:
        raise UnreadableFile(f"{name or path.name}: {refusal}") from refusal


def _read(data: bytes, options: ReadOptions) -> Receivables | Contacts:
    found: list[_Recognised] = []
    refusals: list[tuple[tuple[bool, int], UnreadableFile]] = []
    for sheet in read_sheets(data):
        if table := find_table(sheet, [RECEIVABLES, CONTACTS], options):
            try:
                found.append(_recognise(table, options))
            except UnreadableFile as refusal:
                weight = (not isinstance(refusal, UnknownTable), len(table.headers))
                refusals.append((weight, refusal))
    if not found:
        if refusals:
            raise max(refusals, key=lambda weighed: weighed[0])[1]
        raise UnreadableFile("it is empty.")

    best = max(found, key=_preference)
    result = _read_table(best, options)
    if others := [quoted(other.table.sheet.name) for other in found if other is not best]:
        read = quoted(best.table.sheet.name)
        result.notes.append(f"Only the sheet {read} was read, not {', '.join(others)}.")
    return result


def _recognise(table: Table, options: ReadOptions) -> _Recognised:
    check_mapping(table, {**RECEIVABLES, **CONTACTS}, options.columns)
    titles = read_titles(table.titles)
    debts, contacts = (map_columns(table, fields, options) for fields in (RECEIVABLES, CONTACTS))
    kind = classify(table, titles, debts, contacts)
    check_mapping(table, RECEIVABLES if kind is Kind.RECEIVABLES else CONTACTS, options.columns)
    return _Recognised(kind, table, titles, debts, contacts)


def _preference(found: _Recognised) -> tuple[bool, bool, bool]:
    """Invoices before a summary of them, and either before contacts; else the first sheet."""
    is_owed = found.kind is Kind.RECEIVABLES
    return bool(found.table.sample), is_owed, is_owed and "number" in found.debts


def _read_table(found: _Recognised, options: ReadOptions) -> Receivables | Contacts:
    match found.kind:
        case Kind.RECEIVABLES:
            return read_receivables(found.debts, found.titles, options)
        case Kind.CONTACTS:
            return read_contacts(found.contacts, balance_header=found.debts.header("outstanding"))
