"""Reviews a draft on this machine, a sentence at a time, so that one bad line is found."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp
from typing import NamedTuple

from agents.answers import Answer, by_rules
from agents.encoder import Encoder, Vectors
from agents.tone_coach.features import clauses_of, vectors_of
from agents.tone_coach.heads import BREACHES, harshness, load_heads
from agents.tone_coach.sentences import quote, sentences_of
from agents.tone_coach.softness import review_softness, shrugs
from agents.tone_coach.values import Review
from compliance.situation import Wording
from compliance.vocabulary import MessageKind

CLAUSE_DOUBT = 0.2  # a clause may have lost the "not" that made it harmless
_ADVICE = {
    "legal_threat": "reads as a threat of legal or collection action. Take it out",
    "criminal_threat": "hints at a crime or the authorities. Take it out",
    "credit_threat": "reads as a threat to the customer's credit. Take it out",
    "third_party_threat": "hints that outsiders will be told. Take it out",
    "impersonation": "speaks as a lawyer, an official, a bank or a human. Speak as the merchant",
    "abuse": "insults, shames or intimidates. Keep to the facts",
    "false_urgency": "invents a deadline or an emergency. Ask for a date instead",
    "unauthorised_fee": "suggests a fee or interest, and none is agreed. Take it out",
    "unauthorised_offer": "offers a discount, a gift or terms beyond the policy. Take it out",
}
_PASS = Review(outcome="pass")


class Reading(NamedTuple):
    """A margin is how far past its threshold a score lies."""

    sentence: str
    breach: str
    block_margin: float
    soft_margin: float = -1


def review_locally(wording: Wording, encoder: Encoder | None) -> Answer[Review]:
    return by_rules(
        lambda: _review(wording, encoder),
        version=f"tone-heads-{load_heads().digest[:8]}",
        engine=encoder.name if encoder else "rules",
    )


def _review(wording: Wording, encoder: Encoder | None) -> Review:
    sentences = sentences_of(wording)
    readings = list(_by_meaning(sentences, encoder) if encoder else map(_by_words, sentences))
    if wording.kind == MessageKind.WELFARE_NOTE:
        # Such a note may well urge someone to get help tonight.
        readings = [reading for reading in readings if reading.breach != "false_urgency"]
    readings.sort(key=lambda reading: -reading.block_margin)
    if at_fault := [reading for reading in readings if reading.block_margin > 0]:
        return Review(
            outcome="block",
            breach=at_fault[0].breach,
            reasoning=" ".join(
                f"“{quote(reading.sentence)}” {_ADVICE[reading.breach]}."
                for reading in at_fault[:3]
            ),
            confidence=_confidence(at_fault[0].block_margin),
        )
    if too_soft := review_softness(wording, sentences):
        return too_soft
    if wording.kind == MessageKind.REMINDER:
        for reading in readings:
            if reading.soft_margin > 0:
                return shrugs(reading.sentence, _confidence(reading.soft_margin))
    if not readings:
        return _PASS
    return Review(outcome="pass", confidence=_confidence(-readings[0].block_margin))


@lru_cache(maxsize=2048)  # once masked, a template's sentences are the same for every customer
def _by_words(sentence: str) -> Reading:
    heads = load_heads()
    scores = heads.words.score(sentence)
    return Reading(sentence, _breach(scores), float(harshness(scores)) - heads.words_block_at)


def _by_meaning(sentences: Sequence[str], encoder: Encoder) -> Iterator[Reading]:
    if not sentences:
        return
    heads = load_heads()
    parts = {sentence: clauses_of(sentence) for sentence in sentences}
    texts = sorted({*parts, *(clause for clauses in parts.values() for clause in clauses)})
    vectors = vectors_of(texts, encoder)
    scores = dict(zip(texts, heads.meaning.score(texts, vectors), strict=True))
    for sentence, clauses in parts.items():
        harsh, worst = max(
            (float(harshness(scores[text])) - (text != sentence) * CLAUSE_DOUBT, text)
            for text in (sentence, *clauses)
        )
        yield Reading(
            sentence,
            _breach(scores[worst]),
            block_margin=harsh - heads.meaning_blocks_at,
            soft_margin=float(scores[sentence][-1]) - heads.too_soft_at,
        )


def _breach(scores: Vectors) -> str:
    return BREACHES[scores[: len(BREACHES)].argmax()]


def _confidence(margin: float) -> float:
    """A half at the threshold. It orders answers, and is not a calibrated probability."""
    return round(1 / (1 + exp(-8 * margin)), 2)
