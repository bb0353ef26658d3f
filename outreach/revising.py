"""A person changes a draft: in their own words, or by telling the Diplomat how."""

from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from agents.diplomat.facts import Facts, Words
from agents.escalator.facts import BY_POST
from agents.tone_coach.values import Review
from cases.changes import mark_due
from cases.models import Case
from cases.snapshot import Snapshot
from compliance.guard import is_waivable
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.dossier import Dossier
from outreach.drafts import BY_A_PERSON, end_drafts, new_draft
from outreach.guarding import judge_words
from outreach.models import Draft, DraftStatus
from outreach.review import DraftRefused, current_draft
from outreach.writing import Team, about, brief_for, coach, ledger_facts, write

_LONGEST_INSTRUCTION = 1000


def revise_draft(*, draft_id: int, words: Words, actor: Actor, now: datetime) -> Draft:
    """Replaces a draft by one in a person's words, on the same facts."""
    require_role(actor, Role.APPROVER)
    old, dossier = _revisable(draft_id, now)
    words, review = check_own_words(words, old.facts, dossier.snapshot, actor=actor)
    change = "A person changed the words."
    return _replace(draft_id, words, BY_A_PERSON, review, change, actor, now)


def instruct_revision(*, draft_id: int, instruction: str, actor: Actor, now: datetime) -> Draft:
    """Has the Diplomat rewrite a draft, as in "warmer, and mention the reorder"."""
    require_role(actor, Role.APPROVER)
    instruction = " ".join(instruction.replace("\0", "").split())
    if not 0 < len(instruction) <= _LONGEST_INSTRUCTION:
        raise DraftRefused(f"Give an instruction of up to {_LONGEST_INSTRUCTION} characters.")
    old, dossier = _revisable(draft_id, now)
    if old.is_letter:
        raise DraftRefused("No model writes a letter's email. Change its words yourself.")
    told = {"previous_words": old.words, "member_instruction": instruction, "must_send": True}
    brief = brief_for(dossier, old.facts, f"A person asked: {instruction}").model_copy(update=told)
    calls: list[Row] = []
    attempt = write(brief, dossier.snapshot, Team.current(now=now, someone_waits=True), calls=calls)
    record(*calls, *filter(None, [attempt.row]), now=now)
    words = attempt.proposal.words
    if attempt.is_blocked or words is None:
        raise DraftRefused(f"The rewrite was refused. {attempt.objection}")
    if words == old.words:
        raise DraftRefused(f"Nothing changed. {attempt.proposal.reasoning}")
    change = f"A person asked for: “{instruction}”. {attempt.proposal.reasoning}"
    return _replace(draft_id, words, attempt.answer.call.engine, attempt.review, change, actor, now)


def _revisable(draft_id: int, now: datetime) -> tuple[Draft, Dossier]:
    draft, dossier = current_draft(draft_id, [DraftStatus.PENDING], now)
    if draft.facts.phone:
        raise DraftRefused("A call or a text keeps to approved lines. Approve it, or reject it.")
    if draft.channel == BY_POST:
        raise DraftRefused("A letter by post has no email to change. Approve it, or reject it.")
    return draft, dossier


def check_own_words(
    words: Words, facts: Facts, snapshot: Snapshot, *, actor: Actor
) -> tuple[Words, Review]:
    """Raises on what nobody can waive. The rest is kept, for an owner to look at."""
    words = Words(**{name: _tidy(text) for name, text in words.model_dump().items()})
    if not words.subject or not words.opening:
        raise DraftRefused("A message needs a subject and an opening.")
    verdict = judge_words(words, facts, snapshot)
    if not all(map(is_waivable, verdict.findings)):
        row = Row(
            "revision.vetoed",
            actor,
            facts=ledger_facts(facts),
            verdict=verdict,
            reasoning=verdict.reason,
            personal=words.model_dump(),
            **about(snapshot),
        )
        record(row, now=snapshot.now)
        raise DraftRefused(" ".join(f"{f.reason} ({f.rule})" for f in verdict.findings))
    calls: list[Row] = []
    team = Team.current(now=snapshot.now, someone_waits=True)
    review = coach(words, facts, snapshot, team, is_template=False, calls=calls)
    record(*calls, now=snapshot.now)
    return words, review


@merchant_lock()
def _replace(
    draft_id: int,
    words: Words,
    engine: str,
    review: Review | None,
    change: str,
    actor: Actor,
    now: datetime,
) -> Draft:
    # Read again: a payment may have come while the models were being asked.
    old, dossier = _revisable(draft_id, now)
    end_drafts({old: "A person revised it."}, DraftStatus.REVISED, actor=actor, now=now)
    then = dossier.as_when_written(old).snapshot
    draft = new_draft(
        then,
        old.facts,
        words,
        engine=engine,
        reasoning=old.reasoning,
        review=review,
        reply=old.reply,
    )
    draft.replaces, draft.changes = old, [change]
    save_own_draft(draft, then, actor=actor, now=now)
    return draft


def save_own_draft(draft: Draft, snapshot: Snapshot, *, actor: Actor, now: datetime) -> None:
    draft.save()
    mark_due(Case.objects.filter(pk=draft.case_id))
    row = Row(
        "draft.written",
        actor,
        facts=ledger_facts(draft.facts),
        output={"draft": draft.pk},
        verdict=judge_words(draft.words, draft.facts, snapshot),
        reasoning=" ".join(draft.changes),
        personal=draft.words.model_dump(),
        **about(snapshot),
    )
    record(row, now=now)


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\0", "").strip().splitlines())
