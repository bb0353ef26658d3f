from datetime import time

import pytest

from compliance.policy import BadPolicy, Policy, build_policy


def test_the_default_cadence() -> None:
    assert list(build_policy({}).cadence.values())[:3] == [-7, 7, 30]


def test_values_may_be_text_as_a_person_typed_it() -> None:
    policy = build_policy(
        {
            "daily_cap": "500",
            "writing_days": "Mon, tue,",
            "writing_opens": "08:30",
            "thank_you": "no",
        }
    )
    assert policy == Policy(
        daily_cap=500, writing_days=("mon", "tue"), writing_opens=time(8, 30), thank_you=False
    )


def test_a_policy_survives_json() -> None:
    policy = build_policy({"lite_below": "2500.50", "writing_days": "sat"})
    assert build_policy(policy.model_dump(mode="json")) == policy


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("daily_kap", "5", "'daily_kap' is not a policy key"),
        ("daily_cap", "many", "daily_cap=many"),
        ("weekly_cap", "8", "weekly_cap=8"),
        ("writing_opens", "07:59", "FD-HOURS"),
        ("writing_closes", "21:01", "FD-HOURS"),
        ("writing_opens", "09:00Z", "without a zone"),
        ("writing_opens", "17:00", "must come before writing_closes"),
        ("writing_days", "", "writing_days"),
        ("writing_days", "mon,someday", "writing_days=someday"),
        ("friendly_day", "30", "friendly_day must come before firm_day"),
        ("lite_below", "50000", "cannot be more than attorney_above"),
        ("lite_below", "NaN", "lite_below=NaN"),
    ],
)
def test_a_bad_value_is_refused_by_name(key: str, value: str, message: str) -> None:
    with pytest.raises(BadPolicy, match=message):
        build_policy({key: value})
