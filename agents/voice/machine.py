"""Walks the graph for one turn. It is given meanings, never words, and knows no path's story."""

from agents.voice.graph import END, TRANSFER, Route
from agents.voice.heard import Heard
from agents.voice.progress import NOTES, Progress
from agents.voice.terms import CHECKS
from agents.voice.values import Outcome, Reason

# Lines that the machine says by itself, in any state.
OWN_LINES = ("still_there", "transferring", "person_will_follow")
_CONSENTS = ("agreed", "mandate")
_TERMS = ("date", "amount", "count", "days_between", "callback_date", "paid_date", "paid_amount")
_NEVER_TO_MISS = (Outcome.WELFARE, Outcome.BANKRUPTCY, Outcome.ATTORNEY, Outcome.DO_NOT_CALL)
_MOST = {"tries": 4, "silences": 2, "insults": 1, "counter_offers": 2, "turns": 40}


class Walk(Progress):
    def start(self, path: str) -> None:
        self._enter(path)
        self._run()

    def hear(self, heard: Heard) -> None:
        self._set(turns=self.state.turns + 1)
        self.counts.pop("silences", None)
        is_cooperating = set(heard.acts) - {"refusal"} or heard.answer == "yes"
        if "insult" in heard.interrupts and self._is_over_the_most("insults", is_cooperating):
            heard.stops.add("persistent_hostility")
        if self.state.turns > _MOST["turns"]:
            heard.stops.add("not_understood")
        if heard.stops:
            self._stop(heard.stops)
        elif not self.state.is_over:
            self._go_on(heard)

    def hear_silence(self) -> None:
        if self.state.is_over:
            return
        if self._is_over_the_most("silences") or self.state.step == "anything_else":
            self._stop({"silence"})
        else:
            self._say(("still_there",))
            self._run()

    def cut_short(self) -> None:
        """Commits what needed no confirmation."""
        if self.state.is_over:
            return
        if self.state.path and self.route.stands_if_cut_short:
            self._settle(self.route)
        if unsettled := self.fields.pop("unsettled", ""):
            self._settle(self.graph.paths[str(unsettled)])
        if self.counts.get("counter_offers") and self.state.outcome is None:
            self._escalate(Reason.TERMS_OUTSIDE_POLICY)
        self._set(is_over=True, step="", outcome=self.state.outcome or Outcome.HUNG_UP)

    def _stop(self, stops: set[str]) -> None:
        """The gravest stop is committed first and has the last word. None is dropped."""
        paths = [path for stop, path in self.graph.stops.items() if stop in stops]
        routes = [self.graph.paths[path] for path in paths]
        was_over, before = self.state.is_over, self.state
        if was_over and all(r.escalates in (None, *before.escalations) for r in routes):
            return
        for route in routes:
            self._commit(route)
        self.cut_short()
        outcomes = (routes[0].outcome, before.outcome)
        outcome = next((grave for grave in _NEVER_TO_MISS if grave in outcomes), routes[0].outcome)
        if outcome and outcome != self.state.outcome:
            self._set(outcome=outcome, date=None, amount=None)
        if outcome == routes[0].outcome and not (was_over and routes[0].then == TRANSFER):
            self._enter(paths[0], is_pivot=True)
            self._close(self.route)

    def _go_on(self, heard: Heard) -> None:
        asked, was_in = self.state.step, self.state.path
        self.fields.update({k: v for k, v in heard.fields.items() if k in NOTES})
        if asked == "person" and (heard.is_contact or "person" in heard.acts):
            self._set(tells=())  # only a machine has heard them
        if heard.is_contact:
            self._open(self.graph.paths[self.graph.start])
            self._set(is_identity_confirmed=True, outcome=None)
            self.fields.pop("stranger", None)
            self._enter(self.graph.paths[self.graph.start].then)
        elif {"absent", "wrong_number"} & set(heard.acts):
            self._set(is_identity_confirmed=False)
        terms = {name: value for name, value in heard.fields.items() if name in _TERMS}
        is_changed = any(self._value_of(name) != value for name, value in terms.items())
        self._pivot(heard, is_changed)
        self.fields.update(terms)
        if heard.fields.get("amount") == self.facts.asking:
            del self.fields["amount"]
        is_same_step = self.state.path == was_in
        if is_same_step:
            self._bind(heard, asked, is_changed)
        self._serve(heard.interrupts, is_same_step)
        if heard.is_farewell and is_same_step and not is_changed and asked not in self.fields:
            self.cut_short()
            self._say(("goodbye",))
        elif not ("wait" in heard.interrupts and is_same_step and asked not in self.fields):
            self._run()
        elif asked in _CONSENTS:
            self._run()  # a yes counts only straight after the terms
        if heard.is_handed_over:
            self._set(tells=())

    def _value_of(self, field: str) -> str | int | None:
        return self.deal.amount if field == "amount" else self.fields.get(field)

    def _pivot(self, heard: Heard, is_changed: bool) -> None:
        """Follows the weightiest act that leads anywhere from here."""
        acts = [*heard.acts, heard.answer]
        act = next((act for act in acts if act in self.graph.pivots_of(self.state.path)), None)
        path = self.graph.pivots_of(self.state.path).get(act or "", self.state.path)
        is_settled = path == self.fields.get("settled")
        if path == self.state.path or (is_settled and not is_changed):
            return
        if self.graph.paths[path].needs_identity and not self.state.is_identity_confirmed:
            return
        self._enter(path, is_pivot=True, keeps=_TERMS if is_settled else ())
        if act == "retraction":
            self.fields.pop("settled", None)
            self._pivot(heard, is_changed)

    def _bind(self, heard: Heard, asked: str, is_changed: bool) -> None:
        """A yes or a no answers the question that was asked, and no other."""
        if asked in _CONSENTS and not is_changed:
            if heard.answer == "yes":
                self.fields[asked] = "yes"
            elif heard.answer == "no":
                for field in self.route.fields:
                    self.fields.pop(field, None)
                if self.route.fields == (asked,):
                    self._enter(self.graph.paths[self.graph.start].then, is_pivot=True)
        elif asked in self.route.optional and not heard.interrupts:
            self.fields.setdefault(asked, "")
        elif asked == "anything_else" and not is_changed:
            is_more = heard.answer == "yes" and self.state.is_identity_confirmed
            if heard.is_farewell or not (heard.interrupts or is_more or self._is_telling(heard)):
                self.fields[asked] = "no"
        if is_changed:
            self._set(tries=0)
        elif not heard.interrupts:
            self._set(tries=self.state.tries + 1)

    def _is_telling(self, heard: Heard) -> bool:
        return bool(heard.acts) and not self.state.tries

    def _serve(self, raised: list[str], is_same_step: bool) -> None:
        """The last one raised is answered first, and then the step resumes."""
        stack = list(raised)
        self._set(interrupts=tuple(reversed(stack)))
        while stack:
            name = stack.pop()
            interrupt = self.graph.interrupts[name]
            if name == "repeat" and is_same_step:
                asks = self.route.asks.get(self.state.step, ())
                said = (line for line in self.state.last_lines if line.id not in asks)
                self.lines += [line for line in said if line not in self.lines]
            elif interrupt.needs_identity and not self.state.is_identity_confirmed:
                self._say(self.graph.withheld)
            elif interrupt.says and not (name == "account" and "balance" not in self.state.tells):
                self._oblige(interrupt.obligations)
                self._say(interrupt.says)

    def _run(self) -> None:
        """Goes on until there is a question to ask, or the call is over."""
        while not self.state.is_over:
            route = self.route
            self._open(route)
            if route.limit and not CHECKS[route.limit.check](self.deal):
                for field in route.limit.drops:
                    self.fields.pop(field, None)
                if not CHECKS[route.limit.check](self.deal):
                    self.fields.pop("date", None)
                is_hopeless = not CHECKS[route.limit.check](self.deal)
                if self._is_over_the_most("counter_offers") or is_hopeless:
                    self._give_up(route.limit.then)
                    continue
                self._say(route.limit.says)
            missing = next((field for field in route.fields if field not in self.fields), None)
            if missing is None:
                self._settle(route)
                self._close(route)
            elif missing == self.state.step and self.state.tries >= _MOST["tries"]:
                self._give_up(route.exhausted)
            else:
                self._set(step=missing, tries=self.state.tries * (missing == self.state.step))
                self._say(route.asks[missing], rung=self.state.tries or bool(self._is_limited()))
                return

    def _open(self, route: Route) -> None:
        for slot in route.opening:
            tells = self.graph.lines[slot[0]].tells
            if not (set(tells) <= set(self.state.tells) if tells else self.state.step):
                self._say(slot)

    def _is_limited(self) -> bool:
        return bool(self.route.limit and self.lines and self.lines[-1].id in self.route.limit.says)

    def _give_up(self, path: str) -> None:
        if self.graph.paths[path].then in (END, TRANSFER):
            self.cut_short()
            outcome = self.state.outcome
            self._enter(path, is_pivot=True)
            self._commit(self.route)
            if outcome == Outcome.HUNG_UP:
                self._set(outcome=self.route.outcome or outcome)
            self._close(self.route)
        else:
            self._enter(path, is_pivot=True)

    def _close(self, route: Route) -> None:
        for slot in route.closing:
            self._say(slot)
        if route.then == TRANSFER:
            self.transfers = self.facts.can_transfer
            self._say(("transferring" if self.transfers else "person_will_follow",))
        if route.then in (END, TRANSFER):
            self._set(is_over=True, step="", outcome=self.state.outcome or Outcome.HUNG_UP)
        else:
            self.fields["settled"] = self.state.path
            self._enter(route.then)

    def _is_over_the_most(self, count: str, is_forgiven: object = False) -> bool:
        self.counts[count] = self.counts.get(count, 0) + 1
        return self.counts[count] > _MOST[count] and not is_forgiven
