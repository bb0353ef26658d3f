"""Runs an agent over a file of examples. The agent is given an example's text, never its labels."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from agents.asking import Model
from compliance.refusal import Refusal
from outreach.calls import side_by_side
from outreach.models_in_use import Agent

if TYPE_CHECKING:
    from agents.encoder import Encoder

Example = dict[str, Any]
Pairs = list[tuple[Example, Example]]  # each example with its prediction

_MOST_BYTES = 20 * 1024**2


class Engines(NamedTuple):
    model: Model | None
    encoder: "Encoder | None"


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
    predict: Callable[[str, Engines], Example]  # with the label fields, and `engine`
    score: Callable[[Pairs], dict[str, Score]]


@dataclass(frozen=True)
class Evaluation:
    predictions: list[Example]
    scores: dict[str, Score]
    engines: list[str]


def read_examples(path: Path) -> list[Example]:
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
        if not (
            isinstance(example, dict) and "id" in example and isinstance(example.get("text"), str)
        ):
            raise Refusal(f"{path.name}, line {number}: an example needs an `id` and a `text`.")
        examples.append(example)
    if not examples:
        raise Refusal(f"{path.name}: it holds no examples.")
    return examples


def evaluate(
    suite: Suite, examples: list[Example], engines: Engines, *, on_progress: Callable[[int], None]
) -> Evaluation:
    def predict(example: Example) -> Example:
        prediction = {"id": example["id"], **suite.predict(example["text"], engines)}
        on_progress(1)
        return prediction

    predictions = side_by_side(predict, examples, is_slow=bool(engines.model))
    scores = suite.score(list(zip(examples, predictions, strict=True)))
    return Evaluation(
        predictions,
        {name: score for name, score in scores.items() if score.of},
        sorted({prediction["engine"] for prediction in predictions}),
    )
