"""What a person does with a reply."""

import re
from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from agents.diplomat.facts import Purpose, Words
from agents.diplomat.templates import write_from_template
from agents.replies.values import Reading
from cases.holds import lift_holds
from cases.models import Customer, Hold
from cases.snapshot import load_snapshot
from cases.worklist import close_items_about
from compliance.refusal import Refusal
from compliance.vocabulary import FREEZING_HOLDS, HoldKind, MessageKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.drafts import BY_A_PERSON, end_drafts, may_have_left, new_draft
from outreach.facts import answer_facts
from outreach.mail.reading import EmailType
from outreach.models import OPEN_STATUSES, Draft, DraftStatus, Reply, ReplyStatus
from outreach.replies.effects import act_on, describe, pause_for
from outreach.replies.finding import main_case_of
from outreach.replies.receiving import take_up
from outreach.revising import check_own_words, save_own_draft
from payments.models import Remittance


class BadReply(Refusal):
    pass


@merchant_lock()
def correct_reading(
    *, reply_id: int, reading: Reading, reason: str = "", actor: Actor, now: datetime
) -> None:
    """Undoes what the first reading did, and acts on this one. Both stay in the ledger."""
    reply = _customers(reply_id, actor)
    if reply.type not in (EmailType.REPLY, EmailType.AUTO_REPLY):
        raise BadReply(f"{reply} has no reading to correct.")
    reading = reading.model_copy(
        update={"is_understood": True, "confidence": 1, "reasoning": reason}
    )
    row = Row(
        "reply.corrected",
        actor,
        reply.customer_id,
        reply.case_id,
        facts={"reply": reply.pk},
        output=reading.model_dump(mode="json", exclude={"reasoning", "confidence"}),
        reasoning=reason,
    )
    record(row, now=now)
    undone = f"The reply was read again, as {describe(reading)}."
    lift_holds(source=reply.source, reason=undone, actor=actor, now=now)
    Hold.objects.filter(source=reply.source).update(source=f"undone {reply.source}")
    Remittance.objects.filter(source=reply.source).delete()
    _withdraw(list(reply.answers.filter(status__in=OPEN_STATUSES)), undone, actor, now)
    reply.type = EmailType.REPLY
    pause_for(reply, now=now)
    act_on(reply, reading, actor=actor, now=now)


@merchant_lock()
def assign_reply(*, reply_id: int, customer_id: int, actor: Actor, now: datetime) -> None:
    """For one that matched nobody. It is then read like any other."""
    require_role(actor, Role.APPROVER)
    reply = Reply.objects.get(pk=reply_id)
    if reply.customer_id:
        raise BadReply(f"It already belongs to {reply.customer}.")
    reply.customer = Customer.objects.get(pk=customer_id)
    reply.case_id, reply.found_by = main_case_of(customer_id), "person"
    reply.status = ReplyStatus.DONE
    reply.save()
    close_items_about([reply.source], now=now)
    record(Row("reply.assigned", actor, customer_id, facts={"reply": reply.pk}), now=now)
    take_up(reply, now=now)


@merchant_lock()
def resolve_reply(*, reply_id: int, actor: Actor, now: datetime) -> None:
    """Ends the reply's own pause. A dispute or another hold that it led to is lifted by itself."""
    require_role(actor, Role.APPROVER)
    reply = Reply.objects.get(pk=reply_id)
    if reply.status == ReplyStatus.UNREAD:
        raise BadReply("It has not been read yet. Wait a minute, or give its reading yourself.")
    reply.status, reply.next_try_at = ReplyStatus.DONE, None
    reply.save(update_fields=["status", "next_try_at"])
    close_items_about([reply.source], now=now)
    record(Row("reply.resolved", actor, reply.customer_id, facts={"reply": reply.pk}), now=now)
    pause = {"kind": HoldKind.REPLY, "source": reply.source}
    lift_holds(**pause, reason="A person dealt with it.", actor=actor, now=now)


def words_to_start_from(*, reply_id: int, now: datetime) -> Words | None:
    """A subject, greeting and sign-off in the customer's language."""
    reply = Reply.objects.get(pk=reply_id)
    if reply.case_id is None:
        return None
    facts = answer_facts(load_snapshot(reply.case_id, now=now), reply, Purpose.OWN_WORDS)
    if facts is None:
        return None
    words = write_from_template(facts)
    # Mail programs thread by subject too. The guard checks it like the rest.
    topic = re.sub(r"(?i)^((re|aw|fwd?):\s*)+", "", reply.subject)[:150]
    return words.model_copy(update={"subject": f"Re: {topic}"}) if topic else words


def answer_reply(*, reply_id: int, words: Words, actor: Actor, now: datetime) -> Draft:
    """Drafts a person's own answer in the thread, and counts the reply as dealt with."""
    reply = _customers(reply_id, actor)
    if reply.case_id is None:
        raise BadReply(f"{reply.customer} has no case to write from.")
    snapshot = load_snapshot(reply.case_id, now=now)
    if any(hold.kind in FREEZING_HOLDS for hold in snapshot.holds):
        raise BadReply(f"{reply.customer} is frozen, so nothing can be sent until that is lifted.")
    facts = answer_facts(snapshot, reply, Purpose.OWN_WORDS)
    assert facts
    words, review = check_own_words(words, facts, snapshot, actor=actor)
    with merchant_lock():
        others = Draft.objects.filter(case_id=reply.case_id, status__in=OPEN_STATUSES)
        if _withdraw(
            list(others.filter(kind=MessageKind.ANSWER)), "A person answered.", actor, now
        ):
            raise BadReply("Another answer is on its way. Try again in a minute.")
        Reply.objects.filter(pk=reply_id).exclude(answer_due=Purpose.WELFARE_NOTE).update(
            answer_due=""
        )
        resolve_reply(reply_id=reply_id, actor=actor, now=now)
        snapshot = load_snapshot(reply.case_id, now=now)  # lifting the pause changed the case
        why = f"A person answers {reply.sender}."
        draft = new_draft(
            snapshot, facts, words, engine=BY_A_PERSON, reasoning=why, review=review, reply=reply
        )
        save_own_draft(draft, snapshot, actor=actor, now=now)
    return draft


def _customers(reply_id: int, actor: Actor) -> Reply:
    require_role(actor, Role.APPROVER)
    reply = Reply.objects.get(pk=reply_id)
    if reply.customer_id is None:
        raise BadReply("First say which customer it is from.")
    return reply


def _withdraw(drafts: list[Draft], reason: str, actor: Actor, now: datetime) -> set[int]:
    """Returns those that it was too late for."""
    left = may_have_left([draft.pk for draft in drafts])
    reasons = {draft: reason for draft in drafts if draft.pk not in left}
    end_drafts(reasons, DraftStatus.STALE, actor=actor, now=now)
    return left
