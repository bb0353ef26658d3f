"""What a file holds, as JSON and for a person."""

import textwrap
from functools import singledispatch
from typing import Any

import click

from cases.terms import TermName, Value, to_json
from compliance.money import totals_by_currency
from config.commands.invocation import count, show_table
from intake.readers.recognise import Reading, Tabular, kind_of
from intake.readers.values import (
    Contacts,
    ContractFile,
    History,
    InvoiceFile,
    OpenItem,
    Receivables,
    Statement,
)
from outreach.mail.reading import ReceivedEmail

_ROWS_SHOWN = 30
_TEXT_SHOWN = 60


@singledispatch
def as_json(reading: object) -> dict[str, Any]:
    raise TypeError(reading)


@singledispatch
def show(reading: object) -> None:
    raise TypeError(reading)


def summary_json(reading: Reading) -> dict[str, Any]:
    """Everything but a table's rows."""
    if not isinstance(reading, Tabular):
        return as_json(reading)
    common = {
        "columns": reading.columns,
        "notes": reading.notes,
        "problems": [{"row": p.row, "cause": p.cause} for p in reading.problems],
    }
    if not isinstance(reading, Receivables):
        return {"kind": kind_of(reading), **common}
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


@as_json.register
def _(reading: History) -> dict[str, Any]:
    rows = [
        {
            "customer": row.customer,
            "customer_id": row.customer_id or None,
            "number": row.number or None,
            "issued": row.issued,
            "due": row.due,
            "settled": row.settled,
            "currency": row.amount.currency,
            "amount": row.amount.plain,
            "disputed": row.disputed,
        }
        for row in reading.rows
    ]
    return summary_json(reading) | {"rows": rows}


@as_json.register
def _(reading: Statement) -> dict[str, Any]:
    rows = [
        {
            "date": credit.date,
            "amount": credit.amount.plain,
            "currency": credit.amount.currency,
            "payer": credit.payer,
            "reference": credit.reference,
        }
        for credit in reading.credits
    ]
    return summary_json(reading) | {"credits": rows}


@as_json.register
def _(file: ContractFile) -> dict[str, Any]:
    reading = file.reading
    return {
        "kind": kind_of(file),
        **dict.fromkeys(TermName),
        **{name: to_json(term.value) for name, term in reading.terms.items()},
        "passages": {name: term.passage for name, term in reading.terms.items()},
        "parties": reading.parties,
        "dated": file.dated,
        "is_amendment": reading.is_amendment,
        "amendments": reading.amendments,
        "notes": file.notes,
    }


@as_json.register
def _(reading: InvoiceFile) -> dict[str, Any]:
    return {
        "kind": kind_of(reading),
        "format": reading.format,
        "credit_note": reading.is_credit_note,
        "number": reading.number or None,
        "buyer": reading.buyer or None,
        "issued": reading.issued,
        "due": reading.due,
        "currency": reading.total.currency,
        "total": reading.total.plain,
        "outstanding": reading.outstanding.plain,
        "notes": reading.notes,
    }


@as_json.register
def _(reading: ReceivedEmail) -> dict[str, Any]:
    return {
        "kind": kind_of(reading),
        "type": reading.type,
        "text": reading.text,
        "sender": reading.sender,
        "subject": reading.subject,
        "failed_recipients": reading.failed_recipients,
    }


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


@show.register
def _(reading: History) -> None:
    rows = [
        (r.customer, r.number, r.due, r.settled, r.amount, "disputed" if r.disputed else "")
        for r in reading.rows[:_ROWS_SHOWN]
    ]
    show_table(["customer", "number", "due", "settled", "amount", ""], rows, right=["amount"])
    _show_the_rest(reading, len(reading.rows))
    late = sum(row.settled > row.due for row in reading.rows)
    click.echo(f"A history of {count(len(reading.rows), 'paid invoice')}, {late:,} paid late.")


@show.register
def _(reading: Statement) -> None:
    rows = [
        (c.date, c.amount, c.payer[:_TEXT_SHOWN], c.reference[:_TEXT_SHOWN])
        for c in reading.credits[:_ROWS_SHOWN]
    ]
    show_table(["date", "amount", "payer", "reference"], rows, right=["amount"])
    _show_the_rest(reading, len(reading.credits))
    totals = totals_by_currency(credit.amount for credit in reading.credits)
    received = " and ".join(map(str, totals.values())) or "nothing"
    click.echo(f"A bank statement with {count(len(reading.credits), 'credit')}: {received} in.")


@show.register
def _(file: ContractFile) -> None:
    reading = file.reading
    what = "An amendment" if reading.is_amendment else "A contract"
    dated = f" of {file.dated}" if file.dated else ""
    click.echo(f"{what}{dated}. Parties: {'; '.join(reading.parties) or 'not found'}.")
    for name in TermName:
        if term := reading.terms.get(name):
            show_term(name, term.value, term.passage)
        else:
            click.echo(f"\n{name}: not found")
    show_lines("Amendment", [] if reading.is_amendment else list(reading.amendments))
    show_lines("Note", file.notes)


def show_term(name: TermName, value: Value | None, passage: str, status: str = "") -> None:
    click.secho(f"\n{name}: {'struck out' if value is None else value}{status}", bold=True)
    if passage:
        click.echo(textwrap.fill(f"“{passage}”", 96, initial_indent="  ", subsequent_indent="  "))


@show.register
def _(reading: InvoiceFile) -> None:
    click.secho("Credit note, never chased" if reading.is_credit_note else "Invoice", bold=True)
    for name in ("number", "buyer", "issued", "due"):
        click.echo(f"{name:<13}{getattr(reading, name) or 'not found'}")
    click.echo(f"{'total':<13}{reading.total}\n{'outstanding':<13}{reading.outstanding}")
    show_lines("Note", reading.notes)


@show.register
def _(reading: ReceivedEmail) -> None:
    click.echo(f"An email from {reading.sender or 'no sender'}: {reading.type.replace('_', ' ')}")
    show_lines("Failed", list(reading.failed_recipients))
    click.echo(f"Subject: {reading.subject}\n\n{reading.text}")


def _show_the_rest(reading: Tabular, total: int) -> None:
    if total > _ROWS_SHOWN:
        click.echo(f"... and {total - _ROWS_SHOWN:,} more.")
    columns = ", ".join(f"{field}={header}" for field, header in reading.columns.items())
    click.echo(f"\nColumns: {columns}" if columns else "")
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
