"""Finds a sheet's header row, and applies a person's corrections to what its columns mean."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from intake.readers.buckets import find_buckets
from intake.readers.sheets import HEADER_SEARCH_ROWS, MAX_ROWS, Row, Sheet, too_many_rows
from intake.readers.spellings import Vocabulary, header_key, header_words, match_fields
from intake.readers.text import clean, quoted
from intake.readers.values import ReadOptions, UnreadableFile

_SAMPLE_ROWS = 200


@dataclass(frozen=True, slots=True)
class Table:
    """A sheet split at its header row."""

    sheet: Sheet
    titles: list[Row]
    header_row: int
    headers: Row
    sample: list[Row]  # the first rows below the header

    @property
    def key(self) -> str:
        return _key_of(self.headers)

    def body(self) -> Iterator[tuple[int, Row]]:
        """The rows below the header that are not empty, each with its number."""
        below = islice(enumerate(self.sheet.rows(), 1), self.header_row, None)
        return (numbered for numbered in below if any(numbered[1]))

    def header_at(self, column: int) -> str:
        return clean(self.headers[column]) or _column_name(column)

    def listed_headers(self) -> str:
        named = [quoted(header) for header in self.headers if header]
        return ", ".join(named[:60]) + (", ..." if len(named) > 60 else "")


@dataclass(frozen=True, slots=True)
class Columns:
    table: Table
    fields: dict[str, int]
    chosen: frozenset[str]  # the fields that a person mapped or unmapped

    def __contains__(self, field: str) -> bool:
        return field in self.fields

    def any_of(self, *fields: str) -> bool:
        return any(field in self.fields for field in fields)

    def header(self, field: str) -> str:
        return self.table.header_at(self.fields[field]) if field in self else ""

    def wording(self, field: str) -> str:
        """The field's header in lower case with no spaces or abbreviations, for rules to test."""
        return header_words(self.header(field)).replace(" ", "")

    def sample(self, field: str) -> list[str]:
        at = self.fields.get(field)
        return [row[at] if at is not None and at < len(row) else "" for row in self.table.sample]

    def as_read(self) -> dict[str, str]:
        return {field: self.header(field) for field in self.fields}


def find_table(sheet: Sheet, vocabularies: list[Vocabulary], options: ReadOptions) -> Table | None:
    """None for an empty sheet. Where no header is known, the likeliest row stands in."""
    filled = ((number, row) for number, row in enumerate(sheet.rows(), 1) if any(row))
    top = list(islice(filled, HEADER_SEARCH_ROWS + _SAMPLE_ROWS))
    if not top:
        return None
    rows = [row for _, row in top]
    at = max(
        range(min(len(rows), HEADER_SEARCH_ROWS)),
        key=lambda index: _likeness(rows[index], vocabularies, options),
    )
    if sheet.height - at - 1 > MAX_ROWS:
        raise too_many_rows()
    return Table(sheet, rows[:at], top[at][0], rows[at], rows[at + 1 :])


def _likeness(row: Row, vocabularies: list[Vocabulary], options: ReadOptions) -> tuple[int, ...]:
    keys = {header_key(cell) for cell in row} - {""}
    asked = sum(header_key(header) in keys for header in options.columns.values())
    wordy = [cell if any(map(str.isalpha, cell)) else "" for cell in row]
    known = max(len(match_fields(wordy, vocabulary, [], {})) for vocabulary in vocabularies)
    known += len(find_buckets(row)) if any(wordy) and _has_no_figures(row) else 0
    is_remembered = _key_of(row) in options.remembered
    is_wide = len(keys) > 1
    # Two known words in a title or a row of data must not outweigh a header in other words.
    is_known = known > 2 or (known == 2 and len(keys) <= 4 and "" not in wordy[: len(keys)])
    return is_remembered, asked * is_wide, known * is_known, _has_no_figures(row) * len(keys)


def _has_no_figures(row: Row) -> bool:
    """True unless some cell is mostly digits, as dates and amounts are, and is no age bucket."""
    buckets = find_buckets(row)
    return not any(
        sum(map(str.isdigit, cell)) * 2 > len(cell)
        for column, cell in enumerate(row)
        if column not in buckets
    )


def _key_of(headers: Row) -> str:
    return digest(sorted(filter(None, map(header_key, headers))))


def digest(parts: list[str]) -> str:
    return hashlib.sha256("|".join(parts).encode()).hexdigest()[:16]


def map_columns(table: Table, vocabulary: Vocabulary, options: ReadOptions) -> Columns:
    asked = _located(table, vocabulary, options.columns)
    remembered = _located(table, vocabulary, options.remembered.get(table.key, {}))
    chosen = {
        field: column
        for field, column in remembered.items()
        if column is None or column not in asked.values()
    } | asked
    buckets = find_buckets(table.headers)
    headers = ["" if at in buckets else header for at, header in enumerate(table.headers)]
    fields = match_fields(headers, vocabulary, table.sample, chosen)
    return Columns(table, fields, frozenset(chosen))


def check_mapping(table: Table, vocabulary: Vocabulary, mapping: Mapping[str, str]) -> None:
    for field, header in mapping.items():
        if field not in vocabulary:
            raise UnreadableFile(
                f"{quoted(field)} is not a field. The fields are: {', '.join(vocabulary)}."
            )
        if header.strip() and _column_of(table, header) is None:
            raise UnreadableFile(
                f"it has no column {quoted(header)}. Its headers are: {table.listed_headers()}."
            )


def _located(
    table: Table, vocabulary: Vocabulary, mapping: Mapping[str, str]
) -> dict[str, int | None]:
    """Field to column, or to None where it is unmapped."""
    return {
        field: column
        for field, header in mapping.items()
        if field in vocabulary
        and ((column := _column_of(table, header)) is not None or not header.strip())
    }


def _column_of(table: Table, header: str) -> int | None:
    names = [table.header_at(column) for column in range(len(table.headers))]
    if clean(header) in names:
        return names.index(clean(header))
    letters = [_column_name(column) for column in range(len(names))]
    for candidates in (names, letters):
        keys = [header_key(name) for name in candidates]
        if header_key(header) and header_key(header) in keys:
            return keys.index(header_key(header))
    return None


def _column_name(column: int) -> str:
    letters = ""
    column += 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"column {letters}"
