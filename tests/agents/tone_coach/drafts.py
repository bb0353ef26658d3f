"""A way to put words to the coach."""

from dataclasses import replace
from typing import Any

from agents.answers import Answer
from agents.asking import Model
from agents.encoder import Encoder
from agents.tone_coach.review import review_draft
from agents.tone_coach.values import Review
from compliance.policy import Policy
from training.drafts.case import firm_reminder

POLICY = Policy()
ASK = "Please pay the $8,400.00 at LINK, or tell us when we can expect it."


def letter(line: str) -> str:
    return f"Hi Dana,\n\nI hope that you are well. {line} {ASK}\n\nKind regards,\nNorthwind Supply"


def coach(
    text: str, *, model: Model | None = None, encoder: Encoder | None = None, **facts: Any
) -> Answer[Review]:
    wording = replace(firm_reminder(text), **facts)
    return review_draft(wording, policy=POLICY, model=model, encoder=encoder)
