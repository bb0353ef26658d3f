"""What a person does with letters: asks for a final notice, and says that one is in the post."""

from collections.abc import Sequence
from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from agents.escalator.facts import BY_POST, LetterFacts
from agents.escalator.steps import steps_named
from compliance.verdict import Verdict
from compliance.vocabulary import MessageKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.cadence import live_conversation
from outreach.dossier import Dossier, load_dossier
from outreach.drafts import CONCIERGE, draft_row, end_drafts, may_have_left, why_stale
from outreach.escalation.letters_drafting import keep_pdf, new_letter
from outreach.escalation.letters_facts import (
    LEAST_REMINDERS,
    final_notice_facts,
    unfit_for_a_letter,
    what_a_letter_lacks,
)
from outreach.escalation.letters_history import LetterRefused
from outreach.escalation.letters_text import pdf_of
from outreach.guarding import judge_draft
from outreach.models import Delivery, Draft, DraftStatus
from outreach.outcomes import Claim, settle_posted
from outreach.review import current_draft
from outreach.revising import save_own_draft
from outreach.writing import Team

_THE_LAWS_WAITS = ("FD-VALID", "UK-PAP")


@merchant_lock()
def draft_final_notice(
    *, case_id: int, body: Sequence[str], engine: str, actor: Actor, now: datetime
) -> Draft:
    """`body` follows the greeting. Code adds the account, the deadline, the link and the rest."""
    require_role(actor, Role.APPROVER)
    dossier = load_dossier(case_id, now=now)
    snapshot, facts = dossier.snapshot, _final_facts(dossier, body)
    _clear_the_way(dossier)
    why = "A person asked for a final notice."
    calls: list[Row] = []
    draft = new_letter(snapshot, facts, Team(), engine=engine, reasoning=why, calls=calls)
    findings = judge_draft(draft, dossier).findings
    if stops := tuple(f for f in findings if not f.until or f.until > draft.expires_at):
        raise LetterRefused(Verdict(stops).reason)
    record(*calls, now=now)
    save_own_draft(draft, snapshot, actor=actor, now=now)
    keep_pdf(draft, pdf_of(facts), now=now)
    return draft


def _final_facts(dossier: Dossier, body: Sequence[str]) -> LetterFacts:
    snapshot, paragraphs = dossier.snapshot, [text.strip() for text in body if text.strip()]
    if not paragraphs:
        raise LetterRefused("A final notice needs some words.")
    if talking := live_conversation(dossier):
        raise LetterRefused(talking.reasoning)
    if (facts := final_notice_facts(dossier, paragraphs)) is None:
        lack = what_a_letter_lacks(snapshot)
        raise LetterRefused(lack.reasoning if lack else "Nothing that can be chased is overdue.")
    if len(facts.letter.reminded_on) < LEAST_REMINDERS:
        raise LetterRefused("A letter must follow at least two written reminders.")
    text = ours = "\n\n".join(paragraphs)
    for name in (facts.customer, facts.sender.name):  # a customer may be called Court Cafe
        ours = ours.replace(name, "")
    if unmeant := steps_named(ours) - set(facts.letter.steps):
        step = min(unmeant).label.lower()
        raise LetterRefused(f"No owner has recorded the intent to {step}, so it cannot say so.")
    if findings := unfit_for_a_letter(text, facts, snapshot):
        raise LetterRefused(Verdict(tuple(findings)).reason)
    return facts


def _clear_the_way(dossier: Dossier) -> None:
    for draft in dossier.open_drafts:
        if draft.kind != MessageKind.REMINDER:
            continue
        reason = why_stale(draft, dossier)
        if not reason or may_have_left([draft.pk]):
            raise LetterRefused(f"A {draft.title} is already waiting. Send or reject that first.")
        end_drafts({draft: reason}, DraftStatus.STALE, actor=CONCIERGE, now=dossier.snapshot.now)


@merchant_lock()
def mark_posted(*, draft_id: int, actor: Actor, now: datetime) -> None:
    """The guard runs as it would for an email, but the post keeps no writing hours."""
    require_role(actor, Role.APPROVER)
    draft, dossier = current_draft(draft_id, [DraftStatus.PENDING, DraftStatus.APPROVED], now)
    if draft.channel != BY_POST:
        raise LetterRefused("This is not a letter that goes by post.")
    if draft.status != DraftStatus.APPROVED:
        raise LetterRefused("It needs an approval first.")
    verdict = judge_draft(draft, dossier)
    if stops := tuple(f for f in verdict.findings if not f.until or f.rule in _THE_LAWS_WAITS):
        raise LetterRefused(f"Do not post it. {Verdict(stops).reason}")
    delivery = Delivery.objects.select_related("draft__case").get(draft=draft)
    record(draft_row("letter.posted", draft, actor), now=now)
    settle_posted(Claim(delivery, dossier.snapshot, Verdict(), in_doubt=False), now=now)
