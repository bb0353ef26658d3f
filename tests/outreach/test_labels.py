from datetime import date, timedelta

import pytest

from cases.holds import lift_holds
from compliance.vocabulary import HoldKind
from outreach.override import override
from tests.world import HARBOR, Bill


def history(world, *days_late, disputed=0, months_ago=1):
    lines = ["Customer,Invoice Number,Invoice Date,Due Date,Invoice Amount,Disputed,Settled Date"]
    for n, late in enumerate(days_late):
        settled = world.today - timedelta(days=30 * months_ago + n)
        due = settled - timedelta(days=late)
        flag = "Yes" if n < disputed else "No"
        lines.append(f"{HARBOR},H{n},{due - timedelta(days=30)},{due},100.00,{flag},{settled}")
    assert world.run("import", world.file("\n".join(lines) + "\n"))["kind"] == "history"


def labelled(world):
    world.tick()
    return world.case()["label"], world.case()["route"]


@pytest.fixture(autouse=True)
def _owing(world):
    world.import_books(Bill("1001", "500.00"))


@pytest.mark.parametrize(
    ("days_late", "details", "outcome"),
    [
        ((0, 1), {}, ("too_new", "lite")),
        ((-2, 0, 3, 7, 20), {}, ("reliable_payer", "lite")),
        ((12, 25, 3, 18), {}, ("slow_payer", "lite")),
        ((12, 25, 3, 18), {"months_ago": 7}, ("too_new", "lite")),
        ((0, 0, 0, 0), {"disputed": 1}, ("dispute_history", "in_spot")),
    ],
)
def test_six_months_of_history_give_a_label_and_a_route(world, days_late, details, outcome):
    history(world, *days_late, **details)

    assert labelled(world) == outcome


def test_the_label_comes_with_its_evidence_and_is_logged_once(world):
    history(world, 12, 25, 3, 18)

    world.live_until(date(2026, 3, 16))

    assert (
        "4 invoices paid, typically 15 days late, and 1 within a week"
        in world.case()["label_evidence"]
    )
    assert len(world.ledger("customer.labelled")) == 1


def test_silence_counts_against_the_route_only_once_that_invoice_is_closed(world):
    world.live_until(date(2026, 4, 10))
    assert labelled(world) == ("silent_after_30d", "lite")

    world.import_books(Bill("1002", "80.00"))

    assert labelled(world) == ("silent_after_30d", "in_spot")


def test_a_customer_who_is_talking_to_a_member_is_not_taken_for_silent(world):
    world.live_until(date(2026, 3, 20))
    world.reply("Good to talk today.", sender=world.owner_email, To="ap@harbor.example")

    world.live_until(date(2026, 4, 10))

    assert labelled(world)[0] == "too_new"


def test_a_hostile_pattern_goes_to_a_person(world):
    for route in ("lite", "attorney"):
        world.reply("Go to hell, you fucking idiots.")
        lift_holds(kind=HoldKind.HOSTILITY, reason="", **world.by_operator)
        assert labelled(world)[1] == route


def test_a_model_chooses_only_among_the_labels_that_the_history_supports(world, give_model):
    investigator = give_model("investigator")
    opinion = {"reasoning": "Lately on time.", "confidence": 0.8}
    investigator.says(
        {"label": "reliable_payer", **opinion}, {"label": "dispute_history", **opinion}
    )
    assert (labelled(world)[0], investigator.asked) == ("too_new", [])

    history(world, 0, 0, 25, 30)
    assert labelled(world)[0] == "reliable_payer"

    history(world, 0, 0, 25, 30, 40)
    assert (labelled(world)[0], len(world.ledger("model.failed"))) == ("slow_payer", 1)


def test_a_label_that_a_person_chose_stays(world):
    history(world, 0, 0, 0, 0, disputed=1)
    world.tick()

    [row] = world.ledger("customer.labelled")
    override(
        decision_id=row.pk, answer="reliable_payer", reason="Our own error.", **world.by("approver")
    )
    history(world, 0, 0, 0, 0, 9, disputed=2)

    assert labelled(world) == ("reliable_payer", "lite")
