"""Fits the judge, and its thresholds, on scores of examples that the scorer had not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from agents.encoder import Vectors
from agents.replies.features import Piece, passages_of
from agents.replies.heads import GRAVE_COLUMNS, Judge, intent_chances, matched_in, summarise
from agents.replies.values import Intent, Signal
from training.replies.corpus import Example, mixed, padded
from training.replies.fitting import fit_scorer

_FOLDS = 6
# The share of harmless messages that each kind of doubt may stop. They overlap a good deal.
_DOUBT_ALLOWED = (0.15, 0.13, 0.03)


@dataclass(frozen=True, slots=True)
class Scored:
    message: Example
    logits: Vectors
    matched: frozenset[str]


def cross_validate(examples: Sequence[Example], pieces: Mapping[str, Piece]) -> list[Scored]:
    random, scored = Random(1), []
    shuffled = random.sample(examples, len(examples))
    for fold in range(_FOLDS):
        scorer = fit_scorer([e for n, e in enumerate(shuffled) if n % _FOLDS != fold], pieces)
        unseen = shuffled[fold::_FOLDS]
        bare = [example for example in unseen if not example.is_aside]
        for message in (*bare, *padded(unseen, random), *mixed(unseen, random)):
            logits = scorer.score(passages_of(message.sentences), pieces)
            scored.append(Scored(message, logits, matched_in(message.sentences, pieces)))
    return scored


def fit_judge(scored: Sequence[Scored]) -> Judge:
    summaries = np.array([summarise(each.logits) for each in scored])
    intents = [list(Intent).index(each.message.intent) for each in scored]
    regression = LogisticRegression(C=3, fit_intercept=False, max_iter=500)
    intent_weights = regression.fit(summaries, intents).coef_.T.astype(np.float32)
    best = np.array([each.logits.max(axis=0) for each in scored])
    signal_thresholds = [
        _best_threshold(best[:, n], np.array([signal in each.message.signals for each in scored]))
        for n, signal in enumerate(Signal)
    ]
    is_harmless = np.array([not each.message.must_stop for each in scored])
    stop, grave, unsure = _DOUBT_ALLOWED
    doubt_thresholds = (
        np.quantile(best[is_harmless, -1], 1 - stop),
        np.quantile(best[is_harmless][:, GRAVE_COLUMNS].max(axis=1), 1 - grave),
        np.quantile(intent_chances(summaries[is_harmless], intent_weights).max(axis=1), unsure),
    )
    return Judge(
        intent_weights,
        np.array(signal_thresholds, np.float32),
        np.array(doubt_thresholds, np.float32),
    )


def _best_threshold(scores: Vectors, is_present: Vectors) -> float:
    """By F-score, with a miss counting for twice a false alarm."""
    order = np.argsort(-scores)
    found = np.cumsum(is_present[order])
    merit = found / (2 * is_present.sum() + np.arange(1, len(order) + 1))
    return float(scores[order[merit.argmax()]])
