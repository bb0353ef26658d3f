from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.replies.number_words import in_digits
from agents.replies.terms import Terms, read_terms
from training.replies.scoring import CONTEXT

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
days = st.dates(date(2020, 1, 1), date(2040, 12, 31))


def in_2026(month_and_day: str | None) -> date | None:
    return date.fromisoformat(f"2026-{month_and_day}") if month_and_day else None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'll pay Friday", "03-13"),
        ("I'll pay on Wednesday", "03-18"),
        ("next Friday", "03-20"),
        ("Tuesday next week", "03-17"),
        ("Friday the 20th", "03-20"),
        ("Friday, March 27", "03-27"),
        ("by the 5th", "04-05"),
        ("the 15th of next month", "04-15"),
        ("end of the month", "03-31"),
        ("by the end of April", "04-30"),
        ("in two weeks", "03-25"),
        ("within 5 business days", "03-18"),
        ("on 3/17", "03-17"),
        ("2026-03-19", "03-19"),
        ("i can pay on the twenty first", "03-21"),
        ("march twenty second", "03-22"),
        ("Thursday. Actually, make that Monday.", "03-16"),
        ("I can't pay Friday but Monday works", "03-16"),
        ("I said Friday, but it will go out on the 17th", "03-17"),
        ("It was due Feb 9. I'm away until the 16th and will pay on the 18th.", "03-18"),
        ("I may pay 2 invoices tomorrow", "03-12"),
        ("el viernes por la mañana", "03-13"),
        ("el veinte de marzo", "03-20"),
        ("dans quinze jours", "03-26"),
        ("le 1er avril", "04-01"),
        ("bis zum 20.03.", "03-20"),
        ("Guten Morgen, wir zahlen übermorgen", "03-13"),
        ("下周五付款", "03-20"),
        ("三月二十五号", "03-25"),
        ("Friday week", "03-20"),
        ("a week on Friday", "03-20"),
        ("two weeks from Friday", "03-27"),
        ("a week today", "03-18"),
        ("a week from tomorrow", "03-19"),
        ("the last Friday of the month", "03-27"),
        ("the first Monday in April", "04-06"),
        ("the first Monday of the month", "04-06"),
        ("the last business day of May", "05-29"),
        ("before the week is out", "03-13"),
        ("by month's end", "03-31"),
        ("by the end of the quarter", "03-31"),
        ("within 48 hours", "03-13"),
        ("on Thursday 26.", "03-26"),
        ("scheduled for 20-Mar-26", "03-20"),
        ("by 3-17", "03-17"),
        ("on Sat", "03-14"),
        ("I will pay by end of day Friday", "03-13"),
        ("I will pay by COB", "03-11"),
        ("paying through the link now", "03-11"),
        ("Our client pays us on Friday, so I'll pay you on Tuesday", "03-17"),
        ("We get paid on Friday and will pay you then", "03-13"),
        ("It wasn't approved until today so it will go in Friday's run", "03-13"),
        ("We had planned on the 16th, however it's now the 19th", "03-19"),
        ("We will pay on the 20th. Update: that has moved to the 27th", "03-27"),
        ("I'm out tomorrow, so Monday it is", "03-16"),
        ("Dana returns Monday and will pay that morning", "03-16"),
        ("The check will be delivered Friday", "03-13"),
        ("You'll be paid first of the month", "04-01"),
        ("The ACH was set up today with an effective date of March 16", "03-16"),
        ("Will pay Tuesday, sorry for the wait. Have a good Friday.", "03-17"),
        ("Tuesday. Ignore that, our run is on Thursday the 19th", "03-19"),
        ("after the 20th", None),
        ("between the 16th and the 20th", None),
        ("March 16-20", None),
        ("it sat in my inbox", None),
        ("next week", None),
        ("Monday or Tuesday", None),
        ("on the 16th or 17th", None),
        ("in 2-3 days", None),
        ("February 30", None),
        ("I'll call you on Friday", None),
        ("give me a second", None),
    ],
)
def test_the_date_of_a_promise(text: str, expected: str | None) -> None:
    assert read_terms(text, CONTEXT).date == in_2026(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("paid on Friday", "03-06"),
        ("sent it on the 20th", "02-20"),
        ("paid three days ago", "03-08"),
        ("pagamos ayer", "03-10"),
        ("上周五付了", "03-06"),
        ("our check dated March 3 covers this", "03-03"),
        ("We paid $8,400 on January 12 and the remaining $8,400 on Monday", "03-09"),
        ("I checked today and it cleared on March 2", "03-02"),
        ("paid two weeks ago today", "02-25"),
        ("The invoice due 2/9 was paid 3/6", "03-06"),
        ("sent it a few minutes ago", "03-11"),
        ("paid last week", None),
        ("mailed Monday, should arrive by March 16", "03-09"),
    ],
)
def test_the_date_of_a_payment_made(text: str, expected: str | None) -> None:
    assert read_terms(text, CONTEXT, is_past=True).date == in_2026(expected)


def test_the_country_settles_which_number_is_the_month() -> None:
    british = CONTEXT.model_copy(update={"country": "GB"})
    assert read_terms("on 4/5", CONTEXT).date == date(2026, 4, 5)
    assert read_terms("on 4/5", british).date == date(2026, 5, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'll pay in full", "8400"),
        ("half of the $8,400", "4200"),
        ("half the balance", "4200"),
        ("$8,400 was approved for Friday", "8400"),
        ("I'll pay the other half", "8400"),
        ("I'll pay the remaining 50%", "8400"),
        ("I'll pay half now and the other half later", "4200"),
        ("$3,000 towards the balance", "3000"),
        ("I can send 2.5k", "2500"),
        ("eighty four hundred dollars", "8400"),
        ("two thousand five hundred and fifty", "2550"),
        ("$2,000, sorry, I mean $2,500", "2500"),
        ("I can't pay the full amount but can send $1,000", "1000"),
        ("We paid $8,400 already and will send $500 more", "500"),
        ("wir zahlen 1.234,56 EUR", "1234.56"),
        ("zweitausendachthundert Dollar", "2800"),
        ("dos mil quinientos dólares", "2500"),
        ("deux mille huit cents euros", "2800"),
        ("先付八千四", "8400"),
        ("will pay on 20-Mar-26", None),
        ("will pay on Thursday 26", None),
        ("will pay", None),
        ("will pay INV-1042 with check 5521 on March 20, 2026", None),
        ("will pay 1042 at 10:30, call 555-0142", None),
    ],
)
def test_the_sum_of_a_promise(text: str, expected: str | None) -> None:
    assert read_terms(text, CONTEXT).amount == (expected and Decimal(expected))


def test_a_plan_gives_its_first_instalment() -> None:
    text = "Could we clear the $8,400 at $2,800 a month, on March 20, April 20 and May 20?"
    expected = Terms(date(2026, 3, 20), Decimal(2800), 3, 30)
    assert read_terms(text, CONTEXT, is_plan=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I could put down 2k today and clear what's left in May", "03-11"),
        ("Two payments, the last by April 30 and the first on March 27", "03-27"),
        ("Can we pay the rest in three payments from Friday?", "03-13"),
        ("Half soon, and the rest on April 10", None),
    ],
)
def test_a_plan_is_dated_by_its_first_part(text: str, expected: str | None) -> None:
    assert read_terms(text, CONTEXT, is_plan=True).date == in_2026(expected)


def test_numbers_side_by_side_stay_apart() -> None:
    assert in_digits("five ten, quatre-vingt-dix") == "5 10, 90"


@quick
@given(today=days, ahead=st.integers(0, 200))
def test_a_written_date_is_read_back(today: date, ahead: int) -> None:
    day, context = today + timedelta(ahead), CONTEXT.model_copy(update={"today": today})
    for written in (f"{day:%B} {day.day}", f"{day.day} {day:%b %Y}", f"{day.month}/{day.day}"):
        assert read_terms(f"We will pay on {written}.", context).date == day


@quick
@given(today=days, away=st.integers(1, 7), is_past=st.booleans())
def test_a_weekday_is_the_nearest_on_its_side(today: date, away: int, is_past: bool) -> None:
    day = today + timedelta(-away if is_past else away)
    context = CONTEXT.model_copy(update={"today": today})
    assert read_terms(f"on {day:%A}", context, is_past=is_past).date == day


@quick
@given(amount=st.decimals("0.01", "999999.99", places=2))
def test_a_written_sum_is_read_back(amount: Decimal) -> None:
    german = f"{amount:,}".translate(str.maketrans(",.", ".,"))
    for written in (f"${amount:,}", f"{amount} USD", f"{german} €"):
        assert read_terms(f"We will pay {written} tomorrow.", CONTEXT).amount == amount


@quick
@given(st.lists(st.sampled_from("0 31 99 / . $ the of feb in days or half 月 号 十 th".split())))
def test_no_jumble_gives_a_promise_in_the_past(words: list[str]) -> None:
    for glue in ("", " "):
        day = read_terms(glue.join(words), CONTEXT, is_plan=True).date
        assert day is None or day >= CONTEXT.today
