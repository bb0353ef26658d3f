"""Commits what a turn of the dialogue asks for, in its order."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.diplomat.facts import Purpose
from agents.replies.values import Intent, Reading, Signal
from agents.voice import values as voice
from agents.voice.values import CallFacts, Effect, Reason
from cases.changes import mark_changed
from cases.holds import lift_hold, place_hold
from cases.models import Case, PromiseStatus, WorkKind
from cases.notes import add_note
from cases.promises import record_plan
from cases.snapshot import load_snapshot
from cases.worklist import ask_a_person
from compliance.calendar import spell, start_of
from compliance.money import Money
from compliance.refusal import Refusal
from compliance.vocabulary import HoldKind, Stage
from ledger.actor import CUSTOMER
from outreach.models import Reply
from outreach.phone.consents import stop_number, void_consents
from outreach.phone.hearing import act_on_words
from outreach.phone.models import Call
from outreach.replies.effects import hand_to_a_person
from payments.stripe.spoken import charge_by_word

_SIGNALS = {
    Reason.WELFARE: Signal.WELFARE,
    Reason.BANKRUPTCY: Signal.BANKRUPTCY,
    Reason.ATTORNEY: Signal.ATTORNEY,
    Reason.DECEASED: Signal.DECEASED,
    Reason.FRAUD_CLAIM: Signal.FRAUD_CLAIM,
    Reason.LEGAL_THREAT: Signal.LEGAL_THREAT,
    Reason.PERSISTENT_HOSTILITY: Signal.ABUSE,
}
_INTENTS = {
    Reason.DISPUTE: Intent.DISPUTE,
    Reason.ALREADY_PAID: Intent.ALREADY_PAID,
    Reason.HARDSHIP: Intent.HARDSHIP,
    Reason.REFUSAL: Intent.REFUSAL,
}
_FOR_A_PERSON = {
    Reason.DO_NOT_CALL: "They asked not to be called. Check whether they meant emails too.",
    Reason.HUMAN_REQUESTED: "They asked for a person.",
    Reason.WRONG_PERSON: "The call did not reach the right person.",
    Reason.TERMS_OUTSIDE_POLICY: "They asked for terms that are outside the policy.",
    Reason.NOT_UNDERSTOOD: "The agent could not follow them.",
}


@dataclass(frozen=True)
class Effects:
    """Under the merchant's lock."""

    call: Call
    case: Case
    facts: CallFacts
    heard: str  # all that they have said so far
    now: datetime

    def commit(self, effects: tuple[Effect, ...]) -> None:
        has_details = any(isinstance(effect, voice.AlreadyPaid) for effect in effects)
        for effect in effects:
            if has_details and effect == voice.Escalate(reason=Reason.ALREADY_PAID):
                continue
            try:
                self._commit(effect)
            except Refusal as refusal:  # the words are about to be spoken, so a person must know
                self._tell_a_person(f"What was agreed could not be recorded. {refusal}")

    def _commit(self, effect: Effect) -> None:
        if isinstance(effect, voice.Promise | voice.Plan | voice.ChargeSaved):
            self._withdraw_earlier_terms()
        match effect:
            case voice.Escalate(reason=reason) if reason in _FOR_A_PERSON:
                self._tell_a_person(_FOR_A_PERSON[reason])
            case voice.Escalate(reason=reason):
                signals = (_SIGNALS[reason],) if reason in _SIGNALS else ()
                self._act(Reading(intent=_INTENTS.get(reason, Intent.OTHER), signals=signals))
            case voice.Promise() | voice.AlreadyPaid():
                is_promise = isinstance(effect, voice.Promise)
                intent = Intent.PROMISE_TO_PAY if is_promise else Intent.ALREADY_PAID
                amount = Money(effect.amount, self.case.currency).decimal if effect.amount else None
                self._act(Reading(intent=intent, date=effect.date, amount=amount))
            case voice.Plan():
                record_plan(
                    case_id=self.case.pk,
                    instalments=[(part.due, part.amount) for part in effect.instalments],
                    invoice_ids=self._asked_for(),
                    actor=CUSTOMER,
                    now=self.now,
                )
            case voice.Callback():
                self._call_back(effect)
            case voice.Pause():
                until = self.now + timedelta(days=effect.days)
                self._hold(HoldKind.HARDSHIP, f"They took a pause of {effect.days} days.", until)
            case voice.SendLink():
                self._send_link(Purpose.TEXTED_LINK if effect.by == "text" else Purpose.LINK)
            case voice.ChargeSaved():
                charge_by_word(
                    load_snapshot(self.case.pk, now=self.now),
                    amount=effect.amount,
                    invoice_ids=self._asked_for(),
                    signer=self.facts.contact or self.call.number,
                    text=effect.mandate_text,
                    now=self.now,
                )
            case voice.DoNotCall():
                stop_number(number=self.call.number, actor=CUSTOMER, now=self.now)
            case voice.WrongNumber():
                why = "It is the wrong number."
                void_consents(number=self.call.number, reason=why, actor=CUSTOMER, now=self.now)
            case voice.Preference():
                self._note_preference(effect.text)

    def _withdraw_earlier_terms(self) -> None:
        """Changing one's mind within a call is not breaking a promise."""
        in_this_call = {"status": PromiseStatus.OPEN, "made_at__gte": self.call.started_at}
        for promise in self.case.promises.filter(**in_this_call):
            reason = "They changed it in the same call."
            lift_hold(hold_id=promise.hold_id, reason=reason, actor=CUSTOMER, now=self.now)
        self._drop_confirmation()

    def _drop_confirmation(self) -> None:
        said = Reply.objects.filter(digest=self.call.key.hex)
        said.filter(answer_due=Purpose.PART_PAYMENT).update(answer_due="")

    def _act(self, reading: Reading) -> Reply:
        words = {"number": self.call.number, "text": self.heard, "key": self.call.key.hex}
        return act_on_words(self.case, reading, **words, now=self.now)

    def _tell_a_person(self, why: str) -> None:
        hand_to_a_person(self._act(Reading(intent=Intent.OTHER)), why, now=self.now)

    def _send_link(self, purpose: Purpose) -> None:
        """As an answer to their own request, which the tick writes and the outbox sends."""
        self._drop_confirmation()  # it would wait for a person, and the link behind it
        reply = self._act(Reading(intent=Intent.AUTO_REPLY))  # a reading that does nothing
        asked = Reading(intent=Intent.NEEDS_DOCUMENT).model_dump(mode="json")
        Reply.objects.filter(pk=reply.pk).update(answer_due=purpose, stored_reading=asked)
        mark_changed(customer_ids=[self.case.customer_id])

    def _call_back(self, callback: voice.Callback) -> None:
        zone = self.case.customer.place(self.case.merchant).zone
        until = max(start_of(callback.date, zone), self.now + timedelta(hours=1))
        reason = f"They asked us to call back on {spell(callback.date)}."
        self._hold(HoldKind.CONVERSATION, reason, until)
        Case.objects.filter(pk=self.case.pk).update(chosen_stage=Stage.CALL)

    def _note_preference(self, text: str) -> None:
        said, customer_id = f"They said in a call: “{text[:500]}”", self.case.customer_id
        add_note(customer_id=customer_id, text=said, actor=CUSTOMER, now=self.now)
        subject = f"call:{self.call.pk}"
        ask_a_person(
            WorkKind.REPLY, subject=subject, summary=said, customer_id=customer_id, now=self.now
        )

    def _hold(self, kind: HoldKind, reason: str, until: datetime) -> None:
        place_hold(
            kind=kind,
            customer_id=self.case.customer_id,
            reason=reason,
            until=until,
            source=f"call:{self.call.pk}",
            actor=CUSTOMER,
            now=self.now,
        )

    def _asked_for(self) -> list[int]:
        snapshot = load_snapshot(self.case.pk, now=self.now)
        return [invoice.pk for invoice in snapshot.chaseable if snapshot.is_overdue(invoice)]
