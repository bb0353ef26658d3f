"""What the heads see of a passage: its n-grams, the rules that it matches, and its vector."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np

from agents.encoder import Vectors
from agents.replies.cues import CUES, cues_in
from agents.replies.folding import fold
from agents.replies.intent_rules import intents_in, is_plain_dispute
from agents.replies.passages import clauses_of, size_of
from agents.replies.signal_rules import is_bare_stop, signals_in
from agents.replies.values import Intent, Signal

STOP = "stop"
PLAIN_DISPUTE = "plain dispute"
LABELS: tuple[str, ...] = (*Signal, *Intent, STOP)
MATCHES = (*LABELS, *CUES, PLAIN_DISPUTE)
BUCKETS = 2**14

Encode = Callable[[Sequence[str]], Vectors]
Passage = tuple[str, ...]  # one clause, or a run of sentences

_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]{1,24}|[?$]")
_DIGITS = re.compile(r"\d+")
_NEGATIONS = frozenset("not no never nobody nothing pas nicht kein keine 不 没".split())


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence or a clause."""

    buckets: frozenset[int]
    matched: frozenset[str]
    vector: Vectors  # empty with no encoder


def passages_of(sentences: Sequence[str]) -> list[Passage]:
    """The whole comes first. Neighbours are paired, since a hint can take two sentences."""
    clauses = [clause for sentence in sentences for clause in clauses_of(sentence)]
    singles = [(text,) for text in (*sentences, *clauses)]
    return list(dict.fromkeys([tuple(sentences), *pairwise(sentences), *singles]))


def pieces_of(passages: Sequence[Passage], encode: Encode | None) -> dict[str, Piece]:
    texts = list(dict.fromkeys(text for passage in passages for text in passage))
    # The encoder tells cases apart, and knows little of shouting.
    calm = [text.capitalize() if text.isupper() or text.islower() else text for text in texts]
    vectors = encode(calm) if encode else np.zeros((len(texts), 0), np.float32)
    return {
        text: Piece(_buckets(text), _matched(text), vector * size_of(text))
        for text, vector in zip(texts, vectors, strict=True)
    }


def sparse_row(pieces: Sequence[Piece]) -> tuple[list[int], list[float]]:
    """Columns and values: the hashed n-grams, then one column for each rule and cue."""
    buckets = sorted(frozenset[int]().union(*(piece.buckets for piece in pieces)))
    rules = sorted({BUCKETS + MATCHES.index(name) for piece in pieces for name in piece.matched})
    return buckets + rules, [max(len(buckets), 1) ** -0.5] * len(buckets) + [0.35] * len(rules)


def vector_of(pieces: Sequence[Piece]) -> Vectors:
    """The encoder averages over words, so a run of sentences needs no pass of its own."""
    total: Vectors = np.sum([piece.vector for piece in pieces], axis=0)
    total /= np.linalg.norm(total) or 1
    return total


def likeness(vectors: Vectors, anchors: Vectors) -> Vectors:
    """A radial kernel. It lets one label have many unlike wordings, which a plane would not."""
    kernel: Vectors = np.exp(2 * (vectors @ anchors.T - 1))
    return kernel


def _matched(text: str) -> frozenset[str]:
    bare_stop = {Signal.CEASE_CONTACT} if is_bare_stop(text) else set()
    dispute = {PLAIN_DISPUTE} if is_plain_dispute(text) else set()
    return frozenset({*signals_in(text), *intents_in(text), *cues_in(text), *bare_stop, *dispute})


def _buckets(text: str) -> frozenset[int]:
    words = _WORD.findall(_DIGITS.sub("0", fold(text)))
    grams = [*words, *map(" ".join, pairwise(["^", *words, "$"]))]
    for place, word in enumerate(words):
        if not _NEGATIONS.isdisjoint(words[max(0, place - 4) : place]):
            grams.append(f"!{word}")
        grams += [f"<{word}>"[at : at + 4] + "#" for at in range(len(word) - 1)]
    return frozenset(crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams)
