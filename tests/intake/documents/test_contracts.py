from decimal import Decimal

import pytest

from accounts.roles import NotAllowed
from cases.contracts import confirm_term, confirmed_terms
from cases.models import ContractTerm, Document
from cases.terms import Terms
from tests.intake.papers import AGREEMENT, AMENDMENT, saved
from tests.world import HARBOR, Bill


@pytest.fixture
def world(world):
    world.import_books(Bill("1", "1000.00"), Bill("2", "50.00", customer="Oak Dental"))
    return world


def in_force(world):
    return confirmed_terms(world.customer().pk)


def test_inspect_shows_each_term_with_its_passage_and_stores_nothing(world):
    path = saved(world, AGREEMENT)
    found = world.run("inspect", path)
    assert (found["kind"], found["governing_law"]) == ("contract", "California")
    assert (found["payment_days"], found["deposit_percent"]) == (30, None)
    assert (found["late_fee"]["percent"], found["late_fee"]["period"]) == (1.5, "month")
    assert found["arbitration"] == {"forum": "JAMS", "seat": "San Diego, California"}
    assert found["passages"]["governing_law"].endswith("State of California.")
    assert "late_fee: 1.5% a month" in world.attempt("inspect", path).out
    assert not Document.objects.exists()


def test_a_term_counts_only_once_a_person_confirms_it(world):
    world.run("import", saved(world, AGREEMENT))
    assert (in_force(world), world.customer().governing_law) == (Terms(), "")
    assert world.worklist() == ["contract"]
    assert world.ledger("contract.read")[0].engine == "rules"
    assert "(proposed)" in world.attempt("contract", HARBOR).out

    revision = world.stored_case().revision
    world.run("contract", "harbor cafe", "--confirm", "governing_law", "--reject", "arbitration")
    assert in_force(world) == Terms(governing_law="California")
    assert world.customer().governing_law == "California"
    assert world.stored_case().revision > revision

    shown = world.run("contract", HARBOR, "--confirm", "late_fee=1%/month", "--confirm", "all")
    assert (in_force(world).late_fee.percent, in_force(world).payment_days) == (Decimal(1), 30)
    assert shown["terms"]["arbitration"]["status"] == "rejected"
    assert world.worklist() == []

    world.run("contract", HARBOR, "--reject", "governing_law")
    assert world.customer().governing_law == ""


@pytest.mark.parametrize(
    "files", [(AGREEMENT, AMENDMENT), (AMENDMENT, AGREEMENT)], ids=["in", "out"]
)
def test_an_amendment_wins_whatever_the_order_of_import(world, files):
    for text in files:
        world.run("import", saved(world, text))
        world.run("contract", HARBOR, "--confirm", "all")
    terms = in_force(world)
    assert (terms.payment_days, terms.arbitration, terms.governing_law) == (45, None, "California")


def test_an_unconfirmed_amendment_changes_nothing(world):
    world.run("import", saved(world, AGREEMENT))
    world.run("contract", HARBOR, "--confirm", "all")
    world.run("import", saved(world, AMENDMENT))
    assert (in_force(world).payment_days, world.worklist()) == (30, ["contract"])


def test_the_same_file_twice_adds_nothing(world):
    world.run("import", saved(world, AGREEMENT))
    again = world.run("import", saved(world, AGREEMENT, "copy.txt"))
    assert (again["kind"], again["added"], Document.objects.count()) == ("contract", 0, 1)


def test_a_contract_needs_exactly_one_customer(world):
    stranger = saved(world, AGREEMENT.replace("Harbor Cafe", "Harbor Freight"))
    assert "Harbor Freight, LLC) is a customer" in world.refusal("import", stranger)
    assert "Did you mean Oak Dental" in world.refusal("import", stranger, "--customer", "Oak Dentl")
    both = saved(world, AGREEMENT.replace("Northwind Supply Inc.", "Oak Dental"), "both")
    assert "several customers" in world.refusal("import", both)
    assert not Document.objects.exists()
    assert "with Oak Dental" in world.run("import", both, "--customer", "oak dental")["summary"]


def test_a_missed_term_can_be_added_and_a_bad_value_changes_nothing(world):
    assert "has no contract" in world.refusal("contract", HARBOR)
    world.run("import", saved(world, AGREEMENT))
    for bad in ("payment_days=soon", "governing_law=Narnia", "deposit_percent=120", "colour"):
        assert "is not a" in world.refusal("contract", HARBOR, "--confirm", "all", "--confirm", bad)
    assert "Give one" in world.refusal("contract", HARBOR, "--confirm", "deposit_percent")
    assert in_force(world) == Terms()
    world.run(
        "contract", HARBOR, "--confirm", "deposit_percent=12.5%", "--confirm", "governing_law=NY"
    )
    assert in_force(world) == Terms(governing_law="New York", deposit_percent=Decimal("12.5"))


def test_a_viewer_cannot_confirm(world):
    world.run("import", saved(world, AGREEMENT))
    with pytest.raises(NotAllowed):
        confirm_term(term_id=ContractTerm.objects.first().pk, **world.by("viewer"))
