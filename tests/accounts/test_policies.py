import pytest

from tests.world import HARBOR, Bill


def test_every_change_is_a_new_version_and_an_empty_value_restores_the_default(world):
    assert world.run("policy")["version"] == 0
    assert world.run("policy", "daily_cap=500", "writing_days=mon,sat")["version"] == 1
    assert world.run("policy", "daily_cap=500")["version"] == 1

    policy = world.run("policy", "daily_cap=")

    assert (policy["version"], policy["daily_cap"]) == (2, 200)
    assert policy["writing_days"] == ["mon", "sat"]


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("writing_closes=22:00", "FD-HOURS"),
        ("weekly_cap=8", "weekly_cap"),
        ("daily_cap=many", "daily_cap"),
        ("firm_day=5", "friendly_day must come before firm_day"),
        ("colour=red", "not a policy key"),
        ("colour=", "not a policy key"),
        ("daily_cap", "KEY=VALUE"),
    ],
)
def test_a_bad_value_is_named_and_changes_nothing(world, assignment, cause):
    assert cause in world.refusal("policy", "snooze_days=3", assignment)
    assert world.run("policy")["version"] == 0


def test_one_customer_can_have_an_exception(world):
    world.import_books(Bill("1", "500.00"), Bill("2", "500.00", customer="Pike Roofing"))

    world.run("policy", "contact=never", "--customer", HARBOR.lower())
    world.tick()

    assert [draft["customer"] for draft in world.drafts()] == ["Pike Roofing"]


def test_a_change_that_would_break_an_exception_is_refused(world):
    world.import_books(Bill("1", "500.00"))
    world.run("policy", "firm_day=10", "--customer", HARBOR)

    assert "exception for customer" in world.refusal("policy", "friendly_day=12")


def test_a_change_reaches_cases_that_were_not_due(world):
    world.import_books(Bill("1", "500.00", due=-3))
    assert world.tick()["drafted"] == 0

    world.run("policy", "friendly_day=2")

    assert world.tick()["drafted"] == 1
