"""Which stage a case is ready for. The guard is asked afterwards."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from cases.models import Invoice, InvoiceKind, Promise
from cases.snapshot import Snapshot
from compliance.calendar import ONE_DAY, spell
from compliance.thresholds import threshold
from compliance.vocabulary import Label, MessageKind, Route, Stage
from outreach.dossier import Dossier, routing_of
from outreach.models import ReplyStatus
from outreach.phone.reach import Number

_BETWEEN_PRE_NOTICES = timedelta(days=30)
_OUR_SIDE_OF_A_CONVERSATION = (MessageKind.ANSWER, MessageKind.ONE_OFF)
_UP_TO_A_PERSON = "What comes next is up to a person."


@dataclass(frozen=True, slots=True)
class Send:
    stage: Stage
    invoices: list[Invoice]
    reasoning: str
    broken_promise: Promise | None = None
    number: Number | None = None  # to call


@dataclass(frozen=True, slots=True)
class Wait:
    cause: str
    reasoning: str
    until: date | None = None
    needs_person: bool = False
    broken_promise: Promise | None = None  # for a person to follow up


WITH_THE_SPECIALIST = Wait(
    Stage.SPECIALIST.value,
    "The Specialist has joined, and the case is now left to a person. "
    "Dunwell sends no more reminders by itself.",
    needs_person=True,
)


def next_step(dossier: Dossier) -> Send | Wait:
    snapshot = dossier.snapshot
    dated = [invoice for invoice in snapshot.chaseable if invoice.due]
    if not snapshot.debts:
        return Wait("settled", "Nothing is owed.")
    if snapshot.is_all_barred:
        return Wait("time_barred", "Every open invoice is past its limitation date.")
    routing = routing_of(snapshot)
    if routing.route == Route.ATTORNEY:
        reasoning = f"{routing.reasoning} Nothing is sent unless a person re-routes the case."
        return Wait("attorney", reasoning, needs_person=True)
    if not snapshot.chaseable:
        return Wait("held", "Every open invoice is on hold.")
    if not dated:
        return Wait("not_due", "Nothing that is open has fallen due, or has a due date.")
    snoozed_until = snapshot.case.snoozed_until
    if snoozed_until and snoozed_until > snapshot.now:
        day = snoozed_until.astimezone(snapshot.place.zone).date()
        return Wait("snoozed", f"The case was set aside until {spell(day)}.")

    overdue = [invoice for invoice in dated if snapshot.is_overdue(invoice)]
    step = _by_cadence(dossier, dated, overdue)
    promise = _broken_promise(snapshot)
    if overdue and snapshot.case.chosen_stage == Stage.CALL:
        if not promise:
            return _call(dossier, overdue, "They asked to be called back.")
    elif overdue and snapshot.case.chosen_stage:
        return Send(
            Stage(snapshot.case.chosen_stage), overdue, "A person chose this stage.", promise
        )
    if dated[0].stage == Stage.SPECIALIST:
        return replace(WITH_THE_SPECIALIST, broken_promise=promise)
    if overdue and promise:
        last = Stage.FIRM if _has_had(Stage.FIRM, overdue[0]) else Stage.FRIENDLY
        stage = (
            step.stage if isinstance(step, Send) and step.stage.rung <= Stage.FIRM.rung else last
        )
        reasoning = f"Payment was promised for {spell(promise.pay_by)}, and has not arrived."
        return Send(stage, overdue, reasoning, promise)
    return step


def _broken_promise(snapshot: Snapshot) -> Promise | None:
    """Its time is up, and something that it was about is still owed."""
    promise = snapshot.promise
    if promise is None or any(hold.pk == promise.hold_id for hold in snapshot.holds):
        return None
    return promise if any(map(promise.covers, snapshot.chaseable)) else None


def _by_cadence(dossier: Dossier, dated: list[Invoice], overdue: list[Invoice]) -> Send | Wait:
    snapshot, oldest = dossier.snapshot, dated[0]
    policy, today = snapshot.policy, snapshot.today
    if step := _pre_notice(dossier, dated):
        return step

    sent_on = oldest.stage_sent_on or date.min
    if oldest.restart_on:
        stage, earliest, why = Stage.FRIENDLY, oldest.restart_on, "A part payment restarted it."
    elif _has_had(Stage.FIRM, oldest):
        return _after_the_emails(dossier, oldest, overdue)
    elif oldest.stage == Stage.FRIENDLY:
        gap = min(policy.stage_gap_days, policy.firm_day - policy.friendly_day)
        stage, earliest = Stage.FIRM, sent_on + timedelta(days=gap)
        why = f"A friendly reminder went on {spell(sent_on)}."
    elif policy.already_chased and today >= _day_of(Stage.FIRM, oldest, snapshot):
        stage, earliest, why = Stage.FIRM, today, "The merchant had already chased it."
    else:
        stage, earliest, why = Stage.FRIENDLY, today, "The first reminder is always friendly."

    # Whichever invoice it went to, a payment is not answered with a reminder.
    rests = [invoice.restart_on for invoice in overdue if invoice.restart_on]
    day = max(earliest, _day_of(stage, oldest, snapshot), *rests)
    if day > today:
        return Wait(f"{stage}:{day}", f"The {stage} reminder is due on {spell(day)}.", day)
    assert oldest.due
    least = "at least " if oldest.kind == InvoiceKind.BALANCE else ""
    days = (today - oldest.due).days
    age = f"The oldest debt not on hold, {oldest}, is {least}{days} days overdue."
    return Send(stage, overdue, f"{age} {why}")


def _pre_notice(dossier: Dossier, dated: list[Invoice]) -> Send | Wait | None:
    snapshot, oldest = dossier.snapshot, dated[0]
    if snapshot.customer.label == Label.RELIABLE_PAYER:
        return None
    if not snapshot.policy.pre_notice or oldest.stage or oldest.kind == InvoiceKind.BALANCE:
        return None
    rested = [
        contact.at.astimezone(snapshot.place.zone).date() + _BETWEEN_PRE_NOTICES
        for contact in dossier.history
        if contact.stage == Stage.PRE_NOTICE
    ]
    today = snapshot.today
    day = max(today, _day_of(Stage.PRE_NOTICE, oldest, snapshot), *rested)
    assert oldest.due
    if day >= oldest.due or oldest.restart_on:
        return None
    if day > today:
        return Wait(f"pre_notice:{day}", f"A pre-notice is due on {spell(day)}.", day)
    soon = [invoice for invoice in dated if _day_of(Stage.PRE_NOTICE, invoice, snapshot) <= today]
    return Send(Stage.PRE_NOTICE, soon, f"{oldest} falls due on {spell(oldest.due)}.")


def _after_the_emails(dossier: Dossier, oldest: Invoice, overdue: list[Invoice]) -> Send | Wait:
    snapshot, sent_on = dossier.snapshot, oldest.stage_sent_on or date.min
    if _has_had(Stage.DEMAND_LETTER, oldest):
        return _specialist(snapshot, oldest)
    day = _rested_on(oldest, snapshot)
    sent = f"The {Stage(oldest.stage).message} about {oldest} went on {spell(sent_on)}."
    if day > snapshot.today:
        return Wait(f"answer:{day}", f"{sent} The customer has until {spell(day)}.", day)
    least = threshold(snapshot.policy.escalation_from, snapshot.case.currency)
    asked = snapshot.net_of_credits(overdue) - snapshot.case.money(
        sum(map(snapshot.set_aside, overdue))
    )
    if routing_of(snapshot).route != Route.IN_SPOT or asked < least or not overdue:
        return Wait("cadence_ended", f"{sent} {_UP_TO_A_PERSON}", needs_person=True)
    if _has_had(Stage.CALL, oldest):
        return _letter(dossier, oldest, overdue, sent)
    if not dossier.phone.to_call:
        passed_over = f"The call is passed over: {dossier.phone.obstacle}"
        return _letter(dossier, oldest, overdue, f"{sent} {passed_over}")
    if (day := _day_of(Stage.CALL, oldest, snapshot)) > snapshot.today:
        return Wait(f"call:{day}", f"{sent} A call is due on {spell(day)}.", day)
    return _call(dossier, overdue, sent)


def _rested_on(oldest: Invoice, snapshot: Snapshot) -> date:
    """After the usual gap, or the cadence's own to the next stage if that is shorter."""
    policy, stage = snapshot.policy, Stage(oldest.stage)
    own = policy.cadence[list(Stage)[stage.rung + 1]] - policy.cadence[stage]
    gap = min(policy.stage_gap_days, own) if own > 0 else policy.stage_gap_days
    return (oldest.stage_sent_on or date.min) + timedelta(days=gap)


def _letter(dossier: Dossier, oldest: Invoice, overdue: list[Invoice], why: str) -> Send | Wait:
    snapshot = dossier.snapshot
    rests = [invoice.restart_on for invoice in overdue if invoice.restart_on]
    day = max([_day_of(Stage.DEMAND_LETTER, oldest, snapshot), *rests])
    if day > snapshot.today:
        return Wait(f"demand_letter:{day}", f"{why} A demand letter is due on {spell(day)}.", day)
    return live_conversation(dossier) or Send(Stage.DEMAND_LETTER, overdue, why)


def live_conversation(dossier: Dossier) -> Wait | None:
    """A letter needs a longer silence than a reminder does, and nobody waiting for an answer."""
    snapshot = dossier.snapshot
    if any(reply.status != ReplyStatus.DONE for reply in dossier.replies):
        reason = "The customer is waiting for an answer, which comes before any letter."
        return Wait("letter:unanswered", reason, snapshot.today + ONE_DAY)
    moments = [reply.written_at for reply in dossier.replies] + [dossier.phone.spoke_at]
    moments += [past.at for past in dossier.history if past.kind in _OUR_SIDE_OF_A_CONVERSATION]
    if last := max(filter(None, moments), default=None):
        spoke_on = last.astimezone(snapshot.place.zone).date()
        if (day := spoke_on + timedelta(days=snapshot.policy.stage_gap_days)) > snapshot.today:
            reason = (
                f"You were in touch on {spell(spoke_on)}, so a letter waits until {spell(day)}."
            )
            return Wait(f"letter:{day}", reason, day)
    return None


def _specialist(snapshot: Snapshot, oldest: Invoice) -> Wait:
    if oldest.stage == Stage.DEMAND_LETTER:
        day = max(_rested_on(oldest, snapshot), _day_of(Stage.SPECIALIST, oldest, snapshot))
        if day > snapshot.today:
            reason = f"The demand letter has gone. The Specialist joins on {spell(day)}."
            return Wait(f"specialist:{day}", reason, day)
    return WITH_THE_SPECIALIST


def _call(dossier: Dossier, overdue: list[Invoice], why: str) -> Send | Wait:
    if number := dossier.phone.to_call:
        return Send(Stage.CALL, overdue, f"{why} {number.consent}", number=number)
    passed_over = f"The call is passed over: {dossier.phone.obstacle}"
    return Wait("cadence_ended", f"{why} {passed_over} {_UP_TO_A_PERSON}", needs_person=True)


def _has_had(stage: Stage, invoice: Invoice) -> bool:
    return bool(invoice.stage) and Stage(invoice.stage).rung >= stage.rung


def _day_of(stage: Stage, invoice: Invoice, snapshot: Snapshot) -> date:
    expected = snapshot.expected_on(invoice)
    assert expected
    return expected + timedelta(days=snapshot.policy.cadence[stage])


def stage_to_record(
    stage: Stage, invoice: Invoice, *, is_oldest: bool, snapshot: Snapshot
) -> Stage:
    """A young invoice in an old one's firm reminder has only had its own first reminder."""
    if stage.rung >= Stage.DEMAND_LETTER.rung and not is_oldest:
        is_ripe = _has_had(Stage.FIRM, invoice) and snapshot.today >= _day_of(
            stage, invoice, snapshot
        )
        stage = stage if is_ripe else Stage.FIRM
    if stage == Stage.CALL and not _has_had(Stage.FIRM, invoice):  # it is still owed its emails
        return Stage(invoice.stage or Stage.PRE_NOTICE)
    if stage == Stage.FIRM and _has_had(Stage.CALL, invoice) and not invoice.restart_on:
        return Stage(invoice.stage)  # following up a promise does not bring the call round again
    if stage != Stage.FIRM or is_oldest:
        return stage
    is_old_enough = invoice.due and snapshot.today >= _day_of(stage, invoice, snapshot)
    return stage if is_old_enough and not invoice.restart_on else Stage.FRIENDLY
