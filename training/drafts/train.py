"""Trains the Tone Coach's heads: `uv run python -m training.drafts.train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from agents.encoder import Encoder, Vectors, load_encoder
from agents.tone_coach.features import WIDTH, clauses_of, features_of, vectors_of
from agents.tone_coach.heads import BREACHES, FAULTS, WEIGHTS, Space, harshness, nearness
from agents.tone_coach.local import CLAUSE_DOUBT
from training.drafts.examples import GOOD, digest, phrasebook_sentences, written_examples

Indexes = NDArray[np.int_]

FOLDS = 10
DIMENSIONS = 160
WORDS_BESIDE_MEANING = 0.1
WORDS_RIDGE, MEANING_RIDGE = 1.0, 0.15
TEMPLATE_WEIGHT = 20  # a template must never be blocked
# The share of good training sentences, out of fold, that a threshold may flag. Many of them were
# written to look bad, so ordinary sentences are flagged far less often.
WORDS_FALSE_ALARMS, MEANING_FALSE_ALARMS, TOO_SOFT_FALSE_ALARMS = 0.015, 0.045, 0.002
EXAMPLES_SCALE = 127


@dataclass(frozen=True)
class Rows:
    """Written sentences first, then their clauses, then the phrasebooks' sentences and clauses."""

    texts: list[str]
    labels: list[str]  # of the written sentences
    source: Indexes  # the written sentence that a row is or is part of; -1 for a phrasebook's
    targets: Vectors
    is_taught: NDArray[np.bool_]  # a bad sentence's clause may be harmless, so it is only scored


def gather() -> Rows:
    written = list(written_examples())
    rows = [(example.sentence, number) for number, example in enumerate(written)]
    rows += [(clause, number) for text, number in rows for clause in clauses_of(text)]
    templates = {text for whole in phrasebook_sentences() for text in (whole, *clauses_of(whole))}
    rows += [(text, -1) for text in sorted(templates)]
    labels = [GOOD if number < 0 else written[number].label for _, number in rows]
    return Rows(
        texts=[text for text, _ in rows],
        labels=labels[: len(written)],
        source=np.array([number for _, number in rows]),
        targets=np.array([[label == fault for fault in FAULTS] for label in labels], np.float32),
        is_taught=np.array([n < len(written) or label == GOOD for n, label in enumerate(labels)]),
    )


def feature_matrix(texts: Sequence[str]) -> Vectors:
    matrix = np.zeros((len(texts), WIDTH), np.float32)
    for row, text in enumerate(texts):
        features = features_of(text)
        matrix[row, [*features]] = [*features.values()]
    return matrix


def find_space(vectors: Vectors) -> Space:
    centre = vectors.mean(axis=0)
    axes = np.linalg.svd(vectors - centre, full_matrices=False).Vh[:DIMENSIONS].T
    return Space(centre, axes.astype(np.float16).astype(np.float32))


def fit(kernel: Vectors, rows: Rows, taught: Indexes, ridge: float) -> Vectors:
    ridges = np.where(rows.source[taught] < 0, ridge / TEMPLATE_WEIGHT, ridge)
    votes = np.linalg.solve(kernel[np.ix_(taught, taught)] + np.diag(ridges), rows.targets[taught])
    return votes.astype(np.float32)


def cross_validate(kernel: Vectors, rows: Rows, ridge: float) -> Vectors:
    """Each row's scores, from a head that saw neither its sentence nor that sentence's clauses."""
    fold_of = np.random.default_rng(0).permutation(len(rows.labels)) % FOLDS
    folds = np.where(rows.source < 0, -1, fold_of[rows.source])
    scores = np.zeros_like(rows.targets)
    for fold in range(FOLDS):
        unseen = np.flatnonzero(folds == fold)
        taught = np.flatnonzero((folds != fold) & rows.is_taught)
        scores[unseen] = kernel[np.ix_(unseen, taught)] @ fit(kernel, rows, taught, ridge)
    return scores


def with_clauses(harsh: Vectors, rows: Rows) -> Vectors:
    count = len(rows.labels)
    worst = harsh[:count].copy()
    clauses = count + np.flatnonzero(rows.source[count:] >= 0)
    np.maximum.at(worst, rows.source[clauses], harsh[clauses] - CLAUSE_DOUBT)
    return worst


def choose_threshold(
    name: str, scores: Vectors, rows: Rows, faults: Sequence[str], false_alarms: float
) -> float:
    scores, labels = scores[: len(rows.labels)], np.array(rows.labels)
    threshold = float(np.quantile(scores[labels == GOOD], 1 - false_alarms))
    found = (scores[np.isin(labels, faults)] > threshold).mean()
    print(f"{name}: above {threshold:.2f} lie {found:.1%} of bad and {false_alarms:.1%} of good")
    return threshold


def coarse(weights: Vectors) -> NDArray[np.float16]:
    """Rounded, so that the file compresses."""
    return (np.round(weights * 512) / 512 + 0.0).astype(np.float16)


def train(encoder: Encoder) -> None:
    rows = gather()
    print(f"{len(rows.labels)} sentences, {rows.labels.count(GOOD)} good; {FOLDS} folds")
    features, vectors = feature_matrix(rows.texts), vectors_of(rows.texts, encoder)
    space = find_space(vectors)
    examples = np.round(space.place(vectors) * EXAMPLES_SCALE)
    points = (examples / EXAMPLES_SCALE).astype(np.float32)
    by_words = features @ features.T
    by_meaning = nearness(points, points) + WORDS_BESIDE_MEANING * by_words

    words = harshness(cross_validate(by_words, rows, WORDS_RIDGE))
    meaning = cross_validate(by_meaning, rows, MEANING_RIDGE)
    harsh = with_clauses(harshness(meaning), rows)
    thresholds = [
        choose_threshold("words", words, rows, BREACHES, WORDS_FALSE_ALARMS),
        choose_threshold("meaning", harsh, rows, BREACHES, MEANING_FALSE_ALARMS),
        choose_threshold("too soft", meaning[:, -1], rows, ["too_soft"], TOO_SOFT_FALSE_ALARMS),
    ]

    taught = np.flatnonzero(rows.is_taught)
    votes = fit(by_meaning, rows, taught, MEANING_RIDGE)
    np.savez_compressed(
        Path(str(WEIGHTS)),
        words=coarse(features[taught].T @ fit(by_words, rows, taught, WORDS_RIDGE)),
        meaning_words=coarse(WORDS_BESIDE_MEANING * features[taught].T @ votes),
        centre=space.centre,
        axes=space.axes.astype(np.float16),
        examples=examples[taught].astype(np.int8),
        examples_scale=EXAMPLES_SCALE,
        votes=votes.astype(np.float16),
        thresholds=thresholds,
        digest=digest(),
    )


if __name__ == "__main__":
    if (local_encoder := load_encoder()) is None:
        raise SystemExit("Training needs the sentence encoder.")
    train(local_encoder)
