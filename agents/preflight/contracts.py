"""Reads a contract's terms, each with its passage: by a model where there is one, else by rules."""

import re
from typing import Literal

from pydantic import BaseModel

from agents.answers import Answer, Call, by_rules
from agents.asking import Model, Prompt, ask
from agents.preflight import contract_rules
from agents.preflight.prose import comparable, sentences_of, without_page_marks
from agents.preflight.values import ContractReading, Term
from agents.redaction import redact
from cases.terms import BadTerm, TermName, parse_term
from compliance.money import BadAmount

PROMPT = Prompt(
    "contract-1",
    """
You read a contract for a small business that is collecting an invoice under it. Report only what
the text says. Leave a term out of `terms` when the contract does not state it.

Give each term once, as it stands after every amendment in the text: a later amendment wins. Its
`passage` is the sentence that states it, copied exactly, with nothing left out of its middle.
Write `value` in these forms:
- governing_law: the state, province or country whose law governs, such as `California` or
  `England and Wales`. Not the place of incorporation, nor of the courts.
- payment_days: the days that the customer has to pay an ordinary invoice, such as `30`; `0` if it
  is due on receipt. Not a period of notice, cure, refund or audit.
- late_fee: `1.5% a month`, `18% a year`, `5% once`, `25 USD once`, `10 USD a week`, `prime + 2%`
  for any floating rate, or `statutory`. A bare `$` is the currency in `dollar`.
- arbitration: only if disputes go to arbitration. The forum's name, or `yes` if none
  is named, then ` in ` and the seat if one is named: `JAMS in Denver, Colorado`, `yes in London`.
- deposit_percent: the share of the price paid before the work, such as `30`. Not a security
  deposit.
If an amendment strikes a term out, give it the value `none` and the amendment's passage.

`parties` are the parties' names as written. `amendments` holds the first sentence of each
amendment in the text, copied exactly. `is_amendment` is true if the whole text amends another
contract. `dated` is the date of this document as written, or empty.
""",
)

_MOST_CHARACTERS = 120_000
_SHORTEST_PASSAGE = 5
_RELEVANT = re.compile(
    r"(?i)\blaws?\b|pay|paid|invoice|\bdue\b|interest|\blate\b|arbitra|deposit|advance|amend"
)


class QuotedTerm(BaseModel):
    name: Literal["governing_law", "payment_days", "late_fee", "arbitration", "deposit_percent"]
    value: str
    passage: str


class ContractAnswer(BaseModel):
    terms: list[QuotedTerm]
    parties: list[str]
    amendments: list[str]
    is_amendment: bool
    dated: str


def read_contract(text: str, *, dollar: str, model: Model | None) -> Answer[ContractReading]:
    """`dollar` is the currency that `$` stands for."""
    failed: list[Call] = []
    if model is not None:
        asked = ask(model, PROMPT, {"contract": _abridged(text), "dollar": dollar}, ContractAnswer)
        if isinstance(asked, Answer):
            return Answer(_borne_out(asked.value, text), asked.call)
        failed.append(asked)
    return by_rules(
        lambda: contract_rules.read_by_rules(text, dollar=dollar), version=contract_rules.VERSION
    ).after(*failed)


def _abridged(text: str) -> str:
    """One very long contract should not spend a month's tokens."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    relevant = (s.text for s in sentences_of(text[3000:]) if _RELEVANT.search(s.text))
    return "\n".join([text[:3000], *relevant])


def _borne_out(answer: ContractAnswer, text: str) -> ContractReading:
    copies = [comparable(copy) for copy in (text, redact(text), without_page_marks(text))]

    def is_quoted(passage: str, shortest: int = _SHORTEST_PASSAGE) -> bool:
        wanted = comparable(passage)
        return len(wanted) >= shortest and any(wanted in copy for copy in copies)

    terms: dict[TermName, Term] = {}
    dropped = []
    for quoted in answer.terms:
        name = TermName(quoted.name)
        try:
            if not is_quoted(quoted.passage):
                raise BadTerm(quoted.passage)
            value = None if quoted.value.lower() == "none" else parse_term(name, quoted.value)
            terms[name] = Term(value, " ".join(quoted.passage.split()))
        except (BadTerm, BadAmount):
            dropped.append(name)
    return ContractReading(
        terms=terms,
        parties=tuple(party for party in answer.parties if is_quoted(party, shortest=2)),
        amendments=tuple(filter(is_quoted, answer.amendments)),
        is_amendment=answer.is_amendment,
        dated=answer.dated if is_quoted(answer.dated) else "",
        dropped=tuple(dropped),
    )
