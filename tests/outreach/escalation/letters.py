"""A silent customer, and the letters that they get."""

from datetime import date, timedelta

import pypdfium2 as pdfium

from cases.models import Document
from tests.intake.papers import contract_pdf, saved
from tests.world import HARBOR, Bill

DUE = date(2026, 4, 3)  # so that day 60 is a Tuesday
TEXAS = """SERVICES AGREEMENT

This Agreement is made on January 5, 2026 between Northwind Supply Inc. and Harbor Cafe LLC.

1. Fees. Client shall pay each invoice within thirty (30) days of its date. Overdue amounts bear \
interest at one and one-half percent (1.5%) per month.

2. Law. This Agreement is governed by the laws of the State of Texas.

3. Disputes. Any dispute shall be settled by binding arbitration administered by the American \
Arbitration Association in Austin, Texas.
"""


def day(number):
    return DUE + timedelta(days=number)


def owes(world, *details, amount="8000.00", customer=HARBOR, **bill):
    world.run("merchant", "postal_address=1 Quay Street\nPortland, ME 04101", "phone=207 555 0100")
    world.import_books(Bill("INV-1", amount, due=DUE, customer=customer, **bill))
    world.run("customer", customer, *(details or ["region=NY"]))


def signs(world, text=TEXAS, *, confirm="all"):
    world.run("import", saved(world, contract_pdf(text), "contract.pdf"), "--customer", HARBOR)
    world.run("contract", HARBOR, "--confirm", confirm)


def on_day(world, number):
    """Straight to that day, with fresh books. Returns the drafts that then wait."""
    world.move_to(day(number))
    world.import_books(*world.books)
    world.tick()
    return world.drafts()


def is_reminded(world):
    for number in (10, 32):
        on_day(world, number)
        world.chase()


def a_letter_waits(world):
    is_reminded(world)
    on_day(world, 60)
    draft = world.draft()
    assert draft.stage == "demand_letter"
    return draft


def pdf_of(draft):
    return bytes(Document.objects.get(pk=draft.facts.attachments[0].document_id).content)


def words_in(pdf):
    pages = pdfium.PdfDocument(pdf)
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def width_of(pdf):
    return round(pdfium.PdfDocument(pdf)[0].get_width())
