"""Makes dates and money of the values that Pre-flight found printed on an invoice."""

import re

from agents.preflight.invoice_rules import DATE
from agents.preflight.values import PrintedInvoice
from compliance.money import BadAmount, Money
from intake.readers.amounts import choose_decimal_mark, currency_named, parse_amount
from intake.readers.dates import choose_date_order, date_or_none, due_by_terms
from intake.readers.text import BadCell, clean, quoted
from intake.readers.values import InvoiceFile, ReadOptions, UnreadableFile

_SHARED_SIGNS = ("", "$", "¥")
_DAY_FIRST_CURRENCIES = frozenset({"AUD", "CHF", "EUR", "GBP", "INR", "NZD"})


def interpret(printed: PrintedInvoice, text: str, options: ReadOptions) -> InvoiceFile:
    """The whole `text` helps to settle the decimal mark and the order of day and month."""
    named = currency_named(printed.currency, options.currency)
    currency = named or options.currency
    figures = list(filter(None, [printed.total, printed.outstanding, *printed.paid]))
    mark, mark_note = choose_decimal_mark(figures, separator="", options=options)
    if mark_note:
        every_figure = re.findall(r"\d[\d.,]*\d", DATE.sub("", text))
        mark, mark_note = choose_decimal_mark(every_figure, separator="", options=options)
    # A foreign currency says more of where an invoice was written than the merchant's country.
    is_day_first = currency != options.currency and currency in _DAY_FIRST_CURRENCIES
    order, order_note = choose_date_order(
        [found[0] for found in DATE.finditer(text)],
        spans=[(printed.issued, printed.due)],
        decimal_mark="," if is_day_first else mark,
        options=options,
    )

    def money(figure: str) -> Money | None:
        try:
            return Money.rounded(parse_amount(figure, mark).value, currency) if figure else None
        except (BadCell, BadAmount):
            raise UnreadableFile(f"its figure {quoted(figure)} cannot be read.") from None

    issued = date_or_none(printed.issued, order)
    due = date_or_none(printed.due, order) or (issued and due_by_terms(printed.terms, issued))
    payments = [abs(paid.minor) for paid in map(money, printed.paid) if paid]
    notes = [note for note in (mark_note, order_note) if note]
    if not named:
        notes.append(f"It names no currency, so it was read as {currency}.")
    return InvoiceFile.from_figures(
        format="text",
        number=clean(printed.number).lstrip("# "),
        issued=issued,
        due=due,
        buyer=clean(printed.buyer),
        total=money(printed.total),
        paid=Money(sum(payments), currency),
        outstanding=money(printed.outstanding),
        is_credit_note=printed.is_credit_note,
        is_currency_assumed=not named or printed.currency in _SHARED_SIGNS,
        notes=notes,
        text=text,
    )
