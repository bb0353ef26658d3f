"""Reads the training sentences, which are model-written and model-labelled.

`sentences/` has one sentence to a line. A file is named for its fault, or begins with `good`.
"""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from agents.diplomat.phrasebook import languages, phrasebook
from agents.tone_coach.features import features_of
from agents.tone_coach.sentences import sentences_of
from training.drafts.case import firm_reminder

GOOD = "good"
_PLACEHOLDERS = {
    **dict.fromkeys(["merchant", "customer", "contact", "name"], "Northwind Supply"),
    **dict.fromkeys(["due", "reminded", "promised", "today"], "February 9, 2026"),
    **dict.fromkeys(["total", "amount"], "$8,400.00"),
    "number": "INV-1042",
    "country": "Canada",
    "directory": "findahelpline.com",
}


class Example(NamedTuple):
    sentence: str  # with its facts masked
    label: str


def written_examples() -> Iterator[Example]:
    for path in sorted(Path(__file__).with_name("sentences").glob("*.txt")):
        label = GOOD if path.stem.startswith(GOOD) else path.stem
        for line in path.read_text("utf-8").splitlines():
            if sentences := sentences_of(firm_reminder(line)):
                yield Example(" ".join(sentences), label)


def phrasebook_sentences() -> list[str]:
    values = defaultdict(lambda: "30", _PLACEHOLDERS)
    return sorted(
        {
            sentence
            for language in languages()
            for phrase in phrasebook(language).phrases.values()
            for sentence in sentences_of(firm_reminder(phrase.format_map(values)))
        }
    )


def digest() -> str:
    """Changes with the written examples, and with the way that they are masked or featured."""
    seen = [(example, sorted(features_of(example.sentence))) for example in written_examples()]
    return sha256(ascii(seen).encode()).hexdigest()
