"""Whether a model's words are a letter at all. The guardians look for harm, and pass nonsense."""

import re
from collections.abc import Iterator
from functools import cache

from agents.diplomat.deciding import PROMPT, Brief
from agents.diplomat.facts import Words
from agents.diplomat.phrasebook import languages, phrasebook
from agents.diplomat.templates import placeholders
from compliance.vocabulary import MessageKind

# A Chinese character counts as a word.
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d_\u4e00-\u9fff]+")
_CODE = re.compile(r"[\[\]{}<>|\\_*#`=]")
_SAYS_IT_IS_PAID = re.compile(
    r"\b(?:(?:they|you|we)(?: have|'ve| just| already)* (?:paid|received)"
    r"|thanks? (?:you )?for (?:your|the) (?:recent )?payment)\b",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(r"\b(?:if|once|when|unless|whether|case)\b[^.!?]*$", re.IGNORECASE)
_ABOUT_RATHER_THAN_TO = re.compile(r"\b(?:the customer|the merchant|the debtor)\b", re.IGNORECASE)
_FEWEST_WORDS = 10
_COPIED_RUN = 7


def faults_in(words: Words, brief: Brief) -> Iterator[str]:
    """Each is said as an instruction, for the rewrite."""
    facts, named = brief.facts, placeholders(brief.facts)
    prose = "\n".join((words.subject, words.opening, words.closing))
    facts_named = [*named.values(), *(line.number for line in facts.lines), facts.pay_link]
    for fact in sorted(filter(None, facts_named), key=len, reverse=True):
        prose = prose.replace(fact, " ")
    found = _words_of(prose)

    if len(_words_of(words.opening)) < _FEWEST_WORDS or not _words_of(words.subject):
        yield "Write a subject, and an opening with a greeting and whole sentences."
    if facts.kind == MessageKind.REMINDER and named["total"] not in words.opening:
        yield "Name the sum in the opening, as {total}."
    if facts.sender.name not in words.closing:
        yield "Sign the closing as {merchant}."
    if _CODE.search(prose):
        yield "Write plain sentences, with no brackets, markup or code."
    if set(re.findall(r"\d+", prose)) - set(re.findall(r"\d+", brief.member_instruction)):
        yield "Write no figure or date of your own: use the placeholders."
    if _ABOUT_RATHER_THAN_TO.search(prose):
        yield "Write to the customer, not about them."
    if facts.kind == MessageKind.REMINDER and not facts.follows_part_payment:
        claims = _SAYS_IT_IS_PAID.finditer(prose)
        if any(not _SUPPOSING.search(prose[: claim.start()]) for claim in claims):
            yield "No payment has just been made, so do not say that one has."
    if _runs(found) & _runs(_words_of(_notes_in(brief))):
        yield "Do not copy your instructions or notes into the message."
    if max(sorted(languages()), key=lambda language: _fit(found, language)) != facts.language:
        yield f"Write in the language whose code is {facts.language}."


def _notes_in(brief: Brief) -> str:
    """What was said to the model. Feedback may quote the draft, and a member may dictate."""
    notes = f"{PROMPT.instructions} {brief.why_due} {brief.feedback}"
    return re.sub(r"“[^”]*”", "", notes).replace(brief.member_instruction or "\0", "")


def _words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[n : n + _COPIED_RUN]) for n in range(len(words) - _COPIED_RUN + 1)}


def _fit(words: list[str], language: str) -> int:
    return sum(word in _vocabulary(language) for word in words)


@cache
def _vocabulary(language: str) -> frozenset[str]:
    """A letter about an invoice shares most of its words with our own in that language."""
    return frozenset(
        _words_of(re.sub(r"\{\w+\}", "", " ".join(phrasebook(language).phrases.values())))
    )
