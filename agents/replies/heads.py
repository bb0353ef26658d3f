"""Small trained classifiers: one scores each passage, and another weighs up the message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from agents.encoder import Vectors
from agents.replies.features import (
    LABELS,
    Encode,
    Passage,
    Piece,
    likeness,
    passages_of,
    pieces_of,
    sparse_row,
    vector_of,
)
from agents.replies.values import GRAVE, Intent, Signal

WEIGHTS = Path(__file__).with_name("heads.npz")
GRAVE_COLUMNS = [LABELS.index(signal) for signal in GRAVE]
_RULE_CREDIT = 1.5  # in logits: the heads overrule a rule only when they clearly disagree


@dataclass(frozen=True, slots=True)
class Scorer:
    """Gives a passage one logit for each label."""

    gram_weights: Vectors
    anchors: Vectors
    anchor_weights: Vectors
    bias: Vectors

    def score(self, passages: Sequence[Passage], pieces: Mapping[str, Piece]) -> Vectors:
        runs = [[pieces[text] for text in passage] for passage in passages]
        rows = map(sparse_row, runs)
        logits = np.array([values @ self.gram_weights[columns] for columns, values in rows])
        vectors = np.array([vector_of(run) for run in runs])
        logits += likeness(vectors, self.anchors) @ self.anchor_weights + self.bias
        return logits.astype(np.float32)


@dataclass(frozen=True, slots=True)
class Judge:
    """Reads a message off the scores of its passages."""

    intent_weights: Vectors
    stop_weights: Vectors
    signal_thresholds: Vectors
    doubt_thresholds: Vectors  # of the stop score, of any grave score, and of the intent's chance


@dataclass(frozen=True, slots=True)
class Opinion:
    intent: Intent
    confidence: float
    signals: frozenset[Signal]
    may_need_a_stop: bool
    may_give_orders: bool
    is_unsure: bool
    matched: frozenset[str]  # the rules and cues that match a whole sentence


def summarise(logits: Vectors) -> Vectors:
    """Each label's best passage and its score for the whole, then a constant."""
    chances = 1 / (1 + np.exp(-np.concatenate([logits.max(axis=0), logits[0]]) / 2))
    return np.append(chances, 1).astype(np.float32)


def intent_chances(summary: Vectors, weights: Vectors) -> Vectors:
    odds = np.exp(summary @ weights)
    chances: Vectors = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def judge_message(logits: Vectors, judge: Judge, matched: frozenset[str]) -> Opinion:
    best = logits.max(axis=0)
    summary = summarise(logits)
    chances = intent_chances(summary, judge.intent_weights)
    margins = dict(zip(Signal, best[: len(Signal)] - judge.signal_thresholds, strict=True))
    stop, grave, sure = judge.doubt_thresholds
    return Opinion(
        intent=list(Intent)[int(chances.argmax())],
        confidence=float(chances.max()),
        signals=frozenset(
            signal
            for signal, margin in margins.items()
            if margin + _RULE_CREDIT * (signal in matched) >= 0
        ),
        may_need_a_stop=bool(
            summary @ judge.stop_weights >= stop or best[GRAVE_COLUMNS].max() >= grave
        ),
        may_give_orders=bool(margins[Signal.INJECTION] >= -1.5),
        is_unsure=bool(chances.max() < sure),
        matched=matched,
    )


def matched_in(sentences: Sequence[str], pieces: Mapping[str, Piece]) -> frozenset[str]:
    return frozenset(label for sentence in sentences for label in pieces[sentence].matched)


def opinion_of(sentences: Sequence[str], encode: Encode | None) -> Opinion:
    scorer, judge = _load("encoder" if encode else "grams")
    passages = passages_of(sentences)
    pieces = pieces_of(passages, encode)
    return judge_message(scorer.score(passages, pieces), judge, matched_in(sentences, pieces))


@cache
def _load(variant: str) -> tuple[Scorer, Judge]:
    with np.load(WEIGHTS) as stored:

        def array(name: str) -> Vectors:
            # The large arrays are stored as bytes, with a scale.
            key = f"{variant}.{name}"
            scaled: Vectors = stored[key].astype(np.float32) * stored.get(f"{key}.scale", 1)
            return scaled

        return (
            Scorer(*(array(field.name) for field in fields(Scorer))),
            Judge(*(array(field.name) for field in fields(Judge))),
        )
