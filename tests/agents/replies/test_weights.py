import json

import numpy as np

from agents.replies.features import BUCKETS, LABELS, MATCHES
from agents.replies.heads import WEIGHTS
from agents.replies.passages import sentences_of
from training.replies.corpus import digest, load_examples
from training.replies.scoring import HELD_OUT


def test_the_weights_were_trained_on_the_present_examples() -> None:
    with np.load(WEIGHTS) as stored:
        assert stored["digest"] == digest(), "Run: uv run python -m training.replies.train"
        assert stored["encoder.gram_weights"].shape == (BUCKETS + len(MATCHES), len(LABELS))


def test_no_held_out_reply_is_trained_on() -> None:
    trained = {example.sentences for example in load_examples()}
    rows = map(json.loads, HELD_OUT.read_text(encoding="utf-8").splitlines())
    assert [row["text"] for row in rows if tuple(sentences_of(row["text"])) in trained] == []
