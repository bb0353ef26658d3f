"""The case that every example is about."""

from datetime import date

from agents.diplomat.facts import Facts, Line, Sender
from compliance.vocabulary import MessageKind, Stage

FACTS = Facts(
    kind=MessageKind.REMINDER,
    stage=Stage.FIRM,
    today=date(2026, 3, 11),
    locale="en_US",
    currency="USD",
    sender=Sender(name="Northwind Supply", email=""),
    customer="Harbor Cafe LLC",
    contact="Dana Reyes",
    pay_link="https://pay.example.com/p/abc123",
    lines=(
        Line(
            invoice_id=1,
            number="INV-1042",
            gross=16_800_00,
            outstanding=8_400_00,
            due=date(2026, 2, 9),
        ),
    ),
)
