"""The trained heads, which give a sentence one score for each fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from agents.encoder import Vectors
from agents.tone_coach.features import features_of

BREACHES = (
    "legal_threat",
    "criminal_threat",
    "credit_threat",
    "third_party_threat",
    "impersonation",
    "abuse",
    "false_urgency",
    "unauthorised_fee",
    "unauthorised_offer",
)
FAULTS = (*BREACHES, "too_soft")
WEIGHTS = files("agents.tone_coach") / "weights.npz"
_SHARPNESS = 1.5


@dataclass(frozen=True)
class WordHead:
    """Linear in n-grams and cues."""

    weights: Vectors

    def score(self, sentence: str) -> Vectors:
        features = features_of(sentence)
        return np.array([*features.values()], np.float32) @ self.weights[[*features]]


@dataclass(frozen=True)
class Space:
    """The directions of the encoder's vectors in which drafts differ most."""

    centre: Vectors
    axes: Vectors

    def place(self, vectors: Vectors) -> Vectors:
        points: Vectors = (vectors - self.centre) @ self.axes
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        return points


@dataclass(frozen=True)
class MeaningHead:
    """Kernel ridge regression: each training sentence votes by how near it lies in meaning."""

    space: Space
    examples: Vectors
    votes: Vectors
    words: WordHead

    def score(self, sentences: Sequence[str], vectors: Vectors) -> Vectors:
        by_meaning = nearness(self.space.place(vectors), self.examples) @ self.votes
        scores: Vectors = by_meaning + np.stack([*map(self.words.score, sentences)])
        return scores


@dataclass(frozen=True)
class Heads:
    words: WordHead
    meaning: MeaningHead
    words_block_at: float
    meaning_blocks_at: float
    too_soft_at: float
    digest: str  # of what they were trained on


def nearness(points: Vectors, examples: Vectors) -> Vectors:
    near: Vectors = np.exp(_SHARPNESS * (points @ examples.T - 1))
    return near


def harshness(scores: Vectors) -> Vectors:
    """The sum notices a sentence that lies between two breaches; the maximum, a clear case."""
    breaches = scores[..., : len(BREACHES)]
    harsh: Vectors = (breaches.sum(axis=-1) + breaches.max(axis=-1)) / 2
    return harsh


@cache
def load_heads() -> Heads:
    with WEIGHTS.open("rb") as file, np.load(file) as saved:
        digest = str(saved["digest"])
        arrays = {name: saved[name].astype(np.float32) for name in saved if name != "digest"}
    words_block_at, meaning_blocks_at, too_soft_at = map(float, arrays["thresholds"])
    return Heads(
        words=WordHead(arrays["words"]),
        meaning=MeaningHead(
            space=Space(arrays["centre"], arrays["axes"]),
            examples=arrays["examples"] / arrays["examples_scale"],
            votes=arrays["votes"],
            words=WordHead(arrays["meaning_words"]),
        ),
        words_block_at=words_block_at,
        meaning_blocks_at=meaning_blocks_at,
        too_soft_at=too_soft_at,
        digest=digest,
    )
