"""Trains the reply heads and writes their weights: `python -m training.replies.train`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from agents.encoder import load_encoder
from agents.replies.features import Encode, passages_of, pieces_of
from agents.replies.heads import WEIGHTS, Judge, judge_message
from agents.replies.local import conclude
from agents.replies.values import Reading
from training.replies.calibration import Scored, cross_validate, fit_judge
from training.replies.corpus import digest, load_examples
from training.replies.fitting import fit_scorer
from training.replies.scoring import Pairs, report

_STORED_AS_BYTES = ("gram_weights", "anchors")


def train(encode: Encode) -> None:
    examples = load_examples()
    passages = [passage for example in examples for passage in passages_of(example.sentences)]
    stored: dict[str, Any] = {"digest": digest()}
    # With no encoder the heads know less, so they doubt more, and are slower to page anyone.
    variants = (("grams", None, 0.2, 0.25), ("encoder", encode, 0.17, 1.0))
    for variant, encoding, doubt, cost_of_a_miss in variants:
        pieces = pieces_of(passages, encoding)
        scored = cross_validate(examples, pieces)
        judge = fit_judge(scored, doubt=doubt, cost_of_a_miss=cost_of_a_miss)
        for kind, is_composed in (("examples", False), ("composed messages", True)):
            pairs = _pairs([each for each in scored if each.is_composed == is_composed], judge)
            print(f"{variant}, cross-validated on {kind}", report(pairs), sep="\n")
        for name, array in (asdict(fit_scorer(examples, pieces)) | asdict(judge)).items():
            key = f"{variant}.{name}"
            stored[key] = array
            if name in _STORED_AS_BYTES and array.size:
                scale = stored[f"{key}.scale"] = np.abs(array).max(axis=0) / 127
                stored[key] = np.round(array / scale).astype(np.int8)
    np.savez_compressed(WEIGHTS, **stored)


def _pairs(scored: Sequence[Scored], judge: Judge) -> Pairs:
    return [
        (
            Reading(intent=each.message.intent, signals=tuple(each.message.signals)),
            conclude(judge_message(each.logits, judge, each.matched)),
        )
        for each in scored
    ]


if __name__ == "__main__":
    encoder = load_encoder()
    if encoder is None:
        raise SystemExit("Training needs the sentence encoder, which could not be loaded.")
    train(encoder.encode)
