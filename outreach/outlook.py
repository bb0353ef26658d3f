"""What happens next to a case, and why, in a sentence. It is true now, without a tick."""

from agents.escalator.facts import BY_POST
from cases.models import Hold
from cases.snapshot import Snapshot
from compliance.calendar import spell
from compliance.guard import check_standing
from outreach.cadence import Wait
from outreach.dossier import Dossier
from outreach.drafts import why_stale
from outreach.escalation.letters_facts import facts_for, step_for
from outreach.guarding import judge_caps, situation_of, verdict_on
from outreach.models import Draft, DraftStatus


def what_next(dossier: Dossier) -> str:
    snapshot = dossier.snapshot
    holds = [hold for hold in snapshot.holds if not hold.invoice_id and not hold.address]
    if holds and snapshot.debts:
        return _held(holds, snapshot)
    if draft := next((d for d in dossier.open_drafts if not why_stale(d, dossier)), None):
        return _drafted(draft, dossier)
    step = step_for(dossier)
    if isinstance(step, Wait):
        if step.cause == "settled":
            return step.reasoning
        return _waiting(step.reasoning, "Your move" if step.needs_person else "Waiting")
    situation = situation_of(dossier, facts_for(dossier, step))
    verdict = check_standing(situation, now=snapshot.now) + judge_caps(situation, snapshot)
    if not verdict.allowed:
        return _waiting(verdict.reason)
    return f"Next: a {step.stage.message}, for approval. {step.reasoning}"


def _held(holds: list[Hold], snapshot: Snapshot) -> str:
    reasons = " ".join(hold.reason.rstrip(".") + "." for hold in holds)
    ends = [hold.until for hold in holds if hold.until]
    if len(ends) < len(holds):
        return _waiting(f"{reasons} Nobody is chased while that stands.")
    day = max(ends).astimezone(snapshot.place.zone).date()
    return _waiting(f"{reasons} If it is still unpaid, the chase goes on from {spell(day)}.")


def _drafted(draft: Draft, dossier: Dossier) -> str:
    if draft.status == DraftStatus.PENDING:
        return f"Waiting: the {draft.title} needs a person's approval."
    verdict = verdict_on(draft, dossier)
    if verdict.outcome == "block":
        return _waiting(verdict.reason)
    if draft.channel == BY_POST:
        return f"Your move: print and post the {draft.title}, and mark it posted."
    zone = dossier.snapshot.place.zone
    when = f"on {spell(verdict.until.astimezone(zone).date())}" if verdict.until else "now"
    return f"Next: the {draft.title} is approved, and leaves {when}. {verdict.reason}".strip()


def _waiting(reason: str, lead: str = "Waiting") -> str:
    first, _, _ = reason.partition(" ")
    is_a_plain_word = first in (
        "A",
        "The",
        "They",
        "There",
        "Promised",
        "Paying",
        "Nothing",
        "Every",
    )
    return f"{lead}: {reason[0].lower() + reason[1:] if is_a_plain_word else reason}"
