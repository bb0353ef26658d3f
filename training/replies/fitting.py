"""Fits the passage scorer: one logistic regression for each label, all at once."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
from scipy.sparse import csr_array  # type: ignore[import-untyped]

from agents.encoder import Vectors
from agents.replies.features import (
    BUCKETS,
    LABELS,
    MATCHES,
    Passage,
    Piece,
    likeness,
    passages_of,
    sparse_row,
    vector_of,
)
from agents.replies.heads import Scorer
from training.replies.corpus import Example, padded

_ANCHORS = 1536
_KERNEL_WEIGHT = 2.0  # against the n-grams
_PENALTY = 0.03
_STEPS = 120


def fit_scorer(examples: Sequence[Example], pieces: Mapping[str, Piece]) -> Scorer:
    passages, targets, weights = _rows(examples)
    runs = [[pieces[text] for text in passage] for passage in passages]
    vectors = np.array([vector_of(run) for run in runs])
    count = _ANCHORS if vectors.shape[1] else 0
    anchors = vectors[Random(0).sample(range(len(examples)), count)]
    # Whitened, the anchors stand in for a kernel machine that keeps every example.
    values, axes = np.linalg.eigh(likeness(anchors, anchors))
    whitening = axes / np.sqrt(np.maximum(values, 1e-3)) * _KERNEL_WEIGHT
    dense = likeness(vectors, anchors) @ whitening
    centre = dense.mean(axis=0)
    grams, kernel, bias = _descend(_sparse(runs), dense - centre, targets, weights)
    return Scorer(grams, anchors, whitening @ kernel, bias - centre @ kernel)


def _rows(examples: Sequence[Example]) -> tuple[list[Passage], Vectors, Vectors]:
    """The examples themselves come first."""
    rows = [(example.sentences, example, 1.0, 1.0) for example in examples]
    rows += [(example.sentences, example, 0.3, 0.3) for example in padded(examples, Random(0))]
    # Asides are most of what real mail says, and any one of them could raise a false alarm.
    rows += [(e.sentences, e, 1.0, 1.5) for e in examples if e.is_aside]
    # A part lacks every label that its whole lacks. Which part carries a label is not known.
    rows += [(part, e, 0.0, 0.5) for e in examples for part in passages_of(e.sentences)[1:]]
    targets = np.array([[label in e.labels for label in LABELS] for _, e, _, _ in rows], np.float32)
    weights = np.array(
        [(if_absent, if_present) for _, _, if_present, if_absent in rows], np.float32
    )
    return [row[0] for row in rows], targets, np.where(targets, weights[:, 1:] * 2, weights[:, :1])


def _sparse(runs: Sequence[Sequence[Piece]]) -> csr_array:
    columns, values = zip(*map(sparse_row, runs), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    data = (np.concatenate(values).astype(np.float32), np.concatenate(columns), starts)
    return csr_array(data, shape=(len(runs), BUCKETS + len(MATCHES)))


def _descend(
    sparse: csr_array, dense: Vectors, targets: Vectors, weights: Vectors
) -> tuple[Vectors, Vectors, Vectors]:
    """Gradient descent with momentum."""
    split = sparse.shape[1]
    coefficients = np.zeros((split + dense.shape[1] + 1, len(LABELS)), np.float32)
    share = (targets * weights).sum(axis=0) / weights.sum(axis=0)
    coefficients[-1] = np.log(share / (1 - share))
    # Rare labels curve the loss less, so they can take longer steps.
    step = 4 / (weights.sum(axis=0) * np.sqrt(share))
    velocity = np.zeros_like(coefficients)
    for _ in range(_STEPS):
        ahead = coefficients + 0.95 * velocity
        logits = sparse @ ahead[:split] + dense @ ahead[split:-1] + ahead[-1]
        errors = (1 / (1 + np.exp(-logits)) - targets) * weights
        gradient = np.vstack([sparse.T @ errors, dense.T @ errors, errors.sum(axis=0) / 4])
        gradient[:-1] += _PENALTY * ahead[:-1]
        velocity = 0.95 * velocity - step * gradient
        coefficients += velocity
    return coefficients[:split], coefficients[split:-1], coefficients[-1]
