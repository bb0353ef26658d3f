"""Sets a writer's words around the facts, as text and as HTML."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from agents.diplomat.facts import Facts, Line, Words
from agents.diplomat.phrasebook import Phrasebook, phrasebook
from compliance.money import Money
from compliance.vocabulary import MessageKind, Stage

# Mail programs cut off longer messages, and the pay link with them.
MOST_LINES = 200


@dataclass(frozen=True, slots=True)
class TableRow:
    label: str
    detail: str
    amount: str

    def __str__(self) -> str:
        return f"  {self.label}{self.detail and f', {self.detail}'}: {self.amount}"


@dataclass(frozen=True, slots=True)
class Statement:
    """The part of a message that code writes."""

    rows: list[TableRow]
    total: TableRow | None
    later_heading: str
    later: list[TableRow]
    link_label: str
    button: str
    as_of: str


def table_row(line: Line, *, currency: str, book: Phrasebook) -> TableRow:
    if line.outstanding < 0:
        key = "table.credit" if line.number else "table.unnumbered_credit"
    elif not line.is_balance:
        key = "table.invoice" if line.number else "table.unnumbered"
    elif not line.days_overdue_at_least:
        key = "table.balance"
    else:
        key = "table.balance_aged" if line.days_overdue_at_least > 1 else "table.balance_overdue"
    label = book.say(key, number=line.number, days=(line.days_overdue_at_least or 0) - 1)
    is_owed = line.outstanding > 0
    detail = book.say("table.due", due=book.day(line.due)) if line.due and is_owed else ""
    amount = Money(line.outstanding, currency)
    shown = book.amount(amount) if amount else book.say("table.settled")
    return TableRow(f"{label} ({line.job})" if line.job else label, detail, shown)


def _rows(lines: tuple[Line, ...], facts: Facts, book: Phrasebook) -> list[TableRow]:
    rows = [table_row(line, currency=facts.currency, book=book) for line in lines[:MOST_LINES]]
    if rest := lines[MOST_LINES:]:
        amount = book.amount(facts.money(sum(line.outstanding for line in rest)))
        rows.append(TableRow(book.say("table.more", count=len(rest)), "", amount))
    return rows


def _statement(facts: Facts, book: Phrasebook) -> Statement:
    asks = facts.kind == MessageKind.REMINDER
    total_key = "table.total_due" if facts.stage == Stage.PRE_NOTICE else "table.total_overdue"
    none_is_due = all(
        line.due >= facts.today if line.due else line.is_balance for line in facts.later
    )
    lines = facts.lines if asks else tuple(line for line in facts.lines if line.number)
    return Statement(
        rows=_rows(lines, facts, book) + _rows(facts.credits, facts, book),
        total=TableRow(book.say(total_key), "", book.amount(facts.asking)) if asks else None,
        later_heading=book.say("table.not_yet_due" if none_is_due else "table.also_open"),
        later=_rows(facts.later, facts, book),
        link_label=book.say("table.link" if asks else "table.statement"),
        button=book.say("table.button" if asks else "table.statement_button"),
        as_of=book.say("table.as_of", today=book.day(facts.today)),
    )


def _identity(facts: Facts) -> list[str]:
    sender = facts.sender
    address = ", ".join(sender.postal_address.splitlines())
    return [part for part in (sender.name, address, sender.phone, sender.email) if part]


def render_text(words: Words, facts: Facts) -> str:
    book = phrasebook(facts.locale)
    statement = _statement(facts, book)
    table = [*statement.rows, *filter(None, [statement.total])]
    later = [f"{statement.later_heading}:", *statement.later] if statement.later else []
    paragraphs = [
        words.opening,
        "\n".join(map(str, table)),
        "\n".join(map(str, later)),
        f"{statement.link_label}\n{facts.pay_link}",
        words.closing,
        f"--\n{' · '.join(_identity(facts))}\n{statement.as_of} {book.say('footer.opt_out')}",
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def render_html(words: Words, facts: Facts) -> str:
    book = phrasebook(facts.locale)
    context = {
        "words": words,
        "facts": facts,
        "statement": _statement(facts, book),
        "identity": _identity(facts),
        "opt_out": book.say("footer.opt_out"),
        "stop": book.say("footer.stop"),
        "stop_link": stop_link(facts),
    }
    return render_to_string("email/message.html", context)


def stop_link(facts: Facts) -> str:
    return f"{facts.pay_link}/stop"
