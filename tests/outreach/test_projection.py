from datetime import time, timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.policies import current_policies, with_changes
from outreach.models import Delivery
from outreach.projection import project
from tests.world import Bill


def really_run(world, days):
    """Drafts fall due at midnight, and writing hours open at nine."""
    started, first_day = world.now, world.today
    world.chase()
    for day in range(1, days + 1):
        for hour in (0, 9):
            world.move_to(first_day + timedelta(days=day), at=time(hour, 1))
            world.run("confirm-books")
            world.chase()
    left = Delivery.objects.filter(status="sent", left_at__gte=started).select_related("draft")
    return sorted(
        (
            sent.left_at.astimezone(world.merchant.zone).date(),
            sent.draft.case_id,
            sent.draft.stage or sent.draft.kind,
            sent.draft.facts.asking,
            sent.draft.goes_by_itself,
        )
        for sent in left
    )


def test_it_foretells_what_the_loop_really_sends_in_thirty_days(world):
    world.import_books(
        Bill("1", "500.00", due=-40),
        Bill("2", "700.00", due=-6, currency="EUR"),  # the customer's caps span currencies
        Bill("3", "300.00", due=-4, customer="Saturday Bakery"),
        Bill("4", "900.00", due=12, customer="Future Farms"),
        Bill("5", "400.00", due=-20, customer="Disputed Dairy"),
        Bill("6", "450.00", due=-20, customer="Resting Roofing"),
        Bill("7", "50000.00", due=-20, customer="Large Lumber"),
        Bill("8", "250.00", due=-20, customer="Nowhere Nails", email=""),
        Bill("9", "650.00", due=-20, customer="Promising Paint"),
        Bill("10", "800.00", due=-9, customer="Habit Hardware"),
    )
    world.run("policy", "auto_send=firm", "firm_day=21")
    world.run("policy", "pays_on_day=10", "--customer", "Habit Hardware")
    world.hold("dispute", customer="Disputed Dairy")
    world.hold("paused", customer="Resting Roofing", until=world.now + timedelta(days=8, hours=12))
    world.reply("We will pay on March 20.", sender="ap@promising.example")
    world.chase()
    world.wait(minutes=5)

    foretold = project(days=30, now=world.now).messages

    as_rows = sorted((m.day, m.case_id, m.stage, m.amount, m.goes_by_itself) for m in foretold)
    assert as_rows == really_run(world, 30)
    assert {m.stage for m in foretold} == {"pre_notice", "friendly", "firm"}
    assert {m.customer for m in foretold} >= {"Resting Roofing", "Promising Paint"}
    assert not {m.customer for m in foretold} & {"Disputed Dairy", "Large Lumber", "Nowhere Nails"}


def test_it_foretells_how_the_daily_cap_spreads_a_crowd(world):
    world.import_books(*(Bill(str(n), "200.00", customer=f"Crowd{n} Ltd") for n in range(7)))
    world.run("policy", "daily_cap=2")

    days = [message.day for message in project(days=6, now=world.now).messages]

    # Which of them goes first is up to the database.
    assert days == [day for day, *_ in really_run(world, 6)]
    assert [day.day for day in days] == [11, 11, 12, 12, 13, 13, 16]


def test_it_tries_another_policy_and_only_reads(world):
    world.import_books(Bill("1", "500.00", due=-1))
    sooner = with_changes(current_policies(), {None: {"friendly_day": 2, "firm_day": 60}})

    with CaptureQueriesContext(connection) as queries:
        [message] = project(days=30, now=world.now, policies=sooner).messages

    assert (message.day, message.stage) == (world.today + timedelta(days=1), "friendly")
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_it_says_when_it_looked_at_only_the_largest_cases(world):
    world.import_books(Bill("1", "500.00"), Bill("2", "900.00", customer="Pike Roofing"))

    projection = project(days=5, now=world.now, most_cases=1)

    assert [message.customer for message in projection.messages] == ["Pike Roofing"]
    assert "largest 1 of 2" in projection.caveat
    assert not project(days=5, now=world.now).caveat
