"""The ledger is never quieter than the agent: each call is a row, the failed ones too."""

from typing import Any

from agents.answers import Answer, Call
from ledger.actor import Actor, ActorKind
from ledger.recording import Row


def rows_for(answer: Answer[Any], *, action: str, agent: str, **details: Any) -> list[Row]:
    """`details` are a Row's fields. The last row is that of the engine which answered."""
    about = {name: details.get(name) for name in ("customer_id", "case_id", "policy_version")}
    failures = [
        _row("model.failed", agent, call, facts={"for": action}, reasoning=call.failure, **about)
        for call in answer.failed
    ]
    return [*failures, _row(action, agent, answer.call, **details)]


def _row(action: str, agent: str, call: Call, **details: Any) -> Row:
    return Row(
        action,
        Actor(ActorKind.MODEL if call.is_model else ActorKind.RULE, agent),
        engine=call.engine,
        prompt_version=call.prompt_version,
        latency_ms=call.latency_ms,
        tokens_in=call.tokens_in,
        tokens_out=call.tokens_out,
        **details,
    )
