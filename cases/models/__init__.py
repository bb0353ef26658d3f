from cases.models.customers import DUE_NOW, Case, Contact, ContactRole, Customer
from cases.models.documents import (
    PDF,
    Contract,
    ContractTerm,
    Document,
    PaidInvoice,
    StatedInvoice,
    TermStatus,
)
from cases.models.holds import Hold, Promise, PromiseStatus
from cases.models.invoices import Books, Chased, Entry, EntryKind, Invoice, InvoiceKind, OwnEntry
from cases.models.notes import Note
from cases.models.worklist import WorkItem, WorkKind

__all__ = [
    "DUE_NOW",
    "PDF",
    "Books",
    "Case",
    "Chased",
    "Contact",
    "ContactRole",
    "Contract",
    "ContractTerm",
    "Customer",
    "Document",
    "Entry",
    "EntryKind",
    "Hold",
    "Invoice",
    "InvoiceKind",
    "Note",
    "OwnEntry",
    "PaidInvoice",
    "Promise",
    "PromiseStatus",
    "StatedInvoice",
    "TermStatus",
    "WorkItem",
    "WorkKind",
]
