"""Receipts for the books."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from compliance.money import Money, totals_by_currency
from compliance.refusal import Refusal
from config.commands.invocation import Invocation, command, count, show_table
from payments.exporting import as_csv, book_rows

_DAY = click.DateTime(["%Y-%m-%d"])


@command("receipts")
@click.option("--from", "first", type=_DAY, help="The first day.")
@click.option("--to", "last", type=_DAY, help="The last day.")
@click.option(
    "--csv", "file", type=click.Path(dir_okay=False, path_type=Path), help="Write this file."
)
def receipts(
    call: Invocation, first: datetime | None, last: datetime | None, file: Path | None
) -> None:
    rows = book_rows(first=first.date() if first else None, last=last.date() if last else None)
    amounts = [Money.exact(row.amount, row.currency) for row in rows]
    net = " and ".join(map(str, totals_by_currency(amounts).values())) or "nothing"
    if file:
        try:
            file.write_bytes(as_csv(rows))
        except OSError as error:
            raise Refusal(f"{file} cannot be written ({error.strerror}).") from error

    def show() -> None:
        if rows and not file:
            headers = ["Date", "Customer", "Type", "Invoice", "Amount", "Method", "In the books"]
            table = (
                [r.date, r.customer or r.payer, r.type, r.invoice, money, r.method, r.in_the_books]
                for r, money in zip(rows, amounts, strict=True)
            )
            show_table(headers, table, right=["Amount"])
        where = f" written to {file}" if file else ""
        click.echo(f"{count(len(rows), 'row')}{where}: {net} received net.")

    call.answer([asdict(row) for row in rows], show)
