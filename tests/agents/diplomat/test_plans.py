from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from agents.diplomat.plans import plan_within_policy
from compliance.policy import Policy

TODAY = date(2026, 3, 11)


def optional(low, high):
    return st.none() | st.integers(low, high)


@given(
    st.integers(1, 10**7),
    optional(0, 8),
    optional(-5, 100),
    optional(1, 10**7),
    optional(1, 60),
    st.booleans(),
)
def test_any_plan_adds_up_to_the_cent_and_keeps_to_policy_and_law(
    total, count, wait, first, step, is_private
):
    plan = plan_within_policy(
        total,
        policy=Policy(plan_instalments=6),
        today=TODAY,
        is_private_person=is_private,
        count=count,
        first_on=None if wait is None else TODAY + timedelta(days=wait),
        first_amount=first,
        days_between=step,
    )

    if plan:
        days = [instalment.due for instalment in plan]
        assert sum(instalment.amount for instalment in plan) == total
        assert min(instalment.amount for instalment in plan) > 0
        assert len(plan) <= (4 if is_private else 6)
        assert days == sorted(set(days))
        assert TODAY <= days[0] < days[-1] <= TODAY + timedelta(days=90)


def test_with_no_terms_it_is_the_policys_usual_plan():
    plan = plan_within_policy(100_00, policy=Policy(), today=TODAY, is_private_person=False)

    assert [(i.due, i.amount) for i in plan] == [
        (date(2026, 3, 18), 33_34),
        (date(2026, 4, 17), 33_33),
        (date(2026, 5, 17), 33_33),
    ]
