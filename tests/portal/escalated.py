"""A debt that has reached the Specialist, and what a member downloads about it."""

import io
from contextvars import Context

import pypdfium2 as pdfium

from cases.contracts import confirm_term
from cases.models import ContractTerm
from outreach.escalation.specialist import join
from tests.intake.papers import AGREEMENT, contract_pdf, saved
from tests.world import HARBOR, Bill


def sign_contract(world, *, law="Texas", forum="the American Arbitration Association", but=()):
    """Confirms every term, `but` those named. With no forum, it has no arbitration clause."""
    text = AGREEMENT.replace("State of California", f"State of {law}")
    text = text.replace("JAMS in San Diego, California", f"{forum} in Austin, Texas")
    text = text if forum else text.partition("Any dispute")[0]
    world.run("import", saved(world, contract_pdf(text), "Agreement.pdf"), "--customer", HARBOR)
    for term in ContractTerm.objects.exclude(name__in=but):
        confirm_term(term_id=term.pk, **world.by_operator)


def escalated(world, amount="8000.00", *, currency="USD", due=-70, **contract):
    world.import_books(Bill("INV-7", amount, due=due, currency=currency))
    sign_contract(world, **contract)
    case = world.stored_case(currency=currency)
    join(case_id=case.pk, now=world.now)
    return case


def download(member, method, page, case):
    response = Context().run(getattr(member.client, method), member.url(page, case))
    assert response["Content-Disposition"].startswith("attachment")
    return response.content


def words_in(pdf):
    pages = pdfium.PdfDocument(io.BytesIO(pdf))
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
