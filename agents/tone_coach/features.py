"""What the classifier sees of a sentence: its n-grams and cues, its clauses and its vector."""

import re
from collections.abc import Sequence
from itertools import combinations_with_replacement, pairwise
from zlib import crc32

from agents.encoder import Encoder, Vectors
from agents.tone_coach.cues import FAMILIES, cues_of
from compliance.wording.folding import fold

_BUCKETS = 2**14
_CUE_PAIRS = {
    pair: _BUCKETS + number
    for number, pair in enumerate(combinations_with_replacement(sorted(FAMILIES), 2))
}
WIDTH = _BUCKETS + len(_CUE_PAIRS)
# How far the classifier leans on a cue, and on two together, when all n-grams count for 1.
_CUE, _TWO_CUES = 0.4, 0.17

_TOKEN = re.compile(r"[a-z]+|[0-9]+|[\u4e00-\u9fff%$?]")
_NEGATION = re.compile(r"n't\b|(?<=\bcan)not\b")
_NEGATORS = frozenset("not no never nobody nothing ni pas aucun nicht kein keine 不 没 无".split())
_NEGATION_REACH = 6
_CLAUSE_BREAK = re.compile(r"(?:[,;:—]| -) ?| (?=(?:but|so|or|and|because|unless|before|if) )")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_SHORTEST_CLAUSE = 5  # words
_LAYERS = 10


def features_of(sentence: str) -> dict[int, float]:
    """A sparse vector of `WIDTH` places."""
    words = _TOKEN.findall(_NEGATION.sub(" not", fold(sentence)))
    buckets = {crc32(gram.encode()) % _BUCKETS for gram in _grams(words)}
    features = dict.fromkeys(buckets, len(buckets) ** -0.5)
    for one, other in combinations_with_replacement(sorted(cues_of(words)), 2):
        features[_CUE_PAIRS[one, other]] = _CUE if one == other else _TWO_CUES
    return features


def _grams(words: list[str]) -> set[str]:
    """Words, pairs and parts of words; a word soon after a "not" is also counted as denied."""
    grams = {*words, *(f"{one} {other}" for one, other in pairwise(["^", *words, "."]))}
    denied_to = -1
    for position, word in enumerate(words):
        if len(word) > 3:
            marked = f"<{word}>"
            grams.update(f"#{marked[start : start + 5]}" for start in range(len(word) - 2))
        if position <= denied_to:
            grams.add(f"!{word[:5]}")
        if word in _NEGATORS:
            denied_to = position + _NEGATION_REACH
    return grams


def clauses_of(sentence: str) -> list[str]:
    """The parts long enough to mean something alone. A sentence of one clause has none."""
    parts = [part.strip() for part in _CLAUSE_BREAK.split(sentence)]
    if len(parts) == 1:
        return []
    return [
        part
        for part in parts
        if len(part.split()) + len(_CHINESE.findall(part)) // 2 >= _SHORTEST_CLAUSE
    ]


def vectors_of(texts: Sequence[str], encoder: Encoder) -> Vectors:
    """Stops short of the encoder's last layers, which keep the topic and lose the tone."""
    return encoder.encode(texts, layers=_LAYERS)
