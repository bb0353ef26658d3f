from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cases.models import Customer
from outreach import tick as loop
from tests.outreach.test_outbox import customers
from tests.world import Bill


def queries_in_a_tick():
    with CaptureQueriesContext(connection) as queries:
        result = loop.tick(clock=timezone.now)
    return len(queries), result


def test_one_failing_case_stops_no_other_and_is_shown_to_a_person(world):
    world.import_books(*customers(10))
    Customer.objects.filter(name="Shop2 Ltd").update(timezone="Nowhere/Land")

    result = world.tick()

    assert (result["drafted"], result["failed"]) == (9, 1)
    assert world.worklist() == ["failure"]
    assert len(world.ledger("case.failed")) == 1

    Customer.objects.update(timezone="")
    world.wait(hours=1)
    assert (world.tick()["drafted"], world.worklist()) == (1, [])


def test_a_tick_reads_only_the_cases_that_are_due_and_reads_them_together(world):
    world.import_books(*customers(2))
    world.tick()
    world.import_books(*customers(4))
    few, _ = queries_in_a_tick()
    idle_with_few, _ = queries_in_a_tick()

    world.import_books(*customers(20))
    many, result = queries_in_a_tick()
    idle_with_many, idle = queries_in_a_tick()

    assert (result.cases, idle.cases) == (16, 0)
    assert (many, idle_with_many) == (few, idle_with_few)


def test_a_payment_that_lands_while_a_draft_is_being_written_wins(world, monkeypatch):
    world.import_books(Bill("1001", "500.00"))
    plan_case = loop.plan_case

    def plan_and_be_overtaken(plan, team):
        plan_case(plan, team=team)
        if plan.written:
            world.pay("500.00", reference="1001")

    monkeypatch.setattr(loop, "plan_case", plan_and_be_overtaken)

    assert world.tick()["drafted"] == 0
    assert world.ledger("draft.written") == []


def test_drafts_are_written_again_when_the_pay_links_move(world, settings):
    world.import_books(Bill("1001", "500.00"))
    world.tick()

    settings.DUNWELL_BASE_URL = "http://127.0.0.1:8741"
    world.tick()

    assert "http://127.0.0.1:8741/p/" in world.drafts()[0]["body"]
