import pytest

from cases.models import Document
from ledger.lock import _held
from tests.intake.papers import AGREEMENT, ScriptedModel, invoice_pdf, saved, scan
from tests.world import Bill

LAW = "This Agreement is governed by the laws of the State of California."
PRINTED = dict.fromkeys(["issued", "due", "terms", "outstanding", "buyer"], "") | {
    "number": "INV-1001",
    "currency": "$",
    "total": "1,000.00",
    "paid": [],
    "is_credit_note": False,
}


def contract(*terms, parties=("Harbor Cafe, LLC",)):
    listed = [dict(zip(("name", "value", "passage"), term, strict=True)) for term in terms]
    return {
        "terms": listed,
        "parties": parties,
        "amendments": [],
        "is_amendment": False,
        "dated": "",
    }


@pytest.fixture
def model(world, monkeypatch):
    class Unlocked(ScriptedModel):
        def complete(self, question):
            assert _held.get() is None
            return super().complete(question)

    world.import_books(Bill("INV-1001", "1000.00"))
    model = Unlocked()
    for user in ("outreach.models_in_use", "config.commands.files"):
        monkeypatch.setattr(f"{user}.configured_model", lambda agent: model)
    return model


def test_a_term_whose_passage_is_not_in_the_text_is_dropped(world, model):
    model.answers += [
        contract(
            ("governing_law", "State of California", LAW),
            ("payment_days", "30", "Client shall pay each invoice within thirty (30) days"),
            ("deposit_percent", "50", "A deposit of 50% is due."),
            ("late_fee", "plenty", "Overdue amounts bear interest"),
        )
    ]
    found = world.run("import", saved(world, f"{AGREEMENT}\nPay to account 12345678."))
    assert (found["governing_law"], found["payment_days"]) == ("California", 30)
    assert (found["deposit_percent"], found["late_fee"], len(found["notes"])) == (None, None, 2)
    (question,) = model.questions
    assert question.pdf is None
    assert "12345678" not in question.data
    (row,) = world.ledger("contract.read")
    assert (row.engine, row.prompt_version, row.tokens_in) == ("scripted", "contract-1", 100)
    assert row.customer_id == world.customer().pk

    world.run("import", world.home / "paper")
    assert len(model.questions) == 1


def test_rules_stand_in_for_a_model_that_fails(world, model):
    model.answers += ["timed out"]
    found = world.run("import", saved(world, AGREEMENT))
    assert (found["payment_days"], found["notes"]) == (
        30,
        ["scripted failed, so rules read it: timed out"],
    )
    assert [row.engine for row in world.ledger("model.failed")] == ["scripted"]
    assert [row.engine for row in world.ledger("contract.read")] == ["rules"]


def test_a_refused_import_still_accounts_for_its_call(world, model):
    model.answers += [contract(parties=["Oak Dental"])]
    assert "--customer" in world.refusal("import", saved(world, AGREEMENT))
    assert [row.tokens_in for row in world.ledger("contract.read")] == [100]
    assert not Document.objects.exists()


def test_an_invoices_figures_must_be_printed_in_it(world, model):
    model.answers += [
        PRINTED | {"outstanding": "000.00", "paid": ["$250.00"], "total": "$1,000.00"}
    ]
    found = world.run("inspect", saved(world, invoice_pdf()))
    assert (found["total"], found["outstanding"], found["buyer"]) == ("1000.00", "1000.00", None)

    model.answers += [PRINTED | {"total": "9,999.00"}]
    assert world.run("import", saved(world, invoice_pdf()))["total"] == "1000.00"
    assert len(world.ledger("model.failed")) == 1


def test_only_a_scan_is_sent_as_a_pdf(world, model):
    model.answers += [{"text": AGREEMENT}, contract(("governing_law", "California", LAW))]
    found = world.run("import", saved(world, scan()))
    assert (found["governing_law"], "from a scan" in found["notes"][0]) == ("California", True)
    assert [question.pdf for question in model.questions] == [scan(), None]
    assert len(world.ledger("scan.read")) == 1


def test_a_scan_that_the_model_cannot_read_is_refused(world, model):
    model.answers += ["rate limit"]
    assert "scripted could not read it: rate limit" in world.refusal("import", saved(world, scan()))
    assert len(world.ledger("model.failed")) == 1
