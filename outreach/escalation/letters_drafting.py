"""Makes a draft of a letter, and keeps its PDF."""

import hashlib
from datetime import datetime

from agents.diplomat.facts import Attachment
from agents.escalator.cover import covering_words
from agents.escalator.facts import LetterFacts
from cases.models import PDF, Document
from cases.snapshot import Snapshot
from ledger.actor import Actor
from ledger.recording import Row, record
from outreach.drafts import draft_row, new_draft
from outreach.escalation.letters_text import plain_text
from outreach.models import Draft
from outreach.writing import Team, coach

ESCALATOR = Actor.rule("escalator")


def new_letter(
    snapshot: Snapshot,
    facts: LetterFacts,
    team: Team,
    *,
    engine: str,
    reasoning: str,
    calls: list[Row],
) -> Draft:
    """Unsaved, and without its PDF."""
    words = covering_words(facts)
    if facts.letter.by_post:
        draft = new_draft(snapshot, facts, words, engine=engine, reasoning=reasoning)
        draft.body = plain_text(facts)
        return draft
    review = coach(words, facts, snapshot, team, is_template=True, calls=calls)
    return new_draft(snapshot, facts, words, engine=engine, reasoning=reasoning, review=review)


def keep_pdf(draft: Draft, content: bytes, *, now: datetime) -> None:
    """In the transaction that saves the draft. It is never set again, so these bytes are sent."""
    facts = draft.facts
    assert isinstance(facts, LetterFacts)
    sha256 = hashlib.sha256(content).hexdigest()
    file = {"name": facts.file_name, "media_type": PDF, "size": len(content), "content": content}
    document, _ = Document.objects.get_or_create(
        merchant_id=draft.merchant_id, sha256=sha256, defaults={**file, "added_at": now}
    )
    attachments = (Attachment(document_id=document.pk, name=facts.file_name), *facts.attachments)
    draft.facts = facts.model_copy(update={"attachments": attachments})
    draft.stored_facts = draft.facts.model_dump(mode="json", exclude_defaults=True)
    draft.save(update_fields=["stored_facts"])
    output = {"document": document.pk, "sha256": sha256, "deadline": facts.letter.deadline}
    record(draft_row("letter.set", draft, ESCALATOR, output=output), now=now)
