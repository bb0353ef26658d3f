from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compliance.calendar import add_business_days
from compliance.guard import check_caps, check_timing
from compliance.policy import Policy
from compliance.situation import Place
from compliance.vocabulary import CustomerKind, MessageKind
from tests.compliance.situations import NEW_YORK, WEDNESDAY, at, situation

PLACES = [
    Place(NEW_YORK, "US", "MA"),
    Place(ZoneInfo("Europe/Berlin"), "DE", "BY"),
    Place(ZoneInfo("America/Santiago"), "CL"),  # its clocks change at midnight
    Place(ZoneInfo("Australia/Lord_Howe"), "AU", "Atlantis"),
    Place(ZoneInfo("Asia/Kathmandu"), "ZZ"),
]


@pytest.mark.parametrize(
    ("now", "rules", "until"),
    [
        ("2026-03-11 09:00", [], None),
        ("2026-03-11 16:59", [], None),
        ("2026-03-11 08:59", ["POL-HOURS"], "2026-03-11 09:00"),
        ("2026-03-11 17:00", ["POL-HOURS"], "2026-03-12 09:00"),
        ("2026-03-11 21:00", ["FD-HOURS", "POL-HOURS"], "2026-03-12 09:00"),
        ("2026-03-06 18:00", ["POL-HOURS"], "2026-03-09 09:00"),  # over the clock change
        ("2026-12-25 10:00", ["POL-HOLIDAY"], "2026-12-28 09:00"),
        ("2026-05-22 18:00", ["POL-HOURS"], "2026-05-26 09:00"),  # over Memorial Day
    ],
)
def test_a_reminder_waits_for_writing_hours(now: str, rules: list[str], until: str | None) -> None:
    verdict = check_timing(situation(), now=at(now))
    assert (verdict.rule_ids, verdict.until) == (rules, at(until) if until else None)


def test_an_answer_keeps_only_legal_hours_and_a_welfare_note_none() -> None:
    night = at("2026-12-25 03:00")
    busy = situation(reminders=(night - timedelta(hours=12),) * 9, merchant_reminders_today=999)
    answer = check_timing(replace(busy, kind=MessageKind.ANSWER), now=night)
    assert (answer.rule_ids, answer.until) == (["FD-HOURS"], at("2026-12-25 08:00"))
    assert check_timing(replace(busy, kind=MessageKind.WELFARE_NOTE), now=night).allowed


def test_legal_hours_outlast_a_waiver() -> None:
    waived = situation(waived=frozenset({"POL-HOURS", "POL-HOLIDAY", "FD-HOURS"}))
    assert check_timing(waived, now=at("2026-12-25 07:00")).until == at("2026-12-25 08:00")


def test_days_apart_are_the_customers_calendar_days() -> None:
    # Monday evening in New York is already Tuesday in UTC.
    reminded = situation(reminders=(at("2026-03-09 20:30").astimezone(UTC),))
    verdict = check_caps(reminded, now=WEDNESDAY)
    assert (verdict.rule_ids, verdict.until) == (["POL-CAP"], at("2026-03-12 00:00"))
    assert check_caps(reminded, now=at("2026-03-12 00:00")).allowed


def test_a_third_reminder_waits_until_the_first_is_a_week_old() -> None:
    reminded = situation(reminders=(at("2026-03-08 10:00"), at("2026-03-05 16:00")))
    assert check_timing(reminded, now=WEDNESDAY).until == at("2026-03-12 09:00")
    assert check_caps(replace(reminded, kind=MessageKind.THANK_YOU), now=WEDNESDAY).allowed
    assert check_caps(replace(reminded, waived=frozenset({"POL-CAP"})), now=WEDNESDAY).allowed


@pytest.mark.parametrize(
    ("country", "region", "kind", "cap", "rule"),
    [
        ("US", "MA", CustomerKind.CONSUMER, 2, "MA-2IN7"),
        ("us", "Massachusetts", CustomerKind.SOLE_TRADER, 2, "MA-2IN7"),
        ("US", "", CustomerKind.CONSUMER, 2, "MA-2IN7"),
        ("US", "US-NY", CustomerKind.CONSUMER, 2, "NYC-3IN7"),
        ("US", "WA", CustomerKind.BUSINESS, 3, "WA-3IN7"),
        ("US", "MA", CustomerKind.BUSINESS, 7, "RF-7IN7"),
        ("US", "TX", CustomerKind.CONSUMER, 7, "RF-7IN7"),
        ("AU", "WA", CustomerKind.CONSUMER, 7, "RF-7IN7"),
    ],
)
def test_legal_caps_count_every_contact_and_cannot_be_waived(
    country: str, region: str, kind: CustomerKind, cap: int, rule: str
) -> None:
    contacts = tuple(at("2026-03-09 10:00") + timedelta(hours=n) for n in range(cap))
    full = situation(
        kind=MessageKind.THANK_YOU,
        place=Place(NEW_YORK, country, region),
        customer_kind=kind,
        reminders=contacts[:1],
        other_contacts=contacts[1:],
        waived=frozenset({rule}),
    )
    verdict = check_caps(full, now=WEDNESDAY)
    assert (verdict.rule_ids, verdict.until) == ([rule], at("2026-03-16 10:00"))
    assert check_caps(replace(full, reminders=()), now=WEDNESDAY).allowed


def test_the_daily_cap_ends_at_the_merchants_midnight() -> None:
    full = situation(merchant_reminders_today=200, merchant_zone=ZoneInfo("Asia/Tokyo"))
    verdict = check_timing(full, now=WEDNESDAY)
    assert (verdict.rule_ids, verdict.until) == (["POL-DAILY-CAP"], at("2026-03-11 11:00"))
    assert check_timing(replace(full, merchant_reminders_today=199), now=WEDNESDAY).allowed
    assert check_timing(replace(full, kind=MessageKind.THANK_YOU), now=WEDNESDAY).allowed


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.sampled_from(PLACES),
    st.integers(0, 365 * 24),
    st.lists(st.integers(0, 200), max_size=3),
    st.sampled_from(CustomerKind),
)
def test_until_is_the_first_allowed_moment(
    place: Place, hour: int, hours_ago: list[int], kind: CustomerKind
) -> None:
    now = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=hour)
    reminders = tuple(now - timedelta(hours=ago) for ago in hours_ago)
    facts = situation(place=place, reminders=reminders, customer_kind=kind)
    until = check_timing(facts, now=now).until or now
    assert check_timing(facts, now=until).allowed
    while now < until:
        assert check_timing(facts, now=now).until == until
        now += timedelta(hours=2)


@pytest.mark.parametrize(
    ("country", "region", "day"),
    [("DE", "BY", 7), ("DE", "BE", 6), ("DE", "Atlantis", 6), ("ZZ", "", 6), ("", "", 6)],
)
def test_holidays_follow_the_region(country: str, region: str, day: int) -> None:
    place, epiphany = Place(NEW_YORK, country, region), at("2026-01-06 09:00")
    until = check_timing(situation(place=place), now=epiphany).until
    assert (until or epiphany) == epiphany.replace(day=day)
    heedless = situation(place=place, policy=Policy(observe_holidays=False))
    assert check_timing(heedless, now=epiphany).until is None


@pytest.mark.parametrize(
    ("country", "start", "count", "end"),
    [
        ("US", date(2026, 3, 14), 0, date(2026, 3, 14)),
        ("US", date(2026, 3, 13), 2, date(2026, 3, 17)),
        ("US", date(2026, 12, 31), 1, date(2027, 1, 4)),
        ("US", date(2026, 3, 16), -1, date(2026, 3, 13)),
        ("GB", date(2026, 4, 2), 1, date(2026, 4, 7)),
        ("SA", date(2026, 1, 8), 1, date(2026, 1, 11)),
        ("ZZ", date(2026, 3, 13), 1, date(2026, 3, 16)),
    ],
)
def test_business_days_skip_weekends_and_holidays(
    country: str, start: date, count: int, end: date
) -> None:
    assert add_business_days(start, count, place=Place(NEW_YORK, country)) == end


def test_a_time_without_a_zone_is_refused() -> None:
    with pytest.raises(ValueError, match="no time zone"):
        check_timing(situation(), now=WEDNESDAY.replace(tzinfo=None))
