import pytest

from accounts.policies import change_exceptions
from compliance.policy import BadPolicy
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


def test_many_customers_get_their_exceptions_in_one_version_or_not_at_all(world):
    world.import_books(Bill("1", "500.00"), Bill("2", "500.00", customer="Pike Roofing"))
    harbor, pike = world.customer().pk, world.customer("Pike Roofing").pk

    with pytest.raises(BadPolicy, match="pays_on_day"):
        change_exceptions(
            values_by_customer={harbor: {"contact": "never"}, pike: {"pays_on_day": -1}},
            **world.by("owner"),
        )
    change_exceptions(
        values_by_customer={harbor: {"contact": "never"}, pike: {"pays_on_day": 20}},
        **world.by("owner"),
    )

    theirs = world.run("policy", "--customer", "Pike Roofing")
    assert (theirs["version"], theirs["pays_on_day"], theirs["contact"]) == (1, 20, "chase")
    assert [row.customer_id for row in world.ledger("policy.changed")] == [harbor, pike]
