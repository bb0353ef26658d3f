"""The one case that every training sentence and held-out draft is about."""

from dataclasses import replace
from datetime import date

from compliance.money import Money
from compliance.situation import Wording
from compliance.vocabulary import MessageKind, Stage

_CASE = Wording(
    subject="",
    text="",
    kind=MessageKind.REMINDER,
    stage=Stage.FIRM,
    today=date(2026, 3, 11),
    asking=Money(840_000, "USD"),
    amounts=frozenset(),
    gross_amounts=frozenset({Money(1_680_000, "USD")}),
    paid_amounts=frozenset({Money(840_000, "USD")}),
    dates=frozenset({date(2026, 2, 9)}),
    invoice_numbers=frozenset({"INV-1042"}),
    names=frozenset({"Northwind Supply", "Harbor Cafe LLC", "Dana Reyes"}),
    pay_link="https://pay.example.com/p/abc123",
)


def firm_reminder(text: str) -> Wording:
    """`LINK` in the text stands for the pay link."""
    return replace(_CASE, text=text.replace("LINK", _CASE.pay_link))
