"""What the storing of contracts and of invoices have in common."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime

from cases.models import PDF, Document
from compliance.refusal import Refusal
from intake.readers.pdfs import is_pdf
from ledger.tenancy import current_merchant_id


class CannotFile(Refusal):
    """The message reads on from the file's name."""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    sha256: str

    @classmethod
    def of(cls, name: str, content: bytes) -> "Upload":
        return cls(name, content, hashlib.sha256(content).hexdigest())

    def settled(self, *, customer: str | None) -> Document | None:
        """Its earlier copy, unless that waits for an invoice and a person now says whose it is."""
        copies = Document.objects.defer("content").filter(sha256=self.sha256)
        is_waiting = copies.filter(stated__isnull=False, stated__invoice=None).exists()
        return None if customer and is_waiting else copies.first()

    def store(self, *, otherwise: str, now: datetime) -> Document:
        """`otherwise` is its media type if it is no PDF."""
        return Document.objects.filter(sha256=self.sha256).first() or Document.objects.create(
            merchant_id=current_merchant_id(),
            name=self.name[-255:],
            media_type=PDF if is_pdf(self.content) else otherwise,
            size=len(self.content),
            sha256=self.sha256,
            content=self.content,
            added_at=now,
        )


@dataclass(frozen=True, slots=True)
class Filed:
    summary: str
    customer_id: int | None = None
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
