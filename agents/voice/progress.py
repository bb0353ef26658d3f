"""What one turn has said and committed so far, and where the call now stands."""

from collections.abc import Callable
from typing import Any

from agents.voice import values
from agents.voice.graph import Graph, Route, Slot
from agents.voice.terms import OBLIGATIONS, Deal
from agents.voice.values import CallFacts, CallState, Effect, Line, Outcome, Pivot, Reason, Turn
from agents.voice.wording import PRIVATE_BLANKS, blanks_in, filled

Chooser = Callable[[list[Line], int], Line]  # given the valid lines, and the ladder's choice

# Notes that outlive a pivot. `settled` is the path that last closed, and `unsettled` one whose
# obligations stand if no other does.
NOTES = ("settled", "unsettled", "early", "stranger", "link_by", "faq")


class Progress:
    def __init__(
        self,
        graph: Graph,
        state: CallState,
        facts: CallFacts,
        *,
        utterance: str = "",
        choose: Chooser | None = None,
    ) -> None:
        self.graph, self.state, self.facts, self.choose = graph, state, facts, choose
        self.fields, self.counts = dict(state.fields), dict(state.counts)
        self.deal = Deal(facts, self.fields, utterance)
        self.lines: list[Line] = []
        self.effects: list[Effect] = []
        self.transfers = False
        self._set(interrupts=())

    @property
    def route(self) -> Route:
        return self.graph.paths[self.state.path]

    def turn(self) -> Turn:
        self._set(fields=self.fields, counts=self.counts, last_lines=tuple(self.lines))
        return Turn(
            state=self.state,
            lines=tuple(self.lines),
            effects=tuple(self.effects),
            transfers=self.transfers,
        )

    def _enter(self, path: str, *, is_pivot: bool = False, keeps: tuple[str, ...] = ()) -> None:
        route, left = self.graph.paths[path], self.state.path
        if left and self.route.lingers and is_pivot and not self.state.is_over:
            self.fields["unsettled"] = left
        held = [field for field in self.fields if field not in NOTES]
        dropped = tuple(field for field in held if field not in (*route.keeps, *keeps))
        for field in dropped:
            del self.fields[field]
        if is_pivot:
            kept = tuple(field for field in held if field not in dropped)
            pivot = Pivot(
                turn=self.state.turns, left=left, entered=path, kept=kept, dropped=dropped
            )
            self._set(pivots=(*self.state.pivots, pivot))
        self._set(path=path, agent=route.agent or self.state.agent, step="", tries=0)

    def _settle(self, route: Route) -> None:
        if route.outcome:
            self._set(outcome=route.outcome, date=None, amount=None)
            if route.outcome in (Outcome.PROMISE, Outcome.PLAN, Outcome.PAID_NOW):
                self.fields.pop("unsettled", None)
        self._commit(route)

    def _commit(self, route: Route) -> None:
        if route.escalates not in self.state.escalations or route.fields or route.needs_identity:
            self._oblige(route.obligations)
        if route.escalates:
            self._escalate(route.escalates)

    def _escalate(self, reason: Reason) -> None:
        if reason not in self.state.escalations:
            self.effects.append(values.Escalate(reason=reason))
            self._set(escalations=(*self.state.escalations, reason))

    def _oblige(self, obligations: tuple[str, ...]) -> None:
        for effect in (OBLIGATIONS[name](self.deal) for name in obligations):
            if effect is None or effect in self.effects:
                continue
            self.effects.append(effect)
            match effect:
                case values.Promise() | values.AlreadyPaid():
                    self._set(date=effect.date, amount=effect.amount)
                case values.Plan(instalments=(first, *_)):
                    self._set(date=first.due, amount=first.amount)
                case values.ChargeSaved():
                    self._set(date=self.facts.today, amount=effect.amount)

    def _say(self, slot: Slot, *, rung: int = 0) -> None:
        valid = [Line(id=name, text=filled(self.graph.lines[name], self.deal)) for name in slot]
        rung = min(rung, len(valid) - 1)
        line = self.choose(valid, rung) if self.choose and len(valid) > 1 else valid[rung]
        if line in self.lines:
            return
        wording = self.graph.lines[line.id]
        self.lines.append(line)
        self._set(tells=tuple(dict.fromkeys((*self.state.tells, *wording.tells))))
        if blanks_in(wording.text) & PRIVATE_BLANKS.keys():
            self._set(is_debt_disclosed=True)

    def _set(self, **changes: Any) -> None:
        self.state = self.state.model_copy(update=changes)
