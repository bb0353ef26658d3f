"""Takes in a contract or an invoice, and accounts in the ledger for how it was read."""

from dataclasses import asdict
from datetime import datetime

from cases.finding import customer_named
from cases.models import Contract, Document
from cases.terms import to_json
from intake.documents.contracts import store_contract
from intake.documents.filing import CannotFile, Filed, Upload
from intake.documents.invoices import has_an_export, store_invoice
from intake.readers.documents import Preflight
from intake.readers.values import ContractFile, InvoiceFile
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.calls import rows_for


def kind_of_stored(document: Document) -> str:
    return "contract" if Contract.objects.filter(document=document).exists() else "invoice"


def already_stored(document: Document) -> Filed:
    return Filed(f"Nothing changed: it was imported before, as {document}.", counts={"added": 0})


@merchant_lock()
def import_document(
    reading: ContractFile | InvoiceFile,
    upload: Upload,
    preflight: Preflight,
    *,
    customer: str | None,
    actor: Actor,
    now: datetime,
) -> Filed:
    is_contract = isinstance(reading, ContractFile)
    named = customer_named(customer) if customer and (is_contract or has_an_export()) else None
    try:
        if document := upload.settled(
            customer=customer
        ):  # by someone else, while this copy was being read
            filed = already_stored(document)
        elif isinstance(reading, ContractFile):
            filed = store_contract(reading, upload, customer=named, now=now)
        else:
            filed = store_invoice(reading, upload, customer=customer, now=now)
    except CannotFile as refusal:
        raise CannotFile(f"{upload.name}: {refusal}") from refusal
    row = Row(
        "import.contract" if is_contract else "import.invoice",
        actor,
        filed.customer_id,
        facts={"sha256": upload.sha256},
        output=filed.counts,
        reasoning=" ".join([filed.summary, *reading.notes, *filed.notes]),
        personal={"file": upload.name},
    )
    record(*call_rows(preflight, upload, reading, filed.customer_id), row, now=now)
    return filed


def call_rows(
    preflight: Preflight,
    upload: Upload,
    reading: object = None,
    customer_id: int | None = None,
) -> list[Row]:
    output: dict[str, object] = {}
    personal: dict[str, object] = {"file": upload.name}
    if isinstance(reading, ContractFile):
        terms = reading.reading.terms
        output = {name: to_json(term.value) for name, term in terms.items()}
        personal["passages"] = {name: term.passage for name, term in terms.items()}
        personal["parties"] = reading.reading.parties
    elif isinstance(reading, InvoiceFile):
        output = {"issued": reading.issued, "due": reading.due, "total": asdict(reading.total)}
        output["outstanding"] = asdict(reading.outstanding)
        personal |= {"number": reading.number, "buyer": reading.buyer}
    return [
        row
        for what, answer in preflight.answers.items()
        for row in rows_for(
            answer,
            action=f"{what}.read",
            agent="preflight",
            customer_id=customer_id,
            facts={"sha256": upload.sha256},
            output={} if what == "scan" else output,
            personal=personal,
        )
    ]
