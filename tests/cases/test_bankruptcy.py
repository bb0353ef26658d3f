from datetime import date, timedelta

import pytest

from cases.holds import lift_holds
from cases.models import Bankruptcy, Invoice, WorkItem
from tests.cases.test_limitation import warnings
from tests.checkout.payer import Payer
from tests.portal.member import Member
from tests.world import Bill

ISSUED = {"1": date(2026, 1, 15), "2": date(2026, 2, 9), "3": date(2026, 2, 10)}


@pytest.fixture
def record(world):
    world.import_books(*(Bill(f"100{n}", f"{n}00.00") for n in ISSUED))
    for n, issued in ISSUED.items():
        Invoice.objects.filter(number=f"100{n}").update(issued=issued)
    approver = Member(world, "approver")

    def record(chapter, filed_on="2026-03-02", **more):
        details = {"chapter": chapter, "filed_on": filed_on, **more}
        return approver.post("customer-bankruptcy", world.customer(), **details)

    return record


def test_recording_a_bankruptcy_freezes_the_customer_and_shows_its_dates(world, record):
    world.tick()
    world.run("approve", "--all")

    page = record("7")

    assert (world.tick()["sent"], world.case()["holds"]) == (0, ["bankruptcy"])
    assert "No payment is being asked for" in Payer(world).open()
    assert "Claim by 11 May 2026 Our estimate" in page
    assert "Reclaim goods by 22 Mar 2026" in page
    assert "perhaps 1002, 1003" in page
    assert "those days: 1003 of 10 Feb 2026 $300.00 We know invoice dates, not delivery" in page


def test_the_courts_deadline_replaces_the_estimate(world, record):
    assert "Claim by 31 May 2026" in record("7_involuntary")
    assert "Claim by 20 Apr 2026 Set by the court" in record("7", court_deadline="2026-04-20")
    assert world.case()["holds"] == ["bankruptcy"]


@pytest.mark.parametrize("chapter", ["11", "other"])
def test_where_there_is_no_estimate_a_person_is_asked_for_the_date(world, record, chapter):
    page = record(chapter)
    world.tick()
    asking = WorkItem.objects.filter(summary__contains="cannot estimate", closed_at=None)

    assert "We cannot estimate it" in page
    assert ("Reclaim goods" in page) == (chapter == "11")
    assert asking.exists()
    record(chapter, court_deadline="2026-07-01")
    assert not asking.exists()


def test_each_reminder_comes_once_and_the_days_between_read_no_case(world, record):
    record("7")
    world.tick()
    busy = []
    while world.today < date(2026, 5, 20):
        world.move_to(world.today + timedelta(days=1))
        if world.tick()["cases"]:
            busy.append(f"{world.today:%m-%d}")

    days = [f"{notice.created_at:%m-%d}" for notice in warnings()]
    assert days == ["03-11", "03-12", "03-15", "03-20", "04-11", "04-27", "05-04", "05-10", "05-12"]
    assert set(busy) - set(days) == {"03-23"}  # the day after the right to reclaim ends


def test_lifting_the_hold_ends_the_reminders(world, record):
    record("13")
    world.tick()
    lift_holds(kind="bankruptcy", reason="It was dismissed.", **world.by("owner"))
    world.move_to(date(2026, 5, 10))
    world.tick()

    assert len(warnings()) == 1
    assert "deadline" not in world.worklist()


def test_impossible_dates_are_refused_and_nothing_is_stored(world, record):
    assert "cannot be in the future" in record("7", filed_on="2026-04-01")
    assert "must come after the filing date" in record("7", court_deadline="2026-02-01")
    assert (Bankruptcy.objects.count(), world.case()["holds"]) == (0, [])
