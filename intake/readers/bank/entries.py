"""A statement's entries, whatever its format, and which of them are credits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from compliance.money import Money
from intake.readers.text import MAX_NAME, clean, fold, quoted
from intake.readers.values import BankCredit, Problem, Statement

MAX_REFERENCE = 1000
CREDIT_CARD = (
    "it is a credit card statement, whose credits are the business's own repayments. "
    "Export the bank account that customers pay into instead."
)
_PLACEHOLDERS = frozenset({"notprovided", "not provided", "nonref", "n/a", "-", "--"})
_RETURNED = re.compile(
    r"\b(returned|return (item|of)|reversal|reversed|chargeback|bounced|nsf|unpaid (che|item)"
    r"|retoure?\b|rue?ck(last|buch|ue?berw|scheck)|storn[oe]|impaye|rejet|devolucion|devuelto"
    r"|terugboeking)"
)


@dataclass(frozen=True, slots=True)
class Entry:
    row: int
    date: date
    amount: Money  # negative where money left the account
    payer: str = ""
    reference: str = ""
    account: str = ""
    label: str = ""  # the bank's name for the kind of entry
    is_reversal: bool = False

    def __str__(self) -> str:
        text = joined([self.payer, self.reference]) or self.label
        amount = Money(abs(self.amount.minor), self.amount.currency)
        return f"{amount} on {self.date}" + (f" ({quoted(text)})" if text else "")


@dataclass(slots=True)
class Findings:
    """What a reader has found so far."""

    credits: list[BankCredit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        if not entry.amount:
            return
        is_returned = _RETURNED.search(fold(f"{entry.label} {entry.reference}"))
        if entry.amount.minor < 0:
            if entry.is_reversal or is_returned:
                self.notes.append(
                    f"{entry} was reversed or returned. If it was a customer's payment, undo it."
                )
            return
        if entry.is_reversal:
            self.notes.append(f"{entry} reverses a debit, and was left out.")
            return
        if is_returned:
            self.notes.append(f"{entry} may be a returned item, not a customer's payment.")
        payer = joined([entry.payer])[:MAX_NAME].rstrip()
        reference = clean(entry.reference or ("" if payer else entry.label))[:MAX_REFERENCE]
        account = clean(entry.account)[:MAX_NAME]
        texts = payer, reference.rstrip(), account
        self.credits.append(
            BankCredit(entry.row, entry.date, entry.amount, *texts, bool(is_returned))
        )

    def check_balances(self, name: str, opening: Decimal, moved: Decimal, closing: Decimal) -> None:
        if opening + moved != closing:
            self.notes.append(
                f"The balances of statement {quoted(name)} do not tie: its entries lead to "
                f"{opening + moved:,f}, but it closes at {closing:,f}. Entries may be missing."
            )

    def statement(self, columns: dict[str, str] | None = None, key: str = "") -> Statement:
        problems = sorted(self.problems, key=lambda problem: problem.row)
        return Statement(self.credits, problems, self.notes, columns or {}, key)


def joined(parts: Iterable[str]) -> str:
    """One line, without placeholders, or parts that another one repeats."""
    kept: list[str] = []
    for part in map(clean, parts):
        is_repeated = any(f" {part} " in f" {other} " for other in kept)
        if part and part.lower() not in _PLACEHOLDERS and not is_repeated:
            kept = [other for other in kept if f" {other} " not in f" {part} "] + [part]
    return " ".join(kept)
