"""The training examples, and longer messages composed of them.

Each file in `examples/` is named for an intent or a signal, and holds one model-written,
model-labelled example a line. After a tab may come other labels that it also has. The lines of
`aside.tsv` say nothing of the debt: greetings, excuses, idioms, denials and small print.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from random import Random

from agents.replies.features import STOP
from agents.replies.passages import sentences_of
from agents.replies.values import Intent, Reading, Signal

FILES = sorted(Path(__file__).with_name("examples").glob("*.tsv"))
_ASIDE = "aside"
_INTENT_OF_A_SIGNAL: dict[str, Intent] = {
    Signal.WELFARE: Intent.HARDSHIP,
    Signal.BANKRUPTCY: Intent.HARDSHIP,
    Signal.FRAUD_CLAIM: Intent.DISPUTE,
}
# Where a message says two things, the earlier one here is its intent.
_PRECEDENCE = (
    Intent.DISPUTE,
    Intent.HARDSHIP,
    Intent.PLAN_REQUEST,
    Intent.ALREADY_PAID,
    Intent.REFUSAL,
    Intent.WRONG_CONTACT,
    Intent.NEEDS_DOCUMENT,
    Intent.PROMISE_TO_PAY,
    Intent.AUTO_REPLY,
    Intent.QUESTION,
    Intent.OTHER,
)


@dataclass(frozen=True, slots=True)
class Example:
    sentences: tuple[str, ...]
    intent: Intent
    signals: frozenset[Signal] = frozenset()
    is_aside: bool = False

    @property
    def must_stop(self) -> bool:
        return Reading(intent=self.intent, signals=tuple(self.signals)).must_stop

    @property
    def labels(self) -> set[str]:
        intents = set() if self.is_aside else {self.intent}
        return {*intents, *self.signals, *([STOP] if self.must_stop else [])}


def digest() -> str:
    lines = (line for path in FILES for line in (path.name, *_lines(path)))
    return sha256("\n".join(lines).encode()).hexdigest()


def load_examples() -> list[Example]:
    return [_example(path.stem, line) for path in FILES for line in _lines(path)]


def padded(examples: Sequence[Example], random: Random) -> list[Example]:
    """Each example that says something, set among asides as it would be in an email."""
    asides = [example for example in examples if example.is_aside]
    messages = []
    for example in examples:
        if not example.is_aside:
            parts = [example, *random.sample(asides, random.choice((1, 1, 2, 3)))]
            random.shuffle(parts)
            sentences = tuple(sentence for part in parts for sentence in part.sentences)
            messages.append(replace(example, sentences=sentences))
    return messages


def mixed(examples: Sequence[Example], random: Random) -> list[Example]:
    """Messages that say something, and then also ask, acknowledge or raise a bare signal."""
    lesser = [e for e in examples if e.intent in (Intent.QUESTION, Intent.OTHER) and not e.is_aside]
    main = [e for e in examples if e.intent not in (Intent.AUTO_REPLY, Intent.OTHER)]
    pairs = [(e, random.choice(lesser)) for e in random.sample(main, len(main) // 4)]
    return [
        Example(
            first.sentences + second.sentences,
            min(first.intent, second.intent, key=_PRECEDENCE.index),
            first.signals | second.signals,
        )
        for first, second in pairs
    ]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _example(name: str, line: str) -> Example:
    text, *others = line.split("\t")
    labels = [label for label in (name, *others) if label != _ASIDE]
    intents = [Intent(label) for label in labels if label in list(Intent)]
    return Example(
        sentences=tuple(sentences_of(text)),
        intent=intents[0] if intents else _INTENT_OF_A_SIGNAL.get(name, Intent.OTHER),
        signals=frozenset(Signal(label) for label in labels if label not in intents),
        is_aside=name == _ASIDE,
    )
