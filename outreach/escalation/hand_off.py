"""One ZIP that holds a case, for the merchant to give to a lawyer, an arbitrator or an agency."""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils.text import slugify

from accounts.models import Role
from accounts.roles import require_role
from cases.models import Case, Document
from cases.snapshot import load_snapshot
from ledger.actor import Actor
from ledger.recording import Row, record
from outreach.escalation.hand_off_account import statement_of
from outreach.escalation.hand_off_chronology import chronology_of
from outreach.escalation.hand_off_ledger import ledger_files
from outreach.escalation.hand_off_messages import Contact, contacts_with
from outreach.escalation.hand_off_summary import read_me, statement_pdf, summary_pdf
from outreach.escalation.specialist_advice import Advice
from payments.spreadsheets import csv_bytes

_MANIFEST = "SHA256SUMS.txt"
# Any other ending might run when it is opened.
_HARMLESS_ENDING = re.compile(r"(.*?)(\.(?:pdf|docx|txt|md|xml|csv|png|jpe?g))?", re.I | re.S)


@dataclass(frozen=True, slots=True)
class HandOff:
    name: str
    content: bytes


def make_hand_off(*, case_id: int, actor: Actor, now: datetime) -> HandOff:
    """Built outside the lock, which a long history would hold for seconds."""
    require_role(actor, Role.APPROVER)
    advice = Advice(load_snapshot(case_id, now=now))
    snapshot, case = advice.snapshot, advice.snapshot.case
    contacts = {_place_of(n, c): c for n, c in enumerate(contacts_with(snapshot), start=1)}
    statement = statement_of(case)
    events = chronology_of(snapshot, statement, contacts)
    files = {
        "README.txt": read_me(advice).encode(),
        "summary.pdf": summary_pdf(advice, events),
        "chronology.csv": csv_bytes(("Date", "Event", "Detail", "File"), events),
        "statement.pdf": statement_pdf(advice, statement),
        "statement.csv": csv_bytes(
            ("Date", "Invoice", "Entry", "Amount", "Balance", "Currency"),
            (
                (s.dated, s.invoice, s.what, s.amount.decimal, s.balance.decimal, case.currency)
                for s in statement
            ),
        ),
        **dict(_documents(case)),
        **{f"{at}.{kind}": file for at, c in contacts.items() for kind, file in c.files.items()},
        **ledger_files(case),
    }
    files[_MANIFEST] = "".join(f"{_sha256(c)}  {name}\n" for name, c in files.items()).encode()
    content = _zipped(files, now.astimezone(snapshot.merchant.zone))
    output = {"files": len(files), "sha256": _sha256(content)}
    record(Row("hand_off.made", actor, case.customer_id, case.pk, output=output), now=now)
    name = f"hand-off-{_safe(snapshot.customer.name) or case.pk}-{snapshot.today}.zip"
    return HandOff(name, content)


def _place_of(number: int, contact: Contact) -> str:
    folder = "rehearsed-never-sent" if contact.is_rehearsed else "messages"
    return f"{folder}/{number:03}-{contact.at:%Y-%m-%d}-{_safe(contact.title)}"


def _documents(case: Case) -> Iterator[tuple[str, bytes]]:
    invoices = Q(invoice__case=case) | Q(stated__invoice__case=case)
    yield from _filed("contracts", Document.objects.filter(contract__customer=case.customer_id))
    yield from _filed("invoices", Document.objects.filter(invoices))


def _filed(folder: str, documents: Iterable[Document]) -> Iterator[tuple[str, bytes]]:
    for number, document in enumerate(sorted(documents, key=lambda d: d.pk), start=1):
        parts = _HARMLESS_ENDING.fullmatch(document.name)
        assert parts
        name = f"{number:03}-{_safe(parts[1]) or 'document'}{(parts[2] or '.bin').lower()}"
        yield f"{folder}/{name}", bytes(document.content)


def _safe(name: str) -> str:
    return slugify(name)[:60].strip("-")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _zipped(files: dict[str, bytes], at: datetime) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (at.year, at.month, at.day, at.hour, at.minute, 0))
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
