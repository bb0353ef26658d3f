"""What the merchant pays Dunwell."""

from typing import Any

import click
from django.conf import settings

from accounts import clock
from config.commands.invocation import Invocation, command, show_table
from payments.billing.itemised import COLUMNS, Itemised, itemised
from payments.billing.models import Statement
from payments.billing.standing import current_standing
from payments.billing.syncing import sync_billing
from payments.billing.terms import MONTHLY_PRICE, BillingRefused, Terms


@command("billing")
@click.option("--month", metavar="YYYY-MM", help="Itemise this month's statement.")
@click.option("--sync", is_flag=True, help="First do what the hourly sweep does.")
def billing(call: Invocation, month: str | None, sync: bool) -> None:
    now = clock.now()
    if sync and (fault := sync_billing(now=now)):
        raise BillingRefused(f"Billing is not up to date. {fault}")
    if month:
        _answer_with_statement(call, itemised(month, now=now))
        return
    standing, statements = current_standing(now), list(Statement.objects.order_by("month"))
    data: dict[str, Any] = {"state": standing.state, "summary": standing.summary}
    lines = [standing.summary]
    if settings.DUNWELL_BILLING:
        terms = Terms.current()
        statements.append(itemised(now=now).statement)
        data |= {"price": MONTHLY_PRICE.plain, "rate": terms.rate, "cap": terms.cap.plain}
        share = f"{terms.rate} of cash recovered, up to {terms.cap} a month"
        lines.append(f"Dunwell costs {MONTHLY_PRICE} a month, plus {share}.")
    data["statements"] = [_statement_json(statement) for statement in statements]
    call.answer(data, "\n".join([*lines, *map(_in_a_line, statements)]))


def _answer_with_statement(call: Invocation, shown: Itemised) -> None:
    rows = [item.cells for item in shown.items]

    def show() -> None:
        cells = [["" if cell is None else cell for cell in row] for row in rows]
        show_table(COLUMNS, cells, right=("days_overdue", "amount", "fee_usd"))
        click.echo(_in_a_line(shown.statement))

    lines = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    call.answer(_statement_json(shown.statement) | {"lines": lines}, show)


def _statement_json(statement: Statement) -> dict[str, Any]:
    return {
        "month": f"{statement.month:%Y-%m}",
        "closed": statement.closed_at is not None,
        "due": statement.due.plain,
        "carried_forward": statement.carried_forward.plain,
        "sent": bool(statement.stripe_item),
    }


def _in_a_line(statement: Statement) -> str:
    line = f"{statement}: a share of {statement.due}{'' if statement.closed_at else ' so far'}"
    credit = -statement.carried_forward
    return f"{line}, and a credit of {credit} to carry forward." if credit else f"{line}."
