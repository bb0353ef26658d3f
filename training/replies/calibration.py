"""Fits the judge, and its thresholds, on scores of examples that the scorer had not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from agents.encoder import Vectors
from agents.replies.features import Piece, passages_of
from agents.replies.heads import GRAVE_COLUMNS, Judge, intent_chances, matched_in, summarise
from agents.replies.values import GRAVE, Intent, Signal
from training.replies.corpus import Example, mixed, padded
from training.replies.fitting import fit_scorer

_FOLDS = 6
_GRAVE_DOUBT = 0.07  # of harmless examples, held back for a faint grave score in any one passage


@dataclass(frozen=True, slots=True)
class Scored:
    message: Example
    logits: Vectors
    matched: frozenset[str]
    is_composed: bool


def cross_validate(examples: Sequence[Example], pieces: Mapping[str, Piece]) -> list[Scored]:
    random, scored = Random(1), []
    shuffled = random.sample(examples, len(examples))
    for fold in range(_FOLDS):
        scorer = fit_scorer([e for n, e in enumerate(shuffled) if n % _FOLDS != fold], pieces)
        unseen = shuffled[fold::_FOLDS]
        bare = [example for example in unseen if not example.is_aside]
        for n, message in enumerate((*bare, *padded(unseen, random), *mixed(unseen, random))):
            logits = scorer.score(passages_of(message.sentences), pieces)
            matched = matched_in(message.sentences, pieces)
            scored.append(Scored(message, logits, matched, is_composed=n >= len(bare)))
    return scored


def fit_judge(scored: Sequence[Scored], *, doubt: float, cost_of_a_miss: float) -> Judge:
    """`doubt` is the share of harmless examples that the stop score may hold back.

    `cost_of_a_miss` weighs a missed signal against a false one, and is doubled for a grave signal.
    """
    summaries = np.array([summarise(each.logits) for each in scored])
    best = np.array([each.logits.max(axis=0) for each in scored])
    must_stop = np.array([each.message.must_stop for each in scored])
    intent_weights = _regress(summaries, [list(Intent).index(e.message.intent) for e in scored])
    stop_weights = _regress(summaries, must_stop)[:, 0]
    signal_thresholds = [
        _best_threshold(
            best[:, n],
            np.array([signal in each.message.signals for each in scored]),
            cost_of_a_miss=cost_of_a_miss * (2 if signal in GRAVE else 1),
        )
        for n, signal in enumerate(Signal)
    ]
    # Composed messages hold far more idioms and denials than real mail, and would skew the rates.
    harmless = ~must_stop & np.array([not each.is_composed for each in scored])
    doubt_thresholds = (
        np.quantile(summaries[harmless] @ stop_weights, 1 - doubt),
        np.quantile(best[harmless][:, GRAVE_COLUMNS].max(axis=1), 1 - _GRAVE_DOUBT),
        np.quantile(intent_chances(summaries[harmless], intent_weights).max(axis=1), doubt / 8),
    )
    return Judge(
        intent_weights,
        stop_weights,
        np.array(signal_thresholds, np.float32),
        np.array(doubt_thresholds, np.float32),
    )


def _regress(summaries: Vectors, outcomes: ArrayLike) -> Vectors:
    regression = LogisticRegression(C=3, fit_intercept=False, max_iter=2000)
    weights: Vectors = regression.fit(summaries, outcomes).coef_.T.astype(np.float32)
    return weights


def _best_threshold(scores: Vectors, is_present: Vectors, *, cost_of_a_miss: float) -> float:
    """By F-score."""
    order = np.argsort(-scores)
    found = np.cumsum(is_present[order])
    merit = found / (cost_of_a_miss * is_present.sum() + np.arange(1, len(order) + 1))
    return float(scores[order[merit.argmax()]])
