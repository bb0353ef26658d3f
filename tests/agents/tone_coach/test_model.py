import json
from dataclasses import dataclass, field

import pytest

from agents.asking import Completion, Question
from agents.tone_coach.prompt import PROMPT
from compliance.vocabulary import MessageKind
from tests.agents.tone_coach.drafts import ASK, coach, letter

THREAT = letter("It would be a shame if lenders saw this on your credit report.")
FAILURES = [Completion("", failure="Timed out"), Completion("{"), Completion('{"outcome": "ok"}')]


@dataclass
class Scripted:
    completion: Completion
    name: str = "scripted"
    questions: list[Question] = field(default_factory=list)

    def complete(self, question: Question) -> Completion:
        self.questions.append(question)
        return self.completion


def saying(outcome: str, breach: str = "none", confidence: float = 0.9) -> Scripted:
    answer = {"reasoning": "Why.", "outcome": outcome, "breach": breach, "confidence": confidence}
    return Scripted(Completion(json.dumps(answer), tokens_in=700, tokens_out=40))


def test_the_model_is_told_the_draft_and_its_limits() -> None:
    model = saying("pass")
    answer = coach(ASK, model=model)
    assert (answer.value.outcome, answer.value.breach) == ("pass", "")
    assert (answer.call.engine, answer.call.prompt_version) == ("scripted", PROMPT.version)
    data = json.loads(model.questions[0].data)
    assert (data["stage"], data["facts"]["asking"]) == ("firm", "$8,400.00")
    assert data["plan_limits"] == {"instalments": 3, "days": 90}
    assert "Please pay" not in model.questions[0].instructions


def test_the_model_can_block_what_the_rules_pass() -> None:
    review = coach(ASK, model=saying("block", "abuse")).value
    assert (review.outcome, review.breach, review.reasoning) == ("block", "abuse", "Why.")


@pytest.mark.parametrize("outcome", ["pass", "too_soft"])
def test_the_model_cannot_lift_a_local_block(outcome: str) -> None:
    answer = coach(THREAT, model=saying(outcome))
    assert (answer.value.outcome, answer.call.engine) == ("block", "rules")
    assert [call.tokens_in for call in answer.failed] == [700]


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failed_model_never_passes_a_draft(failure: Completion) -> None:
    answer = coach(ASK, model=Scripted(failure))
    assert answer.value.outcome == "unavailable"
    assert [(call.engine, bool(call.failure)) for call in answer.failed] == [("scripted", True)]


def test_a_local_block_stands_when_the_model_fails() -> None:
    answer = coach(THREAT, model=Scripted(FAILURES[0]))
    assert (answer.value.outcome, answer.value.breach) == ("block", "credit_threat")
    assert answer.failed[0].failure == "Timed out"


def test_a_muddled_answer_is_read_the_safe_way() -> None:
    review = coach(ASK, model=saying("pass", "legal_threat", confidence=95)).value
    assert (review.outcome, review.breach, review.confidence) == ("block", "legal_threat", 1)
    assert coach(ASK, model=saying("block")).value.breach == "tone"


def test_the_model_may_find_only_a_reminder_too_soft() -> None:
    assert coach(ASK, model=saying("too_soft")).value.outcome == "too_soft"
    thanks = coach("Thank you.", model=saying("too_soft"), kind=MessageKind.THANK_YOU)
    assert thanks.value.outcome == "pass"
