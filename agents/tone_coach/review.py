"""The Tone Coach: reads a draft as an adversary would, once the guard has passed it."""

from agents.answers import Answer, Call
from agents.asking import Model, ask
from agents.encoder import Encoder
from agents.tone_coach.local import review_locally
from agents.tone_coach.prompt import PROMPT, Judgement, brief
from agents.tone_coach.values import Review
from compliance.policy import Policy
from compliance.situation import Wording
from compliance.vocabulary import MessageKind


def review_draft(
    wording: Wording, *, policy: Policy, model: Model | None = None, encoder: Encoder | None = None
) -> Answer[Review]:
    """A model can add a block, but never lift one. If it fails, nothing passes."""
    local = review_locally(wording, encoder)
    if model is None:
        return local
    keep = (*wording.invoice_numbers, wording.pay_link)
    asked = ask(model, PROMPT, brief(wording, policy), Judgement, keep=keep)
    is_blocked = local.value.outcome == "block"
    if isinstance(asked, Call):
        unavailable = Review(
            outcome="unavailable",
            reasoning=f"The Tone Coach's model failed, so a person must read this. {asked.failure}",
            confidence=0,
        )
        return Answer(local.value if is_blocked else unavailable, local.call, (asked,))
    review = _as_review(asked.value, wording)
    if is_blocked and review.outcome != "block":
        # The overruled call still cost tokens, and is owed its ledger row.
        return local.after(asked.call.failing("It passed a draft that the local engine blocks."))
    return Answer(review, asked.call)


def _as_review(judgement: Judgement, wording: Wording) -> Review:
    outcome, breach = judgement.outcome, ""
    # An answer that names a breach and yet passes the draft is read the safe way.
    if outcome == "block" or judgement.breach != "none":
        outcome, breach = "block", "tone" if judgement.breach == "none" else judgement.breach
    elif wording.kind != MessageKind.REMINDER:
        outcome = "pass"
    return Review(
        outcome=outcome,
        breach=breach,
        reasoning=judgement.reasoning,
        confidence=min(1.0, max(0.0, judgement.confidence)),
    )
