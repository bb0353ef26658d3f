import pytest

from cases.contracts import confirmed_terms
from cases.models import ContractTerm, Hold
from tests.backoffice.staff import url
from tests.intake.papers import AGREEMENT, AMENDMENT, DEPOSIT, saved
from tests.world import Bill


@pytest.fixture
def case(world):
    world.import_books(Bill("INV-1001", "1000.00"))
    world.run("import", saved(world, AGREEMENT + DEPOSIT, "agreement.txt"))
    return world.stored_case()


def term(name):
    return ContractTerm.objects.filter(name=name).latest("pk")


def test_terms_are_confirmed_corrected_and_rejected_beside_their_passages(world, approver, case):
    link = f"{url('customer', case.customer)}#contracts"
    assert link in approver.open("worklist").targets
    page = approver.open("case", case)
    assert "Governing law: California Proposed" in page
    assert "governed by the laws of the State of California" in page
    assert "Governing law None confirmed" in page

    assert "Governing law California" in approver.post("term-confirm", term("governing_law"))
    refused = approver.post("term-confirm", term("payment_days"), value="soon")
    assert refused.inputs["value"] == "soon"
    approver.post("term-confirm", term("payment_days"), value="45")
    approver.post("term-reject", term("late_fee"))

    terms = confirmed_terms(case.customer_id)
    assert (terms.payment_days, terms.late_fee) == (45, None)
    page = approver.post("customer-term", case.customer, name="late_fee", value="5% once")
    assert "Late fee: 5% once Confirmed" in page


def test_a_term_is_superseded_only_once_its_amendment_is_confirmed(world, approver, case):
    approver.post("term-confirm", term("arbitration"))
    world.run("import", saved(world, AMENDMENT, "amendment.txt"))
    assert "San Diego, California Confirmed" in approver.open("case", case)
    as_shown = approver.open("term-confirm", term("arbitration")).inputs["value"]

    page = approver.post("term-confirm", term("arbitration"), value=as_shown)

    assert "Arbitration: struck out Confirmed" in page
    assert "San Diego, California Superseded" in page


def test_a_deposit_is_recorded_where_its_hold_stands(world, approver, case):
    page, invoice = (
        approver.post("term-confirm", term("deposit_percent")),
        world.invoice("INV-1001"),
    )
    assert page.offers("invoice-deposit", invoice)
    assert not page.offers("hold-settle", Hold.objects.get())
    assert approver.open("holds").offers("invoice-deposit", invoice)
    assert approver.open("invoice-deposit", invoice).inputs["amount"] == "300.00"
    assert "cannot be a deposit" in approver.post("invoice-deposit", invoice, amount="1200")

    approver.post("invoice-deposit", invoice, amount="300.00")

    assert (world.outstanding(), world.case()["holds"]) == ("700.00", [])


def test_a_customer_with_no_case_still_has_a_page_for_their_contract(world, approver):
    history = "Customer,Invoice Number,Due Date,Amount,Paid Date\n"
    world.run("import", world.file(f"{history}Harbor Cafe LLC,7,2026-01-05,90.00,2026-01-09\n"))
    world.run("import", saved(world, AGREEMENT, "agreement.txt"))

    page = approver.open("customer", world.customer())

    assert page.offers("term-confirm", term("governing_law"))
