"""Whether a polish still says what the template said.

No list of forbidden words could name every threat or claim. So the rule is the other way round:
a polish may add, drop or move only the courtesies below, and all else keeps its place.
"""

import re
from collections.abc import Iterator, Sequence

# None names a fact, a time, a condition, a denial, a consequence or a profession.
COURTESIES = frozenset(
    """
    a again also always an and appreciate appreciated are be between both but certainly dear
    directly do frankly gladly glad good grateful greatly happily happy hope indeed is it just
    kind kindly know let like much of our please pleased prefer rather really regretfully
    relationship respect respectfully sadly simply sincerely so still thank thanks that the
    this to together truly unfortunately us value valued very warmly we welcome with working
    would you your
    """.split()
)
_PARTIES = {"we": "we", "us": "we", "our": "we", "you": "you", "your": "you"}
_PLACEHOLDER = r"\{\w+\}"
_TOKEN = re.compile(rf"{_PLACEHOLDER}|\w+|[^\w\s,.;]")
_OWN_SENTENCE = re.compile(rf"(?:^|(?<=[.}}] )){_PLACEHOLDER}(?= [A-Z{{]|$)")
_MOST_WORDS_ADDED = 15


def faults_in(polished: Sequence[str], template: Sequence[str]) -> Iterator[str]:
    if len(polished) != len(template):
        yield "It has another number of paragraphs."
        return
    for number, (new, old) in enumerate(zip(polished, template, strict=True), start=1):
        if re.findall(_PLACEHOLDER, new) != re.findall(_PLACEHOLDER, old):
            yield f"Paragraph {number} adds, drops, moves or changes a placeholder."
        elif _OWN_SENTENCE.findall(new) != _OWN_SENTENCE.findall(old):
            yield f"Paragraph {number} joins words to a sentence that code writes."
        elif _substance(new) != _substance(old):
            yield f"Paragraph {number} changes more than the courtesies."
        elif len(new.split()) > len(old.split()) + _MOST_WORDS_ADDED:
            yield f"Paragraph {number} is much longer."
        elif any(word.isupper() for word in re.findall(r"\w{2,}", new)):
            yield f"Paragraph {number} shouts."


def _substance(paragraph: str) -> list[tuple[str, str]]:
    """Each other word, with the party last named before it: "you paid" is not "we paid"."""
    party, kept = "", []
    for token in _TOKEN.findall(paragraph.lower()):
        party = _PARTIES.get(token, party)
        if token not in COURTESIES:
            kept.append((party, token))
    return kept
