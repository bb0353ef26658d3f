"""Works out what to do about one case. It writes nothing, and holds no lock."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from time import perf_counter
from typing import Any

from agents.diplomat import templates
from agents.diplomat.facts import Facts
from cases.snapshot import Snapshot
from compliance.guard import check_caps, check_standing
from compliance.verdict import Verdict
from compliance.vocabulary import MessageKind
from ledger.actor import Actor
from ledger.recording import Row
from outreach.cadence import Send, Wait, next_step, spell
from outreach.dossier import Dossier, routing_of
from outreach.drafts import new_draft, why_stale
from outreach.facts import reminder_facts, thank_you_facts
from outreach.guarding import judge_words, situation_of
from outreach.models import Draft, DraftStatus

PREFLIGHT = Actor.rule("preflight")
DIPLOMAT = Actor.rule("diplomat")
GUARD = Actor.rule("guard")


@dataclass
class Plan:
    dossier: Dossier
    route: str = ""
    waiting_for: str = ""
    next_step: str = ""
    needs_person: bool = False
    wake_times: list[datetime] = field(default_factory=list)
    stale: dict[Draft, str] = field(default_factory=dict)
    written: list[tuple[Draft, Row]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    vetoes: int = 0

    @property
    def snapshot(self) -> Snapshot:
        return self.dossier.snapshot

    def row(self, action: str, actor: Actor, **details: Any) -> Row:
        case, version = self.snapshot.case, self.snapshot.setting.policies.version
        return Row(action, actor, case.customer_id, case.pk, policy_version=version, **details)

    def wait(self, cause: str, sentence: str, row: Row | None = None) -> bool:
        """Says whether this is news. The ledger is told of each reason once."""
        self.waiting_for, self.next_step = cause[:200], sentence
        is_news = self.waiting_for != self.snapshot.case.waiting_for
        if row and is_news:
            self.rows.append(row)
        return is_news


def plan_case(dossier: Dossier) -> Plan:
    plan = Plan(dossier)
    _route(plan)
    kept: dict[str, Draft] = {}
    for draft in dossier.open_drafts:
        if reason := why_stale(draft, dossier):
            plan.stale[draft] = reason
        else:
            kept[draft.kind] = draft
            plan.wake_times.append(draft.expires_at + timedelta(seconds=1))

    if MessageKind.THANK_YOU not in kept and (facts := thank_you_facts(dossier.snapshot)):
        verdict = _write(plan, facts, "An invoice that was chased is now settled.")
        if not verdict.allowed:
            plan.rows.append(_veto_row(plan, facts, verdict))
            plan.vetoes += 1
    if MessageKind.REMINDER in kept:
        _wait_for_draft(plan, kept[MessageKind.REMINDER])
    elif isinstance(step := next_step(dossier), Send):
        _remind(plan, step)
    else:
        _wait(plan, step)
    plan.wake_times += _days_that_change_things(dossier.snapshot)
    return plan


def _route(plan: Plan) -> None:
    snapshot = plan.snapshot
    routing = routing_of(snapshot)
    plan.route = routing.route.value
    if routing.route != snapshot.case.route and snapshot.debts:
        facts = {"overdue": snapshot.overdue.minor, "currency": snapshot.case.currency}
        details = {"output": {"route": plan.route}, "reasoning": routing.reasoning}
        plan.rows.append(
            plan.row("case.routed", PREFLIGHT, facts=facts, engine="rules", confidence=1, **details)
        )


def _held_because(snapshot: Snapshot) -> str:
    reasons = [hold.reason for hold in snapshot.holds if not hold.invoice_id and not hold.address]
    return f"On hold: {' '.join(reasons)}" if reasons and snapshot.debts else ""


def _wait(plan: Plan, step: Wait) -> None:
    if held := _held_because(plan.snapshot):
        step = Wait(f"held:{max(hold.pk for hold in plan.snapshot.holds)}", held)
    output = {"cause": step.cause, "until": step.until}
    row = plan.row(
        "case.waiting",
        DIPLOMAT,
        output=output,
        engine="rules",
        confidence=1,
        reasoning=step.reasoning,
    )
    plan.needs_person = step.needs_person
    plan.wait(step.cause, step.reasoning, row)
    if step.until:
        plan.wake_times.append(datetime.combine(step.until, time.min, plan.snapshot.place.zone))


def _wait_for_draft(plan: Plan, draft: Draft) -> None:
    if draft.status == DraftStatus.APPROVED:
        plan.wait("outbox", f"The {draft.stage} reminder is approved, and waits in the outbox.")
    else:
        plan.wait("review", f"The {draft.stage} reminder waits for a person's approval.")


def _remind(plan: Plan, step: Send) -> None:
    facts = reminder_facts(plan.snapshot, step)
    verdict = _write(plan, facts, step.reasoning)
    if verdict.allowed:
        _wait_for_draft(plan, plan.written[-1][0])
        return
    sentence = _held_because(plan.snapshot) or verdict.reason
    if verdict.until:
        day = verdict.until.astimezone(plan.snapshot.place.zone).date()
        sentence += f" The {step.stage} reminder will be written on {spell(day)}."
    plan.needs_person = bool(verdict.breaches)  # our own template was refused
    plan.vetoes += plan.wait(" ".join(verdict.rule_ids), sentence, _veto_row(plan, facts, verdict))


def _write(plan: Plan, facts: Facts, reasoning: str) -> Verdict:
    """Adds a draft to the plan, if the guard lets it be written."""
    snapshot = plan.snapshot
    situation = situation_of(plan.dossier, facts)
    verdict = check_standing(situation, now=snapshot.now)
    if snapshot.policy.draft_without_address and verdict.rule_ids == ["POL-ADDRESS"]:
        verdict = Verdict()
    if verdict.allowed:
        verdict = check_caps(situation, now=snapshot.now)
    if not verdict.allowed:
        plan.wake_times += filter(None, [verdict.until])
        return verdict

    started = perf_counter()
    words = templates.write_from_template(facts)
    verdict = judge_words(words, facts, snapshot)
    if verdict.allowed:
        draft = new_draft(snapshot, facts, words, engine=templates.ENGINE, reasoning=reasoning)
        row = plan.row(
            "draft.written",
            DIPLOMAT,
            facts=_ledger_facts(facts),
            verdict=verdict,
            engine=templates.ENGINE,
            prompt_version=templates.VERSION,
            confidence=1,
            latency_ms=round((perf_counter() - started) * 1000),
            reasoning=reasoning,
            personal=words.model_dump(),
        )
        plan.written.append((draft, row))
        plan.wake_times.append(draft.expires_at + timedelta(seconds=1))
    return verdict


def _veto_row(plan: Plan, facts: Facts, verdict: Verdict) -> Row:
    details = {"verdict": verdict, "engine": "rules", "reasoning": verdict.reason}
    return plan.row("draft.vetoed", GUARD, facts=_ledger_facts(facts), **details)


def _ledger_facts(facts: Facts) -> dict[str, object]:
    return {
        "kind": facts.kind,
        "stage": facts.stage,
        "currency": facts.currency,
        "asking": facts.asking.minor,
        "invoices": {line.invoice_id: line.outstanding for line in (*facts.lines, *facts.credits)},
    }


def _days_that_change_things(snapshot: Snapshot) -> list[datetime]:
    """A hold or snooze ends, or another invoice falls overdue and may change route or sum."""
    moments = [hold.until for hold in snapshot.holds] + [snapshot.case.snoozed_until]
    coming = (snapshot.expected_on(i) for i in snapshot.debts if not snapshot.is_overdue(i))
    if day := min(filter(None, coming), default=None):
        moments.append(datetime.combine(day + timedelta(days=1), time.min, snapshot.place.zone))
    return [moment for moment in moments if moment and moment > snapshot.now]
