"""What is said or texted is stored as a reply, so that it has a reply's effects."""

from datetime import datetime

from agents.redaction import redact_cards
from agents.replies.values import Reading
from agents.voice import dialogue
from agents.voice.values import CallFacts, Turn
from cases.models import Case
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from outreach.mail.reading import EmailType
from outreach.models import Reply, ReplyStatus
from outreach.phone.models import Consent
from outreach.replies.effects import act_on, hand_to_a_person, pause_for
from outreach.replies.finding import main_case_of
from outreach.replies.receiving import take_up


def cases_at(number: str) -> list[Case]:
    """The main case of each customer who gave this number."""
    theirs = Consent.objects.filter(number=number, voided_at=None).values_list("customer_id")
    case_ids = [main_case_of(customer_id) for (customer_id,) in set(theirs)]
    return list(Case.objects.filter(pk__in=list(filter(None, case_ids))).order_by("pk"))


def overhear(text: str, facts: CallFacts) -> Turn:
    """Listens to a lone message for a crisis or a request to stop."""
    return dialogue.hear(dialogue.begin(facts).state, facts, text)


def act_on_words(
    case: Case, reading: Reading, *, number: str, text: str, key: str, now: datetime
) -> Reply:
    """Under the merchant's lock, for words that the dialogue has already understood."""
    reply = _store(case, number=number, subject="Said in a call", text=text, key=key, now=now)
    pause_for(reply, now=now)
    act_on(reply, reading, actor=CUSTOMER, now=now)
    return reply


@merchant_lock()
def take_message(*, number: str, subject: str, text: str, key: str, now: datetime) -> None:
    """It pauses whoever has that number until it has been read. A repeat adds nothing."""
    if Reply.objects.filter(digest=key).exists():
        return
    message = {"number": number, "subject": subject, "text": text, "key": key}
    cases = cases_at(number)
    for case in cases:
        take_up(_store(case, **message, now=now), now=now)
    if not cases:
        why = "It matches no customer. Say whose it is."
        hand_to_a_person(_store(None, **message, now=now), why, now=now)


def _store(
    case: Case | None, *, number: str, subject: str, text: str, key: str, now: datetime
) -> Reply:
    reply = Reply.objects.create(
        merchant_id=current_merchant_id(),
        customer_id=case.customer_id if case else None,
        case=case,
        found_by="phone" if case else "",
        type=EmailType.REPLY,
        digest=key,
        sender=number,
        subject=subject,
        text=redact_cards(text.replace("\0", "")),
        written_at=now,
        received_at=now,
        status=ReplyStatus.DONE,
    )
    facts = {"reply": reply.pk, "found_by": reply.found_by}
    record(Row("reply.received", CUSTOMER, reply.customer_id, reply.case_id, facts), now=now)
    return reply
