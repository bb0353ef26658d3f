"""Fills an approved line's blanks. Every fact in a line is written here, by code."""

from collections.abc import Callable
from datetime import date
from string import Formatter

from agents.voice.graph import Wording
from agents.voice.speaking import in_words, listed, spelt_out, spoken_amount, spoken_date
from agents.voice.terms import OBLIGATIONS, PAUSE_DAYS, Deal, where_to_call
from compliance.crisis import CrisisLine, crisis_line

_MOST_INVOICES_NAMED = 3


def _sum(deal: Deal, minor: int) -> str:
    return spoken_amount(minor, deal.facts.currency)


def _day(deal: Deal, day: date) -> str:
    return spoken_date(day, deal.facts.today)


def _contact(deal: Deal) -> str:
    facts = deal.facts
    if facts.contact or facts.is_private_person:
        return facts.contact or facts.customer
    return f"the person who looks after the books at {facts.customer}"


def _invoices(deal: Deal) -> str:
    invoices = deal.facts.invoices
    if not invoices:
        return "your account"
    if len(invoices) > _MOST_INVOICES_NAMED:
        oldest = _day(deal, min(invoice.due for invoice in invoices))
        return f"{in_words(len(invoices))} invoices, the oldest of which was due on {oldest}"
    return listed([f"invoice {spelt_out(i.number)}, due on {_day(deal, i.due)}" for i in invoices])


def _crisis(deal: Deal) -> CrisisLine:
    line = crisis_line(deal.facts.country)
    assert line is not None  # else the line's variant is spoken
    return line


# Blanks that give the debt away, and so are only for a confirmed contact.
PRIVATE_BLANKS: dict[str, Callable[[Deal], str]] = {
    "invoices": _invoices,
    "balance": lambda deal: _sum(deal, deal.facts.asking),
    "amount": lambda deal: _sum(deal, deal.amount),
    "rest": lambda deal: _sum(deal, deal.facts.asking - deal.amount),
    "date": lambda deal: _day(deal, deal.pay_on),
    "latest_date": lambda deal: _day(deal, deal.latest_date),
    "plan_offer": lambda deal: (
        f"up to {in_words(deal.most_instalments)} payments within {deal.facts.plan_days} days"
    ),
    "instalments": lambda deal: listed(
        [f"{_sum(deal, part.amount)} on {_day(deal, part.due)}" for part in deal.instalments]
    ),
    "mandate": lambda deal: deal.mandate,
    "answer": lambda deal: deal.facts.faq[deal.number("faq") or 0][1],
}
BLANKS: dict[str, Callable[[Deal], str]] = {
    **PRIVATE_BLANKS,
    "merchant": lambda deal: deal.facts.merchant,
    "contact": _contact,
    "number": lambda deal: where_to_call(deal.facts),
    "callback_date": lambda deal: _day(deal, deal.callback_on),
    "pause_days": lambda _: str(PAUSE_DAYS),
    "link_by": lambda deal: getattr(OBLIGATIONS["send_link"](deal), "by", ""),
    "crisis_name": lambda deal: "the " + _crisis(deal).name.lstrip("0123456789- "),
    "crisis_number": lambda deal: spelt_out(_crisis(deal).number),
    "emergency": lambda deal: spelt_out(_crisis(deal).emergency),
}
CIRCUMSTANCES: dict[str, Callable[[Deal], bool]] = {
    "returned": lambda deal: deal.facts.is_returned_call,
    "no_link": lambda deal: not (deal.facts.can_text or deal.facts.can_email),
    "no_plans": lambda deal: deal.most_instalments < 2,
    "no_crisis_line": lambda deal: crisis_line(deal.facts.country) is None,
}


def blanks_in(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def filled(wording: Wording, deal: Deal) -> str:
    fitting = (text for name, text in wording.variants.items() if CIRCUMSTANCES[name](deal))
    text = next(fitting, wording.text)
    return text.format_map({name: BLANKS[name](deal) for name in blanks_in(text)})
