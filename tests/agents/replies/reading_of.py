"""A reply to a reminder of 8,400.00 USD, written on Wednesday 11 March 2026."""

from typing import Any

from agents.replies.reading import read_reply
from agents.replies.values import Reading
from training.replies.scoring import CONTEXT


def reading_of(text: str, **options: Any) -> Reading:
    return read_reply(text, CONTEXT, **options).value
