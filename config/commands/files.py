"""Reading and importing files."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from django.conf import settings
from django.db import connection

from accounts import clock
from cases import books
from cases.customers import customers_without_address
from config.commands import readings
from config.commands.invocation import Invocation, command, count, open_database, pairs, progress
from config.commands.money import receipts_json
from intake.importing import AnotherLayout, Imported, ImportOptions, import_file, read_options
from intake.readers.documents import Preflight
from intake.readers.recognise import Tabular, read_file
from intake.readers.values import ReadOptions, Receivables
from ledger.actor import OPERATOR
from ledger.tenancy import merchant_scope
from outreach.models_in_use import configured_model

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NAMES_SHOWN = 10


def reading_options(function: Callable[..., Any]) -> Callable[..., Any]:
    columns = click.option(
        "--map",
        "columns",
        metavar="FIELD=HEADER",
        multiple=True,
        callback=lambda context, option, values: pairs(values),
        help="Say which column is which. An import remembers it.",
    )
    date_order = click.option(
        "--date-order", type=click.Choice(["dmy", "mdy"]), help="For dates such as 01/02/2026."
    )
    return columns(date_order(function))


@command("inspect", needs="nothing")
@click.argument("file", type=FILE)
@reading_options
def inspect(call: Invocation, file: Path, **options: Any) -> None:
    preflight = Preflight(lambda: configured_model("preflight"))
    with progress(f"Reading {file.name}"):
        as_usual = _as_the_merchant_would(call, ImportOptions(**options))
        reading = read_file(file, as_usual, preflight=preflight)
    call.answer(readings.as_json(reading), lambda: readings.show(reading))


def _as_the_merchant_would(call: Invocation, options: ImportOptions) -> ReadOptions:
    is_embedded = connection.vendor == "sqlite"
    if (
        call.merchant_name
        or not is_embedded
        or Path(settings.DATABASES["default"]["NAME"]).exists()
    ):
        open_database()
        if len(merchants := call.merchants()) == 1:
            with merchant_scope(merchants[0].pk):
                return read_options(options)
    return ReadOptions(columns=options.columns, date_order=options.date_order)


@command("import")
@click.argument("file", type=FILE)
@click.option("--partial", is_flag=True, help="It lists some invoices only, so close no others.")
@click.option("--skip-bad-rows", is_flag=True, help="Store the rest, and hold those invoices.")
@click.option("--replace", "replace_layout", is_flag=True, help="Replace books of another layout.")
@click.option("--customer", metavar="NAME", help="Whose contract or invoice it is.")
@reading_options
def import_command(call: Invocation, file: Path, **options: Any) -> None:
    imported = take_in(call, file, ImportOptions(**options))
    unreachable = []
    if imported.kind in ("receivables", "contacts") or imported.counts.get("new_customers"):
        unreachable = list(customers_without_address().values_list("name", flat=True))

    def show() -> None:
        show_import(imported)
        show_unreachable(unreachable)

    data = {**imported.counts, "notes": imported.notes, "without_address": unreachable}
    if imported.kind == "statement":
        data["receipts"] = receipts_json(imported.receipts)
    read = readings.summary_json(imported.reading) if imported.reading else {}
    call.answer({**read, **data, **imported.outcome, "kind": imported.kind}, show)


def take_in(call: Invocation, file: Path, options: ImportOptions) -> Imported:
    try:
        with progress(f"Importing {file.name}"):
            return import_file(path=file, options=options, actor=OPERATOR, now=clock.now())
    except AnotherLayout as question:
        if call.as_json or not sys.stdin.isatty():
            raise
        click.confirm(f"{question}\nReplace them?", abort=True, err=True)
        return take_in(call, file, replace(options, replace_layout=True))


def show_import(imported: Imported) -> None:
    reading = imported.reading
    if isinstance(reading, Receivables):
        click.echo(f"Read {readings.headline(reading)}")
    done = [f"{n:,} {what.replace('_', ' ')}" for what, n in imported.counts.items() if n]
    click.echo(imported.outcome.get("summary") or f"{', '.join(done) or 'Nothing changed'}.")
    readings.show_lines("Note", imported.notes)
    if isinstance(reading, Tabular):
        readings.show_lines("Skipped", [f"row {p.row}: {p.cause}" for p in reading.problems])


def show_unreachable(names: list[str]) -> None:
    if names:
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        click.echo(
            f"No email address for {count(len(names), 'customer')}: "
            f"{'; '.join(names[:_NAMES_SHOWN])}{more}.\n"
            "Import a contacts file (columns Customer and Email), or add them in the portal."
        )


@command("confirm-books")
def confirm_books(call: Invocation) -> None:
    """Do this only if every payment since that export is recorded in Dunwell."""
    books.confirm_books(actor=OPERATOR, now=clock.now())
    call.answer({"confirmed": True}, "The books count as fresh from today.")
