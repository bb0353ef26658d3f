"""What every agent gives back: a value, and an account of how it came by it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Call:
    """One question put to one engine. Each becomes a ledger row."""

    engine: str  # `rules`, `templates`, or a model's name
    prompt_version: str
    latency_ms: int
    is_model: bool = False  # a language model, as opposed to rules and the local encoder
    tokens_in: int = 0
    tokens_out: int = 0
    failure: str = ""

    def failing(self, failure: str) -> "Call":
        """For an answer that fits the schema, but not the facts."""
        return replace(self, failure=failure)


@dataclass(frozen=True, slots=True)
class Answer(Generic[T]):
    value: T
    call: Call  # the engine that really answered
    failed: tuple[Call, ...] = ()  # those that were asked first

    def after(self, *failed: Call) -> "Answer[T]":
        return Answer(self.value, self.call, (*failed, *self.failed))


def by_rules(work: Callable[[], T], *, version: str, engine: str = "rules") -> Answer[T]:
    started = perf_counter()
    value = work()
    return Answer(value, Call(engine, version, round((perf_counter() - started) * 1000)))
