"""One case, and a way to put words about it to the guard."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from compliance.guard import check_wording
from compliance.money import Money
from compliance.policy import Policy
from compliance.situation import Wording
from compliance.verdict import Verdict
from compliance.vocabulary import CustomerKind, MessageKind, Stage

LINK = "https://pay.example.com/p/abc123"
DEFAULT_POLICY = Policy()


def usd(dollars: int, cents: int = 0) -> Money:
    return Money(dollars * 100 + cents, "USD")


CASE = Wording(
    subject="Your account with Northwind Supply",
    text="",
    kind=MessageKind.REMINDER,
    stage=Stage.FIRM,
    today=date(2026, 3, 11),
    asking=usd(8400),
    amounts=frozenset(),
    gross_amounts=frozenset({usd(16800)}),
    paid_amounts=frozenset({usd(8400)}),
    dates=frozenset({date(2026, 2, 9)}),
    invoice_numbers=frozenset({"INV-1042"}),
    names=frozenset({"Northwind Supply", "Harbor Cafe LLC", "Dana Reyes"}),
    pay_link=LINK,
)


def review(
    text: str,
    *,
    policy: Policy = DEFAULT_POLICY,
    customer_kind: CustomerKind = CustomerKind.BUSINESS,
    waived: frozenset[str] = frozenset(),
    **facts: Any,
) -> Verdict:
    wording = replace(CASE, text=text.replace("LINK", LINK), **facts)
    return check_wording(wording, policy=policy, customer_kind=customer_kind, waived=waived)


def read_drafts(name: str) -> list[tuple[str, str]]:
    """Each draft in a table beside this file, with the heading that it stands under."""
    drafts = []
    heading = ""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if re.fullmatch(r"\[[a-z_ ]+\]", line):
            heading = line[1:-1]
        elif not line.startswith("#"):
            drafts.append((heading, line.replace(r"\n", "\n")))
    return drafts
