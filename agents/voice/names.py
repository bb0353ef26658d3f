"""Finds the contact's name in speech. A name that is merely like it belongs to someone else."""

import re

from agents.voice.speech import tidied
from agents.voice.values import CallFacts

_TITLES = ("mr", "ms", "mrs", "miss", "dr")
_WORD = r"[^\W\d_]+"


def with_names_marked(tidy: str, facts: CallFacts) -> str:
    """The contact becomes NAME, a like-sounding name ALIKE, and the business FIRM.

    A surname on its own becomes FAMILY, since a whole household shares it.
    """
    name = facts.contact or (facts.customer if facts.is_private_person else "")
    first, *rest = [part for part in tidied(name).split() if part not in _TITLES] or [""]

    def marked(match: re.Match[str]) -> str:
        word = match[0]
        if _spelling(word) == _spelling(first):
            return "NAME"
        if word == f"{first}s":
            return "NAME's"
        is_after_name = tidy[: match.start()].endswith(f"{first} ")
        if word in rest or (is_after_name and _outline(word) in map(_outline, rest)):
            return "FAMILY"
        is_introduced = re.search(r"\b(?:this is|it is|i am) $", tidy[: match.start()])
        return "ALIKE" if is_introduced and _outline(word) == _outline(first) else word

    # "I will pay" and "the bill" name neither Will nor Bill.
    text = re.sub(rf"(?<!\bi )(?<!\bwe )(?<!\bthe )\b{_WORD}", marked, tidy)
    text = re.sub(r"NAME(?: FAMILY)+", "NAME", text)
    firm = "|".join(map(re.escape, tidied(facts.customer).split()))
    if facts.is_private_person or not firm:
        return text
    return re.sub(rf"\b(?:the )?(?:{firm})(?: (?:{firm}))*\b", "FIRM", text)


def _spelling(word: str) -> str:
    """The same for Dana and Dayna, but not for Dina or Donna."""
    for written, heard in ((r"(.)\1+", r"\1"), ("a[iy]", "a"), (r"(?<=[aeioj])h|(?<=jo)h", "")):
        word = re.sub(written, heard, word)
    return re.sub(r"(?:ie|ey|i)$", "y", word).replace("ph", "f").replace("c", "k")


def _outline(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouyh]+", "a", word.replace("z", "s"))).rstrip("a")
