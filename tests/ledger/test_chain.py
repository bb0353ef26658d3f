import pytest
from django.db import IntegrityError, connection, transaction

from accounts.models import PolicyVersion
from cases.models import Entry, Invoice
from ledger.models import Decision, DecisionText
from payments.models import Receipt
from tests.world import Bill


@pytest.fixture
def busy(world):
    world.run("policy", "daily_cap=500")
    world.import_books(Bill("1001", "500.00"))
    world.chase()
    world.pay("200.00", reference="1001", payer="Harbor Cafe LLC")
    return world


def tamper(statement):
    """As someone who can drop the triggers would."""
    on_table = " ON ledger_decision" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for event in ("update", "delete"):
            cursor.execute(f"DROP TRIGGER ledger_decision_no_{event}{on_table}")
        cursor.execute(statement)


@pytest.mark.parametrize(
    ("model", "change"),
    [(Decision, {"action": "x"}), (Entry, {"amount": 1}), (PolicyVersion, {"values": {}})],
)
def test_the_database_refuses_to_change_or_delete_history(busy, model, change):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        model.objects.update(**change)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(f"DELETE FROM {model._meta.db_table}")


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE ledger_decision SET verdict = 'block' WHERE sequence = 4", "row 4 was changed"),
        (
            "UPDATE ledger_decision SET output = '{\"a\": 1}' WHERE sequence = 2",
            "row 2 was changed",
        ),
        ("DELETE FROM ledger_decision WHERE sequence = 3", "missing before row 4"),
        ("DELETE FROM ledger_decision WHERE sequence > 5", "ends at row 5"),
    ],
)
def test_verify_shows_tampering(busy, statement, fault):
    assert busy.run("verify")["ok"]
    DecisionText.objects.all().delete()
    connection.check_constraints()
    tamper(statement)

    result = busy.attempt("verify")

    assert result.status == 1
    assert fault in result.out


def test_personal_text_is_beside_the_chain_so_it_can_be_erased_but_not_rewritten(busy):
    chained = str(list(Decision.objects.values()))
    assert "Harbor" not in chained
    assert "@" not in chained

    DecisionText.objects.update(reasoning="Something else.")
    assert "The text of ledger row" in busy.attempt("verify").out

    DecisionText.objects.all().delete()
    assert busy.run("verify")["ok"]


@pytest.mark.parametrize(
    ("model", "change", "fault"),
    [
        (Invoice, {"outstanding": 1}, "not the sum of its entries"),
        (Invoice, {"books_balance": 1}, "not the books' plus our entries"),
        (Receipt, {"unallocated": 1}, "not allocated plus unallocated"),
    ],
)
def test_verify_shows_a_balance_that_does_not_add_up(busy, model, change, fault):
    model.objects.update(**change)

    result = busy.attempt("verify")

    assert result.status == 1
    assert fault in result.out


def test_a_drafts_row_holds_its_engine_versions_facts_reasoning_and_verdict(busy):
    [row] = busy.ledger("draft.written")

    assert (row.actor, row.engine, row.prompt_version) == ("diplomat", "templates", "1")
    assert (row.policy_version, row.verdict, row.confidence) == (1, "allow", 1)
    assert row.facts["asking"] == 500_00
    assert row.latency_ms is not None
    assert "10 days overdue" in row.text.reasoning


def test_an_import_is_one_row(world):
    before = Decision.objects.count()

    world.import_books(*(Bill(str(n), "10.00", customer=f"Shop{n} Ltd") for n in range(40)))

    assert Decision.objects.count() == before + 1
