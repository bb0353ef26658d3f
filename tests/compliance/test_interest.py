from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compliance.interest import (
    DayCount,
    Debt,
    Fee,
    Move,
    Pause,
    Rate,
    RateUnknown,
    Tariff,
    work_out,
)
from compliance.interest_statutes import statutes
from compliance.jurisdictions import registry
from compliance.vocabulary import CustomerKind

DUE = date(2026, 1, 31)


def day(late):
    return DUE + timedelta(days=late)


def flat(percent, **details):
    return Tariff([Rate(date.min, date.max, Decimal(percent))], **details)


def by_statute(key, currency="USD", kind=CustomerKind.BUSINESS, **details):
    return statutes()[key].tariff(kind=kind, currency=currency, **details)


def parts(working):
    return [(part.days, part.balance, part.amount) for part in working.stretches]


def test_ex_us():
    debt = Debt(10_000_00, DUE, [Move(date(2026, 3, 17), -4_000_00)])

    working = work_out(debt, flat(18), as_of=date(2026, 5, 1))

    assert parts(working) == [(45, 10_000_00, 221_92), (45, 6_221_92, 138_08)]
    assert 6_000_00 + working.interest == 6_360_00


def test_ex_uk_keeps_the_rate_of_the_half_year_in_which_it_fell_late():
    debt = Debt(5_000_00, date(2025, 11, 14), [Move(date(2026, 1, 13), -2_000_00)])

    working = work_out(debt, by_statute("england_and_wales", "GBP"), as_of=date(2026, 3, 14))

    assert parts(working) == [(60, 5_000_00, 100_68), (60, 3_100_68, 62_44)]
    assert 3_000_00 + working.interest + working.fees == 3_233_12


def test_ex_eu_splits_at_the_change_of_rate():
    debt = Debt(8_000_00, date(2026, 5, 15), [Move(date(2026, 6, 15), -3_000_00)])
    entered = [Rate(date(2026, 7, 1), date(2026, 12, 31), Decimal("10.40"))]
    tariff = by_statute("european_union", "EUR", entered=entered)

    working = work_out(debt, tariff, as_of=date(2026, 8, 14))

    assert parts(working) == [(31, 8_000_00, 68_96), (15, 5_068_96, 21_14), (45, 5_068_96, 65_00)]
    assert 5_000_00 + working.interest + working.fees == 5_195_10


@pytest.mark.parametrize(
    ("count", "cents"), [*zip(DayCount, (193_97, 196_67, 200_00), strict=True)]
)
def test_the_day_counts(count, cents):
    debt = Debt(10_000_00, date(2026, 1, 1))
    assert work_out(debt, flat(12, day_count=count), as_of=date(2026, 3, 1)).interest == cents


def test_fees_earn_no_fees():
    tariff = Tariff(fees=[Fee(late, percent=Decimal(10)) for late in (1, 31)])
    fees = [work_out(Debt(1_000_00, DUE), tariff, as_of=day(n)).fees for n in (0, 30, 31, 900)]
    assert fees == [0, 100_00, 200_00, 200_00]


def test_charges_neither_vanish_nor_grow_once_the_principal_is_paid():
    debt, tariff = Debt(100_00, DUE, [Move(day(15), -100_00)]), flat(10, fees=[Fee(amount=10_00)])
    working = work_out(debt, tariff, as_of=day(900))
    assert (working.interest, working.fees, working.per_day) == (41, 10_00, 0)


def test_texas_begins_on_the_thirtieth_day():
    debt, tariff = Debt(36_500_00, DUE), by_statute("texas")
    assert [work_out(debt, tariff, as_of=day(n)).interest for n in (29, 30, 31)] == [0, 600, 1200]


@pytest.mark.parametrize(
    ("key", "kind", "percent"),
    [
        ("california", "business", 10),
        ("illinois", "business", 5),
        ("new_york", "business", 9),
        ("new_york", "sole_trader", 9),
        ("new_york", "consumer", 2),
    ],
)
def test_a_year_at_each_fixed_rate(key, kind, percent):
    tariff = by_statute(key, kind=CustomerKind(kind))
    assert work_out(Debt(100_00, DUE), tariff, as_of=day(365)).interest == percent * 100


@pytest.mark.parametrize(
    ("pence", "currency", "pounds"),
    [
        (999_99, "GBP", 40),
        (1_000_00, "GBP", 70),
        (9_999_99, "GBP", 70),
        (10_000_00, "GBP", 100),
        (10_000_00, "USD", 0),
    ],
)
def test_the_fixed_sum_in_england(pence, currency, pounds):
    tariff = by_statute("england_and_wales", currency)
    assert work_out(Debt(pence, DUE), tariff, as_of=day(1)).fees == pounds * 100


@pytest.mark.parametrize("key", statutes())
def test_each_table_is_sourced_and_a_day_past_it_is_never_guessed(key):
    statute = statutes()[key]
    rates, end = statute.rates(), statute.known_until or DUE
    assert key in {*registry(), "european_union"}
    assert all(rate.source and rate.first <= rate.last <= end for rate in rates)
    assert all(one.last < other.first for one, other in pairwise(rates))

    with pytest.raises(RateUnknown) as unknown:
        work_out(Debt(100_00, end), by_statute(key), as_of=end + timedelta(days=40))

    assert unknown.value.day == end + timedelta(days=statute.first_day_late)


def test_paused_days_earn_nothing():
    debt = Debt(
        36_500_00, DUE, pauses=[Pause(day(10), day(20)), Pause(day(25), day(30), 18_250_00)]
    )
    assert work_out(debt, flat(10), as_of=day(30)).interest == 15 * 10_00 + 5 * 5_00


late_days = st.integers(1, 800)
tariffs = st.builds(flat, st.decimals("0.01", 40, places=2), day_count=st.sampled_from(DayCount))


@st.composite
def debts(draw):
    payments = draw(st.lists(st.tuples(late_days, st.integers(1, 10**7)), max_size=5))
    principal = sum(amount for _, amount in payments) + draw(st.integers(0, 10**8))
    return Debt(principal, DUE, [Move(day(late), -amount) for late, amount in payments])


@given(debts(), tariffs, late_days, late_days)
def test_interest_never_falls_and_never_exceeds_that_on_the_whole_debt(debt, tariff, late, more):
    now, later = (work_out(debt, tariff, as_of=day(n)).interest for n in (late, late + more))
    unpaid = work_out(replace(debt, moves=[]), tariff, as_of=day(late + more)).interest
    assert 0 <= now <= later <= unpaid + len(debt.moves)  # each payment rounds once


@given(debts(), tariffs, late_days, late_days)
def test_splitting_a_period_at_the_same_rate_changes_nothing(debt, tariff, late, split):
    [rate] = tariff.rates
    halves = [replace(rate, last=day(split)), replace(rate, first=day(split + 1))]
    one, other = (
        work_out(debt, t, as_of=day(late)) for t in (tariff, replace(tariff, rates=halves))
    )
    assert one.interest == other.interest


@given(st.integers(1, 10**9), tariffs, late_days, st.lists(late_days))
def test_claiming_however_often_adds_nothing(principal, tariff, late, claims):
    debt = Debt(principal, DUE)
    claimed = replace(debt, claimed_on=[day(n) for n in claims])
    assert work_out(claimed, tariff, as_of=day(late)) == work_out(debt, tariff, as_of=day(late))


@given(debts(), tariffs, late_days)
def test_what_was_claimed_earns_nothing(debt, tariff, late):
    working = work_out(replace(debt, claimed_on=[day(late)]), tariff, as_of=day(late + 1))
    for part in working.stretches[-1:]:
        assert part.last <= day(late) or part.balance == debt.principal_on(day(late + 1))
