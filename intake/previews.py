"""What a file holds and what its import did, as JSON that can wait for a person."""

from collections.abc import Iterable
from typing import Any

from cases.models import Books
from cases.models.documents import DOCUMENTS_ONLY
from compliance.money import Money, totals_by_currency
from intake.importing import Imported
from intake.readers.bank.vocabulary import STATEMENT
from intake.readers.headers import find_table
from intake.readers.pdfs import is_pdf
from intake.readers.recognise import Tabular, kind_of
from intake.readers.tables import read_sheets
from intake.readers.values import (
    Contacts,
    History,
    ReadOptions,
    Receivables,
    Statement,
    UnreadableFile,
)
from intake.readers.vocabulary import CONTACTS, RECEIVABLES

_ROWS_SHOWN = 8
_LINES_KEPT = 50
_COLUMNS_OFFERED = 200


def preview(table: Tabular) -> dict[str, Any]:
    headings, rows = _first_rows(table)
    found = summary(table) | {
        "columns": table.columns,
        "headings": headings,
        "first_rows": [[str(cell or "") for cell in row] for row in rows],
    }
    if isinstance(table, Receivables):
        books = Books.objects.exclude(layout=DOCUMENTS_ONLY).first()
        found["has_books"] = books is not None
        found["is_another_layout"] = books is not None and books.layout != table.layout
    return found


def summary(table: Tabular) -> dict[str, Any]:
    amounts: Iterable[Money] = ()
    found: dict[str, Any] = {}
    match table:
        case Receivables():
            rows, amounts = len(table.items), (item.outstanding for item in table.items)
            found["as_of"] = table.as_of and table.as_of.isoformat()
            found["customers"] = len({item.customer_id or item.customer for item in table.items})
            found["is_summary"] = table.is_summary
        case Statement():
            rows, amounts = len(table.credits), (credit.amount for credit in table.credits)
        case History():
            rows, amounts = len(table.rows), (row.amount for row in table.rows)
        case Contacts():
            rows = len(table.rows)
    totals = totals_by_currency(amounts)
    return found | {
        "kind": kind_of(table),
        "rows": rows,
        "totals": {currency: total.plain for currency, total in totals.items()},
        "totals_shown": [str(total) for total in totals.values()],
        "notes": table.notes[:_LINES_KEPT],
        "problems": [{"row": p.row, "cause": p.cause} for p in table.problems[:_LINES_KEPT]],
        "problem_count": len(table.problems),
    }


def outcome(imported: Imported) -> dict[str, Any]:
    read = summary(imported.reading) if isinstance(imported.reading, Tabular) else {}
    return read | {
        "kind": imported.kind,
        "counts": imported.counts,
        "notes": imported.notes[:_LINES_KEPT],
        "summary": str(imported.outcome.get("summary", "")),
        "receipts": [receipt.pk for receipt in imported.receipts],
    }


def headers_in(content: bytes, options: ReadOptions, *, key: str = "") -> list[str]:
    """Of the table with that key, else of the widest. Empty for a file that is no table."""
    try:
        sheets = [] if is_pdf(content) else read_sheets(content)
        found = [
            find_table(sheet, vocabularies, options)
            for sheet in sheets
            for vocabularies in ([RECEIVABLES, CONTACTS], [STATEMENT])
        ]
    except UnreadableFile:
        return []
    table = max(filter(None, found), key=lambda t: (t.key == key, len(t.headers)), default=None)
    if table is None or len(table.headers) < 2:
        return []
    names = map(table.header_at, range(min(len(table.headers), _COLUMNS_OFFERED)))
    return list(dict.fromkeys(names))


def _first_rows(table: Tabular) -> tuple[list[str], list[tuple[object, ...]]]:
    match table:
        case Receivables():
            age = "Age" if table.is_summary else "Due"
            return ["Customer", "Number", age, "Email", "Still owed"], [
                (
                    item.customer,
                    item.number,
                    item.bucket.label if item.bucket else item.due and f"{item.due:%d %b %Y}",
                    ", ".join(item.emails),
                    item.outstanding,
                )
                for item in table.items[:_ROWS_SHOWN]
            ]
        case Statement():
            return ["Payer", "Reference", "Date", "Amount"], [
                (c.payer, c.reference[:120], f"{c.date:%d %b %Y}", c.amount)
                for c in table.credits[:_ROWS_SHOWN]
            ]
        case History():
            return ["Customer", "Number", "Due", "Paid", "Amount"], [
                (r.customer, r.number, f"{r.due:%d %b %Y}", f"{r.settled:%d %b %Y}", r.amount)
                for r in table.rows[:_ROWS_SHOWN]
            ]
        case Contacts():
            return ["Customer", "Name", "Email", "Phone"], [
                (r.customer, r.name, ", ".join(r.emails), r.phone) for r in table.rows[:_ROWS_SHOWN]
            ]
