"""Finds an invoice's values in its text: by a model where there is one, else by rules."""

import re
from dataclasses import replace

from pydantic import BaseModel

from agents.answers import Answer, by_rules
from agents.asking import Model, Prompt, ask
from agents.preflight import invoice_rules
from agents.preflight.prose import comparable
from agents.preflight.values import PrintedInvoice

PROMPT = Prompt(
    "invoice-1",
    """
You read one invoice or credit note for the business that issued it. Copy each value exactly as it
is printed, without its label. Never work one out, convert it or reformat it. Leave it empty if it
is not printed.

- number: the document's own number, not that of an order, a customer or an account.
- issued, due: the date of the document, and the date by which it must be paid.
- terms: payment terms such as `Net 30`.
- currency: the code or sign of the total's currency.
- total: the whole amount, with tax.
- paid: each deposit, prepayment or part payment already made and not yet taken off that total.
- outstanding: the amount left to pay on this document, without any earlier balance.
- buyer: the name of the customer who is billed, without the address.
""",
)


class InvoiceAnswer(BaseModel):
    number: str
    issued: str
    due: str
    terms: str
    currency: str
    total: str
    paid: list[str]
    outstanding: str
    buyer: str
    is_credit_note: bool


def read_invoice(text: str, *, model: Model | None) -> Answer[PrintedInvoice]:
    ruled = by_rules(lambda: invoice_rules.read_by_rules(text), version=invoice_rules.VERSION)
    if model is None:
        return ruled
    asked = ask(model, PROMPT, {"invoice": text}, InvoiceAnswer, keep=[ruled.value.number])
    if not isinstance(asked, Answer):
        return ruled.after(asked)
    printed = _borne_out(asked.value, text, number=ruled.value.number)
    if printed.total or printed.outstanding:
        return Answer(printed, asked.call)
    return ruled.after(replace(asked.call, failure="It gave no amount that is in the text."))


def _borne_out(answer: InvoiceAnswer, text: str, *, number: str) -> PrintedInvoice:
    def printed(value: str) -> str:
        # Whole figures only: 200.00 is not printed in 1,200.00.
        letters = r"\s*".join(map(re.escape, comparable(value)))
        is_there = letters and re.search(rf"(?<!\d)(?<!\d[.,]){letters}(?![.,]?\d)", page)
        return value.strip() if is_there else ""

    page = " ".join(map(comparable, text.split()))
    return PrintedInvoice(
        number=printed(answer.number) or number,
        issued=printed(answer.issued),
        due=printed(answer.due),
        terms=printed(answer.terms),
        currency=answer.currency if answer.currency in text else "",
        total=printed(answer.total),
        paid=tuple(filter(printed, answer.paid)),
        outstanding=printed(answer.outstanding),
        buyer=printed(answer.buyer),
        is_credit_note=answer.is_credit_note,
    )
