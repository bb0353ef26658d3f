"""The importer's words, for someone who has a page and no command line."""

import re

KINDS = {
    "receivables": "Open invoices",
    "contacts": "Contacts",
    "history": "Paid invoices",
    "statement": "Bank statement",
    "contract": "Contract",
    "invoice": "Invoice",
    "email": "Email",
}
FIELDS = {
    "customer": "Customer",
    "number": "Invoice number",
    "outstanding": "Still owed",
    "due": "Due date",
    "issued": "Invoice date",
    "gross": "Invoice total",
    "customer_id": "Customer’s id",
    "job": "Job or branch",
    "paid": "Paid so far",
    "foreign_gross": "Total in its own currency",
    "foreign_outstanding": "Owed in its own currency",
    "paid_on": "Last payment date",
    "settled_on": "Date settled",
    "billing": "Charged automatically",
    "name": "Contact’s name",
    "copy_email": "Email to copy",
    "timezone": "Time zone",
    "credit": "Money in",
    "debit": "Money out",
}
COUNTS = {
    "added": "added",
    "changed": "changed",
    "closed": "closed",
    "held": "held for a person",
    "matched": "matched to a customer",
}
_IN_PLACE_OF = {
    r"If it is a bank statement, name its columns .*?amount=HEADER\.": (
        "If it is a bank statement, say so under “Which column is which”."
    ),
    r" with --map FIELD=HEADER(, such as --map outstanding=HEADER)?": " below",
    r"(use|say so with) --map outstanding=HEADER": "choose its column as “Still owed”",
    r" \((outstanding|customer|date|amount or credit)\)": "",
    r"use --skip-bad-rows": "choose to skip those rows",
    r"use --date-order": "choose the order of dates below",
    r"Import a full export with --replace": "Import it as a full export instead",
    r"Use --replace to confirm": "Tick the box below to confirm",
    r" with --customer NAME": "",
    r"again with --customer": "again, and name the customer",
    r"Use --customer": "Say which one",
    r": dunwell contract .*": ".",
}


def for_a_page(text: str) -> str:
    for pattern, words in _IN_PLACE_OF.items():
        text = re.sub(pattern, words, text)
    return text


def field_label(field: str) -> str:
    return FIELDS.get(field, field.replace("_", " ").capitalize())
