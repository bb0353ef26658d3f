"""The dates and sums in an utterance, found by the reply reader's own readers."""

import re
from datetime import date, timedelta
from decimal import Decimal

from agents.replies.dates import Calendar, find_dates
from agents.replies.number_words import in_digits
from agents.replies.terms import read_terms
from agents.replies.values import ReplyContext
from agents.voice.phrases import THE_REST
from agents.voice.speech import with_corrections
from agents.voice.values import CallFacts
from compliance.money import Money

Fields = dict[str, str | int]

_REWORDINGS = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"\b(\d+) and a half (?:1000|grand|k)\b", r"\g<1>500"),
        (r"\b(\d+) point (\d) (?:1000|grand|k)\b", r"\g<1>\g<2>00"),
        (r"\b(?:a )?couple(?: of)? (?:1000|grand)\b", "2000"),
        (r"\b(?:at|around|after|before) \d\d?(?: [0-5]\d)?(?= [ap] ?m\b| o'?clock|,|$)", "then"),
        (
            r"\b(?:invoice|check|confirmation|reference|po)(?: number)?(?: is| was)?(?: \d+\b)+",
            "check",
        ),
        (r"\b(?:the )?1th (?=(?:1|payment|install?ment|half)\b)", "starting "),
        (r"\b(?:with |and )?the 1th (?=on|by|today|tomorrow|this|next|[a-z]+day)", "starting "),
        (r"\b(?:1th|start|beginning) of (?:the|next) month\b", "the 1th of next month"),
        (r"\b(?:right now|at the moment)\b(?=.*(?:day|\dth|month|week))", ""),
        (
            r"\b(?:pay(?:s|ing) (?:us|me)|(?:i|we) get paid) "
            r"(?:on )?\S+(?: \d+th)?(?=.*(?:day|\dth))",
            "",
        ),
        (
            r"\b(?:need|give (?:me|us)) (?:like |about )?(?=(?:\d+|a) (?:day|week))",
            "pay in ",
        ),
        (r"\b(?:i am|we are) (?:off|out|away|closed) (?:on )?\w+day\b(?=.*(?:day|\dth))", ""),
        (r"\bhow about\b", "actually"),
        # 2000 after a date is a sum, not a year.
        (r"\b(20[01]\d|20[4-9]\d)\b(?! dollars| bucks)", r"$\1"),
    )
]
_HAS_CURRENCY = re.compile(r"dollar|buck|pound|euro|quid|[$€£]")
_ALREADY_COUNTED = re.compile(r"\b(?:already|we|i) paid (?:you )?(?:half|\$?\d+)")
_COUNT = re.compile(
    r"\b(?:in|into|do|make it|over|about|ok|fine|with|just|be) (\d\d?)\b"
    r"(?! ?(?:th|day|week|business|percent|k\b|o'?clock))|^(\d\d?)(?= is| works| then|$)"
)
_MONTHS = re.compile(r"\b(\d\d?) months\b")
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_WEEKDAY_ONLY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day")


def payment_in(tidy: str, facts: CallFacts, *, is_plan: bool, is_asked: bool) -> Fields:
    """`is_asked` says that a day is what the open question wants, so any day named will do."""
    text = _ALREADY_COUNTED.sub("", _written(tidy))
    terms = read_terms(text, _context(facts), is_plan=is_plan)
    days = _days(text, facts)
    day = terms.date
    if (
        day is None
        and is_asked
        and len(days) == 1
        and not re.search(r"\b(?:not|or|no good)\b", text)
    ):
        day = days[0]
    day = _weekday_after_a_date(tidy, facts) or day
    fields: Fields = {}
    if day and day >= facts.today:
        fields["date"] = day.isoformat()
    if amount := _minor(terms.amount, text, facts):
        fields["amount"] = min(amount, facts.asking)
    if not is_plan:
        return fields
    stated = _COUNT.search(text) or _MONTHS.search(text)
    count = terms.instalments or (int(next(filter(None, stated.groups()))) if stated else None)
    later = [other for other in days if day and other > day]
    if later and day and not re.search("actually|no,|wait|sorry|make", text):
        count = count or len(set(later)) + 1
        fields["days_between"] = (later[0] - day).days
    elif terms.days_between_instalments:
        fields["days_between"] = terms.days_between_instalments
    if not count and amount and THE_REST.search(text):
        count = 2
    if re.search(r"\b(?:a|1) year\b", text):
        count = 12
    return fields | ({"count": count} if count else {})


def dates_the_rest(tidy: str, facts: CallFacts) -> bool:
    """Whether a part comes first and the rest has a time too, which makes it a plan."""
    text = _ALREADY_COUNTED.sub("", _written(tidy))
    rest = list(THE_REST.finditer(text))
    calendar = Calendar(facts.today, country=facts.country)
    if not rest:
        return len(re.findall(r"\b\d{3,}\b(?: \w+){0,3} (?:\d+th|\w+day|now)", text)) > 1 and (
            not re.search("actually|no,|wait|sorry|make|not", text)
        )
    before, after = text[: rest[-1].start()], text[rest[-1].end() :]
    part = _minor(read_terms(before, _context(facts)).amount, before, facts)
    return bool(part and part < facts.asking and find_dates(after, calendar))


def past_payment_in(tidy: str, facts: CallFacts) -> Fields:
    text = _written(tidy)
    terms = read_terms(text, _context(facts), is_past=True)
    fields: Fields = {"paid_date": terms.date.isoformat()} if terms.date else {}
    amount = _minor(terms.amount, text, facts)
    return fields | ({"paid_amount": amount} if amount else {})


def callback_in(tidy: str, facts: CallFacts) -> Fields:
    text = _written(tidy)
    days = [
        day for day in _days(text, facts) if day <= facts.today + timedelta(facts.promise_max_days)
    ]
    if not days and "next week" in text:
        days = [facts.today + timedelta(days=7 - facts.today.weekday())]
    return {"callback_date": days[-1].isoformat()} if days else {}


def names_only_the_weekday_of(tidy: str, day: date) -> bool:
    """ "Yes, Friday" after "Friday, March 27th" is that Friday, and not the next one."""
    named = set(_WEEKDAY_ONLY.findall(tidy))
    is_qualified = re.search(r"\d|\b(?:this|next|following|after|coming|no|not)\b", in_digits(tidy))
    return named == {_WEEKDAYS[day.weekday()]} and not is_qualified


def _weekday_after_a_date(tidy: str, facts: CallFacts) -> date | None:
    """ "They pay us on the 20th, so the Monday after" counts from the 20th."""
    text = in_digits(tidy)
    found = re.search(rf"the (?:following )?({_WEEKDAY_ONLY.pattern})(?: after(?: that)?)?$", text)
    if not found or not re.search("after|following", found[0]):
        return None
    if not (anchors := _days(text[: found.start()], facts)):
        return None
    return anchors[-1] + timedelta((_WEEKDAYS.index(found[1]) - anchors[-1].weekday()) % 7 or 7)


def _written(tidy: str) -> str:
    text = in_digits(with_corrections(tidy))
    for pattern, words in _REWORDINGS:
        text = pattern.sub(words, text)
    return text


def _days(text: str, facts: CallFacts) -> list[date]:
    mentions = find_dates(text, Calendar(facts.today, country=facts.country))
    # In "Friday the 20th", the weekday says nothing more.
    exact = [mention.start for mention in mentions if mention.is_exact]
    return [
        mention.value
        for mention in mentions
        if mention.value
        and mention.value >= facts.today
        and not any(0 <= start - mention.end <= 2 for start in exact)
    ]


def _context(facts: CallFacts) -> ReplyContext:
    return ReplyContext(
        today=facts.today,
        currency=facts.currency,
        outstanding=Money(facts.asking, facts.currency).decimal,
        invoice_numbers=tuple(invoice.number for invoice in facts.invoices),
        country=facts.country,
    )


def _minor(amount: Decimal | None, text: str, facts: CallFacts) -> int | None:
    """A small bare number is more often a time of day, or a piece of a reference."""
    if not amount or (amount < 100 and not _HAS_CURRENCY.search(text) and facts.asking > 100_000):
        return None
    return Money.rounded(min(amount, Decimal(10**11)), facts.currency).minor
