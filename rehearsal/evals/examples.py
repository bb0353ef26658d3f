"""Runs an agent over a file of examples. The agent is given an example's text, never its labels."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from agents.asking import Model
from agents.voice.values import Executor
from compliance.refusal import Refusal
from outreach.calls import side_by_side
from outreach.models_in_use import Agent

if TYPE_CHECKING:
    from agents.encoder import Encoder

Example = dict[str, Any]
Pairs = list[tuple[Example, Example]]  # each example with its prediction
Given = Literal["text", "turns"]  # the one field that the agent sees

_MOST_BYTES = 20 * 1024**2


class Engines(NamedTuple):
    model: Model | None
    encoder: "Encoder | None"
    executor: Executor = "ladder"  # of a call


class Score(NamedTuple):
    hits: int
    of: int

    @classmethod
    def counting(cls, outcomes: Iterable[object]) -> "Score":
        listed = list(outcomes)
        return cls(sum(map(bool, listed)), len(listed))

    @property
    def share(self) -> float:
        return round(self.hits / self.of, 4)


@dataclass(frozen=True)
class Suite:
    agent: Agent
    predict: Callable[[Any, Engines], Example]  # with the label fields, and `engine`
    score: Callable[[Pairs], dict[str, Score]]
    given: Given = "text"


@dataclass(frozen=True)
class Evaluation:
    predictions: list[Example]
    scores: dict[str, Score]
    engines: list[str]


def read_examples(path: Path, given: Given = "text") -> list[Example]:
    if path.stat().st_size > _MOST_BYTES:
        raise Refusal(f"{path.name}: a file of examples is limited to 20 MB.")
    data = path.read_bytes()
    examples = []
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise Refusal(f"{path.name}: it is not UTF-8 text.") from None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            example = json.loads(line)
        except (ValueError, RecursionError):
            raise Refusal(f"{path.name}, line {number}: it is not JSON.") from None
        if not (isinstance(example, dict) and "id" in example and _has(example, given)):
            needed = "a `text`" if given == "text" else "`turns`, a list of strings"
            raise Refusal(f"{path.name}, line {number}: an example needs an `id` and {needed}.")
        examples.append(example)
    if not examples:
        raise Refusal(f"{path.name}: it holds no examples.")
    return examples


def _has(example: Example, given: Given) -> bool:
    value = example.get(given)
    if given == "text":
        return isinstance(value, str)
    return isinstance(value, list) and all(isinstance(turn, str) for turn in value)


def has_same_amount(example: Example, prediction: Example) -> bool:
    try:
        return Decimal(str(example["amount"] or 0)) == Decimal(prediction["amount"] or 0)
    except InvalidOperation:
        return False


def evaluate(
    suite: Suite, examples: list[Example], engines: Engines, *, on_progress: Callable[[int], None]
) -> Evaluation:
    def predict(example: Example) -> Example:
        prediction = {"id": example["id"], **suite.predict(example[suite.given], engines)}
        on_progress(1)
        return prediction

    predictions = side_by_side(predict, examples, is_slow=bool(engines.model))
    scores = suite.score(list(zip(examples, predictions, strict=True)))
    return Evaluation(
        predictions,
        {name: score for name, score in scores.items() if score.of},
        sorted({prediction["engine"] for prediction in predictions}),
    )
