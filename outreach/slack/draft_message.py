"""What the channel sees of a draft, and the form that revises it."""

from datetime import datetime
from typing import Any

from accounts.merchants import current_merchant
from accounts.models import User
from compliance.calendar import spell
from compliance.verdict import Verdict
from compliance.vocabulary import MessageKind
from ledger.models import Decision
from outreach.dossier import load_dossier
from outreach.guarding import verdict_on
from outreach.models import Draft, DraftStatus
from outreach.slack.blocks import LONGEST_TEXT, Block, Message, footer, plain, sections, size_of
from outreach.slack.models import Wish

WORD_FIELDS = ("subject", "opening", "closing")
INSTRUCTION = "instruction"
# Slack refuses a message whose blocks hold much more, though each is within its own limit.
_LONGEST_EMAIL = 9000
_LONGEST_VERDICT = 600
_ENDINGS = {
    DraftStatus.APPROVED: "Approved{by}. It is in the outbox.",
    DraftStatus.SENT: "Approved{by}, and sent.",
    DraftStatus.REJECTED: "Rejected{by}. Nothing was sent.",
    DraftStatus.REVISED: "Revised{by}. The new draft needs its own approval.",
    DraftStatus.STALE: "Out of date, and not sent. Dunwell writes it again if it is still needed.",
    DraftStatus.FAILED: "It could not be sent.",
}


def status_of(draft: Draft, now: datetime) -> DraftStatus:
    """It is stale from the moment that its case changes, before any tick says so."""
    is_overtaken = draft.case_revision != draft.case.revision or draft.expires_at < now
    if draft.status == DraftStatus.PENDING and is_overtaken:
        return DraftStatus.STALE
    return DraftStatus(draft.status)


def draft_path(draft_id: int) -> str:
    return f"drafts/{draft_id}/"


def draft_message(draft: Draft, *, is_too_long: bool, now: datetime) -> Message:
    status, email = status_of(draft, now), _email(draft)
    is_private = draft.kind == MessageKind.WELFARE_NOTE
    is_shown = not (is_private or draft.is_letter or is_too_long or size_of(email) > _LONGEST_EMAIL)
    headline = f"A note to {draft.case.customer}" if is_private else str(draft)
    if draft.asking > 0 and not is_private:
        headline += f": {draft.facts.asking}"
    blocks = sections(headline)
    if is_shown:
        blocks += [{"type": "divider"}, *sections(email), {"type": "divider"}]
    if status != DraftStatus.PENDING:
        blocks += sections(_ending(draft, status))
    elif is_private:
        blocks += sections("It waits for a person. Read and approve it in Dunwell.")
    elif draft.is_letter:
        blocks += sections("Slack cannot show the letter. Read and approve it in Dunwell.")
    else:
        verdict = verdict_on(draft, load_dossier(draft.case_id, now=now))
        blocks += sections(_verdict(verdict))
        if is_shown:
            blocks.append(_buttons(draft, may_approve=verdict.outcome != "block"))
        else:
            blocks += sections("It is too long to show here. Read and approve it in Dunwell.")
    return Message(headline, [*blocks, footer(draft_path(draft.pk))])


def _email(draft: Draft) -> str:
    facts = draft.facts
    heads = {
        "To": ", ".join(facts.recipients),
        "Cc": ", ".join(facts.cc),
        "Subject": draft.subject,
        "Attached": ", ".join(attachment.name for attachment in facts.attachments),
    }
    lines = [f"{name}: {value}" for name, value in heads.items() if value]
    return "\n".join([*lines, "", draft.body.rstrip()])


def _verdict(verdict: Verdict) -> str:
    merchant = current_merchant()
    if verdict.until:
        leaves = verdict.until.astimezone(merchant.zone)
        said = f"The guard passes it, to leave on {spell(leaves.date())} at {leaves:%H:%M %Z}."
    elif verdict.allowed:
        said = "The guard passes it."
    elif "WF-HALT" in verdict.rule_ids:  # someone's welfare is not for a whole channel to read
        said = "The guard blocks it."
    else:
        blocks = Verdict(tuple(finding for finding in verdict.findings if not finding.until))
        said = f"The guard blocks it. {blocks.reason[:_LONGEST_VERDICT]}"
    return said if merchant.is_live else f"{said} This is a dry run: no customer gets it."


def _ending(draft: Draft, status: DraftStatus) -> str:
    is_sent = status == DraftStatus.SENT
    decisions = Decision.objects.filter(
        customer_id=draft.case.customer_id,
        action=f"draft.{DraftStatus.APPROVED if is_sent else status}",
        facts__draft=draft.pk,
    )
    person = User.objects.filter(pk__in=decisions.values("user_id")).first()
    ending = _ENDINGS[status].format(by=f" by {person.email}" if person else "")
    if is_sent and draft.delivery.dry_run:
        return f"{ending} It was a dry run: no customer got it."
    return ending


def _buttons(draft: Draft, *, may_approve: bool) -> Block:
    styles = {Wish.APPROVE: {"style": "primary"}, Wish.REJECT: {"style": "danger"}, Wish.REVISE: {}}
    buttons = [
        {"type": "button", "text": plain(wish.title()), "action_id": wish, "value": str(draft.pk)}
        | style
        for wish, style in styles.items()
        if may_approve or wish != Wish.APPROVE
    ]
    return {"type": "actions", "elements": buttons}


def revision_form(draft: Draft) -> dict[str, Any]:
    words = draft.words.model_dump()
    blocks = [_field(INSTRUCTION, "Say what to change, such as “warmer”")]
    if all(size_of(text) <= LONGEST_TEXT for text in words.values()):
        blocks += sections("Or change the words. Dunwell fills in the invoices and the pay link.")
        blocks += [_field(name, name.capitalize(), words[name]) for name in WORD_FIELDS]
    return {
        "type": "modal",
        "private_metadata": str(draft.pk),
        "title": plain("Revise the draft"),
        "submit": plain("Revise"),
        "close": plain("Cancel"),
        "blocks": blocks,
    }


def _field(name: str, label: str, value: str = "") -> Block:
    element = {"type": "plain_text_input", "action_id": name, "multiline": name != "subject"}
    return {
        "type": "input",
        "block_id": name,
        "label": plain(label),
        "optional": name in (INSTRUCTION, "closing"),
        "element": element | ({"initial_value": value} if value else {}),
    }
