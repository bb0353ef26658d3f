"""Reads a contract with no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from agents.preflight import legal_clauses, money_clauses
from agents.preflight.parties import date_of, parties_of
from agents.preflight.prose import Sentence, sentences_of, without_page_marks
from agents.preflight.values import ContractReading, Term
from cases.terms import TermName, Value

VERSION = "contract-rules-1"

_LEAST_WEIGHT = 3
_MOST_AMENDMENTS = 100
_CLAUSE_SENTENCES = 25
_HEADING = re.compile(
    r"(?im)^[ \t#*]*(?:(?:first|second|third|fourth|fifth|\d(?:st|nd|rd|th)|contract) )?"
    r"(?:amendment|addendum|variation|change order|nachtrag|avenant|adenda)\b(?!s)"
)
_AMENDS = (
    r"\b(is|are|be|hereby) (hereby |further )?(amended|replaced|deleted|changed|extended|reduced"
    r"|increased|modified|removed|revised|varied|struck)\b|\bamends\b|\bagree to (amend|change)"
    r"|\b(is|are) now\b|no longer|instead of"
)
_IS_AMENDMENT = re.compile(
    rf"(?i)this (\w+ )?(amendment|addendum|variation)|\A.{{0,30}}(no\.? ?|#|number )?\d|{_AMENDS}"
)
_BOILERPLATE = re.compile(
    r"(?i)\b(may|can|shall)( not| only|not)? be (\w+,? (or )?)?(amended|modified|changed|varied)"
    r"|\bno (amendment|modification|variation)|in writing"
)
_STRUCK_OUT = r"\b(deleted|removed|struck|waived|no longer appl\w+|shall not apply)\b"
_TOPICS = {
    TermName.LATE_FEE: r"late[- ](payment|fee|charge)|interest on",
    TermName.ARBITRATION: r"arbitrat",
    TermName.DEPOSIT_PERCENT: r"\bdeposit\b",
}
_SIGNS_OF_A_CONTRACT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(agreement|contract|amendment|addendum|engagement letter|statement of work"
        r"|terms (and|&) conditions|terms of (service|business|sale)|\w*vertrag|contrato?)\b",
        r"\b(this|these|diese[rm]|présent|presente|este) (\w+ ){0,3}"
        r"(agreement|contract|amendment|addendum|terms|letter|vertrag|contrato?)\b",
        r"\b(between|zwischen|entre)\b[\s\S]{3,400}\b(and|und|et|y)\b",
        r"\b(the|both|either|each|die|les|las) (part(y|ies|es)|parteien)\b",
        r"\b(shall|agrees? to|hereby|(will|must) pay|is amended)\b",
        r"\bgovern(ed|s|ing)\b|\blaws of\b|\b(recht|droit|legislación)\b",
        r"\bterminat(e|ion)\b|\bindemnif|\bliability\b|\barbitration\b|\bwarrant(y|ies|s)\b",
        r"\b(signed|signature|in witness|whereas|effective date)\b",
        r"\b(within|net)\b.{1,25}\bdays\b|\bnet \d\d\b|\blate (fee|payment|charge)|\bdeposit\b",
    )
]


def looks_like_a_contract(text: str) -> bool:
    signs = [bool(sign.search(text)) for sign in _SIGNS_OF_A_CONTRACT]
    return signs[0] and sum(signs) >= 3


def read_by_rules(text: str, *, dollar: str) -> ContractReading:
    """`dollar` is the currency that `$` stands for."""
    text = without_page_marks(text)
    starts = list(islice(_amendment_starts(text), _MOST_AMENDMENTS))
    is_amendment = bool(starts) and len(text[: starts[0]].split()) < 25
    terms: dict[TermName, Term] = {}
    for start, end in pairwise([0, *starts, len(text)]):
        sentences = sentences_of(text[start:end])
        if start or is_amendment:
            terms |= _struck_out(sentences)
        terms |= _terms_in(sentences, dollar)
    return ContractReading(
        terms=terms,
        parties=parties_of(text),
        amendments=tuple(" ".join(text[start : start + 300].split()[:30]) for start in starts),
        is_amendment=is_amendment,
        dated=date_of(text),
    )


def _amendment_starts(text: str) -> Iterator[int]:
    """Most contracts also have a clause headed "Amendment", which amends nothing."""
    for heading in _HEADING.finditer(text):
        following = " ".join(text[heading.start() : heading.start() + 600].split())
        is_wrapped_line = re.search(
            r"[a-z,]{2}[ \t]*\n\Z", text[max(heading.start() - 5, 0) : heading.start()]
        )
        is_heading = not heading[0].islower() and (heading[0].isupper() or not is_wrapped_line)
        if is_heading and _IS_AMENDMENT.search(following):
            clause = _BOILERPLATE.search(following[:200])
            if not clause or re.search(r"(?i)this (\w+ )?amendment|hereby", following[:200]):
                yield heading.start()


def _struck_out(sentences: Iterable[Sentence]) -> dict[TermName, Term]:
    return {
        name: Term(None, sentence.text)
        for sentence in sentences
        for name, topic in _TOPICS.items()
        if sentence.says(topic) and sentence.says(rf"{_STRUCK_OUT}|\bno ({topic})")
    }


def _terms_in(sentences: Sequence[Sentence], dollar: str) -> dict[TermName, Term]:
    best: dict[TermName, tuple[float, Term]] = {}
    price = money_clauses.whole_price(sentences)
    for at, sentence in enumerate(sentences):
        following = sentences[at + 1 : at + 1 + _CLAUSE_SENTENCES]
        readings: dict[TermName, Iterable[tuple[float, Value]]] = {
            TermName.GOVERNING_LAW: legal_clauses.governing_law(sentence),
            TermName.PAYMENT_DAYS: money_clauses.payment_days(sentence),
            TermName.LATE_FEE: money_clauses.late_fee(sentence, dollar=dollar),
            TermName.ARBITRATION: legal_clauses.arbitration(sentence, following),
            TermName.DEPOSIT_PERCENT: money_clauses.deposit_percent(sentence, price=price),
        }
        for name, weighed in readings.items():
            for weight, value in weighed:
                if weight < _LEAST_WEIGHT:
                    continue
                weight += 3 * sentence.says(_AMENDS)
                if name not in best or weight > best[name][0]:
                    best[name] = weight, Term(value, sentence.text)
    return {name: term for name, (_, term) in best.items()}
