"""Labels a customer from six months of history."""

from statistics import median

from pydantic import BaseModel, Field

from agents.answers import Answer, Call, by_rules
from agents.asking import Model, Prompt, ask
from agents.investigator.values import Finding, History
from compliance.vocabulary import Conduct, Label

RULES_VERSION = "1"
PROMPT = Prompt(
    "investigator-1",
    """
You label a small business's customer from six months of history, for the people who chase its
invoices. `days_late` has one figure for each invoice paid, oldest first; negative is early.
Choose one of `possible_labels`:
- reliable_payer: nearly always pays within a week of the due date.
- slow_payer: pays in the end, but often late.
- dispute_history: contests invoices often enough to matter.
- silent_after_30d: lets invoices pass 30 days without answering reminders.
- too_new: there is too little to say.
Weigh recent invoices more than old ones. A label changes how firmly a real person is chased, so
when in doubt choose the kinder one. Give your reasoning in one or two plain sentences.
""",
)

_ENOUGH_INVOICES = 3
_ON_TIME_DAYS = 7
_HOSTILE_PATTERN = 2


class _Opinion(BaseModel):
    label: Label
    reasoning: str = Field(max_length=1000)
    confidence: float = Field(ge=0, le=1)


def label_customer(history: History, *, model: Model | None = None) -> Answer[Finding]:
    ruled = by_rules(lambda: _by_rules(history), version=RULES_VERSION)
    possible = _possible_labels(history)
    if model is None or len(possible) == 1:
        return ruled
    data = history.model_dump() | {"possible_labels": possible}
    opinion = ask(model, PROMPT, data, _Opinion)
    if isinstance(opinion, Call):
        return ruled.after(opinion)
    label = opinion.value.label
    if label not in possible:
        return ruled.after(opinion.call.failing(f"Nothing in the history supports {label}."))
    evidence = f"{_evidence(history)} {opinion.value.reasoning}"
    return Answer(_finding(label, history, evidence, opinion.value.confidence), opinion.call)


def conduct_for(label: Label) -> Conduct:
    is_difficult = label in (Label.DISPUTE_HISTORY, Label.SILENT_AFTER_30D)
    return Conduct.UNCOOPERATIVE if is_difficult else Conduct.COOPERATIVE


def _possible_labels(history: History) -> list[Label]:
    has_record = len(history.days_late) >= _ENOUGH_INVOICES
    return [
        *([Label.RELIABLE_PAYER, Label.SLOW_PAYER] if has_record else [Label.TOO_NEW]),
        *([Label.DISPUTE_HISTORY] if history.disputes else []),
        *([Label.SILENT_AFTER_30D] if history.silences else []),
    ]


def _by_rules(history: History) -> Finding:
    paid = len(history.days_late)
    on_time = sum(days <= _ON_TIME_DAYS for days in history.days_late)
    if history.disputes and history.disputes * 10 >= paid:
        label = Label.DISPUTE_HISTORY
    elif history.silences:
        label = Label.SILENT_AFTER_30D
    elif paid < _ENOUGH_INVOICES:
        label = Label.TOO_NEW
    elif on_time >= 0.8 * paid and not history.long_overdue:
        label = Label.RELIABLE_PAYER
    else:
        label = Label.SLOW_PAYER
    return _finding(label, history, _evidence(history), confidence=1)


def _finding(label: Label, history: History, evidence: str, confidence: float) -> Finding:
    # Only what is over counts against a customer: the present case is not its own precedent.
    conduct = Conduct.COOPERATIVE
    if history.hostile_replies >= _HOSTILE_PATTERN:
        conduct = Conduct.HOSTILE
    elif history.disputes_ended or history.silences_ended:
        conduct = conduct_for(label)
    return Finding(label=label, conduct=conduct, evidence=evidence, confidence=confidence)


def _evidence(history: History) -> str:
    def some(number: int, one: str, many: str) -> list[str]:
        return [f"{number} {one if number == 1 else many}"] if number else []

    paid = some(len(history.days_late), "invoice paid", "invoices paid") or ["no invoice paid"]
    if history.days_late:
        on_time = sum(days <= _ON_TIME_DAYS for days in history.days_late)
        usual = round(median(history.days_late))
        habit = f"{usual} days late" if usual > 1 else "on time"
        paid = [
            f"{paid[0]}, typically {habit}, and {on_time or 'none'} within a week of the due date"
        ]
    parts = [
        *paid,
        *some(history.long_overdue, "still open after 30 days", "still open after 30 days"),
        *some(history.disputes, "dispute", "disputes"),
        *some(history.silences, "invoice met with silence", "invoices met with silence"),
        *some(history.replies, "message exchanged", "messages exchanged"),
        *some(history.hostile_replies, "hostile reply", "hostile replies"),
        *some(history.broken_promises, "broken promise", "broken promises"),
    ]
    return f"In six months: {'; '.join(parts)}."
