from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intake.readers.values import Receivables
from tests.intake.readers.files import books

quickly = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def with_amounts(*amounts: str, **options: Any) -> Receivables:
    rows = [f"Elm\t{n}\t2026-02-14\t{amount}\n" for n, amount in enumerate(amounts)]
    return books("".join(["Customer\tInvoice\tDue\tBalance\n", *rows]), **options)


def with_dates(*dates: str, **options: Any) -> Receivables:
    rows = [f"Elm\t{n}\t{due}\t1\n" for n, due in enumerate(dates)]
    return books("".join(["Customer\tInvoice\tDue\tBalance\n", *rows]), **options)


@quickly
@given(
    cents=st.lists(st.integers(-(10**12), 10**12).filter(bool), min_size=1, max_size=5),
    marks=st.sampled_from([("", "."), (",", "."), (".", ","), ("\u202f", ","), ("'", ".")]),
    negative=st.sampled_from(["-{}", "({})", "{}-", "{} CR", "−{}"]),
    currency=st.sampled_from(["{}", "${}", "{} €", "GBP {}", "{}CHF"]),
)
def test_any_style_of_amount_reads_back(
    cents: list[int], marks: tuple[str, str], negative: str, currency: str
) -> None:
    def written(minor: int) -> str:
        digits = f"{Decimal(abs(minor)) / 100:,.2f}"
        text = currency.format(digits.translate({ord(","): marks[0], ord("."): marks[1]}))
        return negative.format(text) if minor < 0 else text

    assert [item.outstanding.minor for item in with_amounts(*map(written, cents)).items] == cents


@pytest.mark.parametrize(
    ("written", "home", "amount"),
    [
        ("10.0050", "USD", "10.01 USD"),
        ("-10.0050", "USD", "-10.01 USD"),
        ("$5", "CAD", "5.00 CAD"),
        ("$5", "EUR", "5.00 USD"),
        ("5", "EUR", "5.00 EUR"),
        ("-$5", "USD", "-5.00 USD"),
        ("$ (5.00)", "USD", "-5.00 USD"),
        ("5.00 DR", "USD", "5.00 USD"),
        ("¥1,000", "USD", "1000 JPY"),
        ("1.000 €", "USD", "1000.00 EUR"),
        ("1,234", "USD", "1234.00 USD"),
        ("₹1,23,456.50", "USD", "123456.50 INR"),
        ("Fr. 12.–", "USD", "12.00 CHF"),
        ("1.25E+03", "USD", "1250.00 USD"),
        (".50", "USD", "0.50 USD"),
    ],
)
def test_amounts(written: str, home: str, amount: str) -> None:
    (item,) = with_amounts(written, currency=home).items
    assert f"{item.outstanding.plain} {item.outstanding.currency}" == amount


def test_the_decimal_mark_is_the_whole_files() -> None:
    assert [i.outstanding.plain for i in with_amounts("1.234", "5,50").items] == ["1234.00", "5.50"]
    assert [i.outstanding.plain for i in with_amounts("1.234", "5.50").items] == ["1.23", "5.50"]
    assert [p.row for p in with_amounts("1.50", "2.50", "3,50").problems] == [4]
    assert "1.234" in with_amounts("1.234").notes[0]


DATE_STYLES = [
    *["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT23:30:00-03:00", "%d/%m/%Y", "%m/%d/%Y"],
    *["%d.%m.%y", "%m-%d-%y", "%m/%d/%Y 1:05 PM", "%d %b %Y", "%d-%b-%y", "%A, %B %d, %Y"],
]


@quickly
@given(
    days=st.lists(st.dates(date(2000, 1, 1), date(2060, 1, 1)), max_size=5),
    style=st.sampled_from(DATE_STYLES),
)
def test_any_style_of_date_reads_back(days: list[date], style: str) -> None:
    days = [*days, date(2017, 1, 24)]
    found = with_dates(*(day.strftime(style) for day in days))
    assert [item.due for item in found.items] == days
    assert found.notes == []


@pytest.mark.parametrize(
    "written",
    ["46082", "1st March 2026", "1. März 2026", "1er mars 2026", "1 de marzo de 2026", "MAR 1 26"],
)
def test_other_spellings_of_a_date(written: str) -> None:
    assert with_dates(written).items[0].due == date(2026, 3, 1)


@pytest.mark.parametrize(
    ("written", "options", "month"),
    [
        ("09/01/2017", {}, 9),
        ("09/01/2017", {"country": "GB"}, 1),
        ("09/01/2017", {"country": "GB", "date_order": "mdy"}, 9),
        ("09.01.2017", {}, 1),
    ],
)
def test_ambiguous_dates_are_settled_with_a_note(
    written: str, options: dict[str, str], month: int
) -> None:
    found = with_dates(written, **options)
    assert found.items[0].due == date(2017, month, 10 - month)
    assert "ambiguous" in found.notes[0]


def test_the_file_settles_the_order_before_the_country_does() -> None:
    headers = "Customer,Invoice,Date,Due,Balance\n"
    by_terms = books(f"{headers}Elm,1,05/01/2026,04/02/2026,1\n").items[0]
    assert by_terms.due == date(2026, 1, 5) + timedelta(days=30)
    by_title = books(f"As at 31/03/2026\n{headers}Elm,1,,04/02/2026,1\n").items[0]
    assert by_title.due == date(2026, 2, 4)


def test_a_date_in_the_other_order_is_a_problem() -> None:
    (problem,) = with_dates("24/01/2017", "25/01/2017", "01/26/2017").problems
    assert "day/month/year" in problem.cause


@pytest.mark.parametrize(
    ("terms", "due"),
    [
        ("Net 15", "01-30"),
        ("2% 10 Net 30", "02-14"),
        ("On receipt", "01-15"),
        ("Net 10 EOM", "02-10"),
    ],
)
def test_terms_give_a_missing_due_date(terms: str, due: str) -> None:
    found = books(f"Customer,Invoice,Date,Terms,Due,Balance\nElm,1,2026-01-15,{terms},,1\n")
    assert str(found.items[0].due) == f"2026-{due}"
