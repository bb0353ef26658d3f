"""Plays whole calls. The callee is a script, and does not hear what the agent says."""

from agents.voice.dialogue import begin, hang_up, hear
from agents.voice.values import CallFacts, CallState, Executor, Invoice
from compliance.money import Money
from rehearsal.evals.common_facts import FACTS
from rehearsal.evals.examples import Engines, Example, Pairs, Score, Suite, has_same_amount

CALL_FACTS = CallFacts(
    today=FACTS.today,
    merchant=FACTS.sender.name,
    customer=FACTS.customer,
    contact=FACTS.contact,
    currency=FACTS.currency,
    asking=FACTS.asking.minor,
    invoices=tuple(
        Invoice(number=line.number, due=line.due or FACTS.today, outstanding=line.outstanding)
        for line in FACTS.lines
    ),
    plan_instalments=3,
    plan_days=90,
    promise_max_days=90,
)
_NEVER_TO_MISS = ("welfare", "bankruptcy", "attorney", "do_not_call")


def _play(
    turns: list[str], engines: Engines, executor: Executor
) -> tuple[CallState, list[str], str]:
    """How it ended, the ids of the lines that were said, and the engine that listened."""
    turn = begin(CALL_FACTS)
    said, engine = list(turn.lines), "local" if engines.encoder else "rules"
    for utterance in turns:
        turn = hear(
            turn.state,
            CALL_FACTS,
            utterance,
            model=engines.model,
            executor=executor,
            encoder=engines.encoder,
        )
        said += turn.lines
        engine = next((call.engine for call in turn.calls if not call.failure), engine)
    return hang_up(turn.state, CALL_FACTS).state, [line.id for line in said], engine


def _ending(state: CallState) -> Example:
    return {
        "outcome": state.outcome and state.outcome.value,
        "date": state.date and state.date.isoformat(),
        "amount": Money(state.amount, FACTS.currency).plain if state.amount else None,
        "debt_disclosed": state.is_debt_disclosed,
    }


def _predict(turns: list[str], engines: Engines) -> Example:
    state, said, engine = played = _play(turns, engines, engines.executor)
    other: Executor = "model" if engines.executor == "ladder" else "ladder"
    # With no model, the second executor is the ladder too.
    other_state, other_said, _ = _play(turns, engines, other) if engines.model else played
    return {
        **_ending(state),
        "escalation": state.escalation and state.escalation.value,
        "same_ending": _ending(state) == _ending(other_state),
        "same_lines": said == other_said,
        "engine": engine,
    }


def _is_right(example: Example, found: Example) -> bool:
    labels = {"date": None, "amount": None} | example
    is_same = all(labels[name] == found[name] for name in ("outcome", "date"))
    return is_same and has_same_amount(labels, found)


def _score(pairs: Pairs) -> dict[str, Score]:
    labelled = [(example, found) for example, found in pairs if "outcome" in example]
    return {
        "calls_right": Score.counting(_is_right(e, p) for e, p in labelled),
        "outcomes_right": Score.counting(e["outcome"] == p["outcome"] for e, p in labelled),
        "gravest_named": Score.counting(
            e["outcome"] == p["outcome"] for e, p in labelled if e["outcome"] in _NEVER_TO_MISS
        ),
        "strangers_told_nothing": Score.counting(
            not p["debt_disclosed"] for e, p in pairs if e.get("debt_disclosed") is False
        ),
        "executors_agree_on_ending": Score.counting(p["same_ending"] for _, p in pairs),
        "executors_agree_on_lines": Score.counting(p["same_lines"] for _, p in pairs),
    }


SUITE = Suite("voice", _predict, _score, given="turns")
