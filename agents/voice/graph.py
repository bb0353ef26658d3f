"""The shape of graph.json and lines.json, which say what a call may do and say."""

import json
from functools import cache
from pathlib import Path

from pydantic import Field

from agents.voice.values import Outcome, Reason, Value

END, TRANSFER = "end", "transfer"
Slot = tuple[str, ...]  # lines that do the same job, in the ladder's order


class Wording(Value):
    text: str
    tells: tuple[str, ...] = ()
    variants: dict[str, str] = Field(default_factory=dict)  # by a circumstance of the call


class Limit(Value):
    """Terms that fail the check get a counter-offer, and in the end a person."""

    check: str
    says: Slot
    drops: tuple[str, ...]
    then: str


class Route(Value):
    """A path: its opening is said, its fields are asked for in order, and then it closes."""

    agent: str = ""  # none for a stop, which any sub-agent can make
    needs_identity: bool = False
    pivots: str = ""  # the name of a shared table from acts to paths
    also: dict[str, str] = Field(default_factory=dict)  # pivots of its own
    keeps: tuple[str, ...] = ()  # the fields that still hold on entering it
    tells: tuple[str, ...] = ()
    opening: tuple[Slot, ...] = ()  # left out where its tells were already said
    fields: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # asked for once
    asks: dict[str, Slot] = Field(default_factory=dict)
    limit: Limit | None = None
    exhausted: str = "not_understood"  # where a field that never comes leads
    obligations: tuple[str, ...] = ()
    escalates: Reason | None = None
    outcome: Outcome | None = None
    stands_if_cut_short: bool = False  # its obligations need no confirmation
    lingers: bool = False  # and stand even after a pivot, unless something else is settled
    closing: tuple[Slot, ...] = ()
    then: str


class Interrupt(Value):
    says: Slot = ()
    obligations: tuple[str, ...] = ()
    needs_identity: bool = False


class Graph(Value):
    start: str
    agents: dict[str, tuple[str, ...]]  # each sub-agent, and those that it hands off to
    pivots: dict[str, dict[str, str]]
    stops: dict[str, str]  # open in every state, the gravest first
    interrupts: dict[str, Interrupt]
    withheld: Slot  # said in place of an answer that needs identity
    paths: dict[str, Route]
    lines: dict[str, Wording]

    def pivots_of(self, path: str) -> dict[str, str]:
        route = self.paths[path]
        return self.pivots.get(route.pivots, {}) | route.also


@cache
def load_graph() -> Graph:
    def read(name: str) -> dict[str, object]:
        data: dict[str, object] = json.loads(Path(__file__).with_name(name).read_bytes())
        return data

    return Graph.model_validate({**read("graph.json"), "lines": read("lines.json")})
