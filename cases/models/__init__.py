from cases.models.customers import DUE_NOW, Case, Contact, ContactRole, Customer
from cases.models.holds import Hold, Promise, PromiseStatus
from cases.models.invoices import Books, Entry, EntryKind, Invoice, InvoiceKind, OwnEntry
from cases.models.worklist import WorkItem, WorkKind

__all__ = [
    "DUE_NOW",
    "Books",
    "Case",
    "Contact",
    "ContactRole",
    "Customer",
    "Entry",
    "EntryKind",
    "Hold",
    "Invoice",
    "InvoiceKind",
    "OwnEntry",
    "Promise",
    "PromiseStatus",
    "WorkItem",
    "WorkKind",
]
