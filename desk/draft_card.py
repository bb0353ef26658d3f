"""Everything that `templates/drafts/card.html` shows about one draft."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from agents.diplomat.facts import Purpose
from agents.escalator.cover import as_an_email
from agents.escalator.facts import LetterFacts
from compliance.guard import is_waivable
from compliance.verdict import Verdict
from compliance.vocabulary import MessageKind
from desk.history import Event, history_of
from desk.invoice_lines import InvoiceLine
from desk.links import page_of, url
from outreach.dossier import Dossier, load_dossier
from outreach.drafts import BY_A_PERSON, why_stale
from outreach.escalation.letters_cautions import cautions_about
from outreach.guarding import verdict_on
from outreach.models import OPEN_STATUSES, Delivery, Draft
from outreach.rendering import render_html

_MOST_INVOICES = 15
_PURPOSES = {
    Purpose.COPY: "Answer with a copy",
    Purpose.STATEMENT: "Answer with a statement",
    Purpose.ACCOUNT: "Statement",
    Purpose.PART_PAYMENT: "Answer to a part payment",
    Purpose.PLAN: "Answer with a plan",
    Purpose.INSTALMENT: "Instalment reminder",
    Purpose.AUTOMATIC_INSTALMENT: "Notice of an automatic instalment",
    Purpose.LINK: "Pay link, asked for in a call",
    Purpose.TEXTED_LINK: "Pay link by text, asked for in a call",
    Purpose.WELFARE_NOTE: "Welfare note",
    Purpose.OWN_WORDS: "Answer in a person's words",
}


def name_of(draft: Draft) -> str:
    """What sort of message it is."""
    if draft.facts.purpose and draft.kind != MessageKind.ONE_OFF:
        return _PURPOSES[draft.facts.purpose]
    return draft.title.capitalize() + (", with a plan offer" if draft.facts.instalments else "")


@dataclass(frozen=True)
class DraftCard:
    draft: Draft
    now: datetime

    @cached_property
    def dossier(self) -> Dossier:
        return load_dossier(self.draft.case_id, now=self.now)

    @cached_property
    def delivery(self) -> Delivery | None:
        return Delivery.objects.filter(draft=self.draft).first()

    @property
    def html(self) -> str:
        if self.delivery and self.delivery.envelope and not self.draft.facts.phone:
            return str(self.delivery.envelope["html"])
        return render_html(*as_an_email(self.draft.words, self.draft.facts))

    @property
    def name(self) -> str:
        return name_of(self.draft)

    @property
    def writer(self) -> str:
        return "a person" if self.draft.engine == BY_A_PERSON else self.draft.engine

    @property
    def attachments(self) -> list[tuple[str, str]]:
        """Each one's name and address."""
        return [(a.name, url("document", a.document_id)) for a in self.draft.facts.attachments]

    @property
    def letter_cautions(self) -> list[str]:
        facts = self.draft.facts
        if not (isinstance(facts, LetterFacts) and self.verdict):
            return []
        return list(cautions_about(facts, self.dossier.snapshot))

    @property
    def letter_url(self) -> str:
        return url("draft-letter", self.draft.pk)

    @property
    def posted_url(self) -> str:
        return url("draft-posted", self.draft.pk)

    @property
    def reply_url(self) -> str:
        return page_of(self.draft.reply) if self.draft.reply else ""

    @property
    def is_open(self) -> bool:
        """Whether a person can still stop it."""
        return self.draft.status in OPEN_STATUSES and not (self.delivery and self.delivery.left_at)

    @cached_property
    def stale(self) -> str:
        return why_stale(self.draft, self.dossier) if self.is_open else ""

    @cached_property
    def verdict(self) -> Verdict | None:
        return verdict_on(self.draft, self.dossier) if self.is_open and not self.stale else None

    @property
    def waivable_rules(self) -> list[str]:
        findings = self.verdict.findings if self.verdict else ()
        unwaivable = {finding.rule for finding in findings if not is_waivable(finding)}
        return list(dict.fromkeys(f.rule for f in findings if f.rule not in unwaivable))

    @property
    def invoices(self) -> list[InvoiceLine]:
        snapshot = self.dossier.snapshot
        return [InvoiceLine(invoice, snapshot) for invoice in snapshot.invoices[:_MOST_INVOICES]]

    @property
    def more_invoices(self) -> int:
        return max(len(self.dossier.snapshot.invoices) - _MOST_INVOICES, 0)

    @cached_property
    def history(self) -> list[Event]:
        return history_of(self.dossier.snapshot.case.customer_id)
