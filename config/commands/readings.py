"""What a file holds, as JSON and for a person."""

from functools import singledispatch
from typing import Any

import click

from config.commands.invocation import count, show_table
from intake.readers.values import Contacts, OpenItem, Receivables

_ROWS_SHOWN = 30


@singledispatch
def as_json(reading: object) -> dict[str, Any]:
    raise TypeError(reading)


@singledispatch
def show(reading: object) -> None:
    raise TypeError(reading)


def summary_json(reading: Receivables | Contacts) -> dict[str, Any]:
    """Everything but the rows."""
    common = {
        "columns": reading.columns,
        "notes": reading.notes,
        "problems": [{"row": p.row, "cause": p.cause} for p in reading.problems],
    }
    if isinstance(reading, Contacts):
        return {"kind": "contacts", **common}
    return {
        "kind": "receivables",
        "level": "customer" if reading.is_summary else "invoice",
        "as_of": reading.as_of,
        "totals": {currency: total.plain for currency, total in reading.totals.items()},
        **common,
    }


@as_json.register
def _(reading: Receivables) -> dict[str, Any]:
    return summary_json(reading) | {"invoices": list(map(_item_json, reading.items))}


def _item_json(item: OpenItem) -> dict[str, Any]:
    return {
        "customer": item.customer,
        "customer_id": item.customer_id or None,
        "job": item.job or None,
        "number": item.number or None,
        "issued": item.issued,
        "due": item.due,
        "bucket": item.bucket.label if item.bucket else None,
        "currency": item.outstanding.currency,
        "outstanding": item.outstanding.plain,
        "email": item.emails[0] if item.emails else None,
    }


@as_json.register
def _(reading: Contacts) -> dict[str, Any]:
    rows = [
        {
            "customer": row.customer,
            "name": row.name or None,
            "email": row.emails[0] if row.emails else None,
            "emails": row.emails,
            "phone": row.phone or None,
            "role": row.role,
        }
        for row in reading.rows
    ]
    return summary_json(reading) | {"rows": rows}


@show.register
def _(reading: Receivables) -> None:
    rows = [
        (i.customer, i.job, i.number, i.bucket.label if i.bucket else i.due or "", i.outstanding)
        for i in reading.items[:_ROWS_SHOWN]
    ]
    headers = ["customer", "job", "number", "age" if reading.is_summary else "due", "outstanding"]
    show_table(headers, rows, right=["outstanding"])
    _show_the_rest(reading, len(reading.items))
    click.echo(headline(reading))


@show.register
def _(reading: Contacts) -> None:
    rows = [(r.customer, r.name, ", ".join(r.emails), r.phone) for r in reading.rows[:_ROWS_SHOWN]]
    show_table(["customer", "name", "email", "phone"], rows)
    _show_the_rest(reading, len(reading.rows))


def _show_the_rest(reading: Receivables | Contacts, total: int) -> None:
    if total > _ROWS_SHOWN:
        click.echo(f"... and {total - _ROWS_SHOWN:,} more.")
    columns = ", ".join(f"{field}={header}" for field, header in reading.columns.items())
    click.echo(f"\nColumns: {columns}")
    show_lines("Note", reading.notes)
    show_lines("Problem", [f"row {p.row}: {p.cause}" for p in reading.problems])


def headline(export: Receivables) -> str:
    noun = "balance" if export.is_summary else "open item"
    totals = " and ".join(map(str, export.totals.values())) or "nothing"
    as_of = f", as of {export.as_of}" if export.as_of else ""
    return f"{count(len(export.items), noun)}, {totals} outstanding{as_of}."


def show_lines(label: str, lines: list[str]) -> None:
    for line in lines[:_ROWS_SHOWN]:
        click.echo(f"{label}: {line}")
    if len(lines) > _ROWS_SHOWN:
        click.echo(f"... and {len(lines) - _ROWS_SHOWN:,} more, which --json lists.")
