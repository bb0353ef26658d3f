"""Finds the dates named in English, Spanish, French, German or Chinese, typed or spoken."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from agents.replies.folding import any_of

_MONTHS = (
    "january jan enero janvier januar",
    "february feb febrero fevrier februar",
    "march mar marzo mars marz maerz",
    "april apr abril avril",
    "may mayo mai",
    "june jun junio juin juni",
    "july jul julio juillet juli",
    "august aug agosto aout",
    "september sept sep septiembre septembre",
    "october oct octubre octobre oktober",
    "november nov noviembre novembre",
    "december dec diciembre decembre dezember",
)
_WEEKDAYS = (
    "monday mon lunes lundi montag 周1",
    "tuesday tues tue tuseday martes mardi dienstag 周2",
    "wednesday weds wed wensday wendsday miercoles mercredi mittwoch 周3",
    "thursday thurs thur thu thrusday jueves jeudi donnerstag 周4",
    "friday fri firday viernes vendredi freitag 周5",
    "saturday sat sabado samedi samstag 周6",
    "sunday sun domingo dimanche sonntag 周日 周天 星期天 星期日",
)
_MONTH_NUMBERS = {name: n for n, names in enumerate(_MONTHS, 1) for name in names.split()}
_WEEKDAY_NUMBERS = {name: n for n, names in enumerate(_WEEKDAYS) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})"
# "Sat" and "sun" are ordinary words, and need a lead-in to be days.
_WEEKDAY = (
    r"(?:(?!sat\b|sun\b)|(?<=\bon )|(?<=\bby )|(?<=this )|(?<=next )|(?<=last ))"
    rf"(?P<weekday>{'|'.join(_WEEKDAY_NUMBERS)})"
)
_DAY = r"(?<![\d$.,#/-])(?P<day>\d{1,2})(?:st|nd|rd|th|er)?(?!\d|[.,]\d)"
_YEAR = r"(?:,? (?:de )?(?P<year>20\d\d)(?!\d| ?(?:dollars|usd)))?"
_OF_A_MONTH = rf"(?:of|in) (?:{_MONTH}|(?:the|this|next|last|each|every) month)"
_FRIDAY = 4
_MONTH_FIRST_COUNTRIES = frozenset({"US", "CA", "PH", "CN", "TW", "JP", "KR"})

_NEXT = r"next|proxim[oa]|prochaine?|nachste[nr]?|kommende[nr]?|que viene"
_NEXT_WEEK = (
    r"(?:next|the following) week|(?:la )?(?:proxima semana|semana (?:que viene|proxima))"
    r"|(?:la )?semaine prochaine|(?:nachste|kommende)r? woche"
)
_LAST_WEEK = r"last week|(?:la )?semana pasada|(?:la )?semaine derniere|(?:letzte|vorige)r? woche"
_NEXT_MONTH = (
    r"next month|(?:proximo mes|mes que viene|mes proximo)|mois prochain|nachsten monats?|下个?月"
)
_LAST_MONTH = r"last month|mes pasado|mois dernier|letzten monats?|上个?月"
_SAYS_NEXT, _SAYS_NEXT_WEEK = re.compile(_NEXT), re.compile(f"{_NEXT_WEEK}|下")
_SAYS_LAST = re.compile("last|past|pasado|dernier|letzte|vergangene")
_SAYS_LAST_WEEK = re.compile(f"{_LAST_WEEK}|上")
_SAYS_NEXT_MONTH, _SAYS_LAST_MONTH = re.compile(_NEXT_MONTH), re.compile(_LAST_MONTH)
_COUNT = r"(?P<count>\d{1,3}|an?|another|una?|une|eine[rm]?)(?: more)?"
_UNIT = (
    r"(?P<unit>(?:business|working) days?|dias habiles|jours ouvres|werktagen?|days?|dias?|jours?"
    r"|tagen?|weeks?|wks?|semanas?|semaines?|wochen?|fortnight|months?|mes(?:es)?|mois|monat(?:en)?)"
)
_CHINESE_SPAN = r"(?P<count>\d{1,3}) ?(?P<unit>个工作日|天|周|个?星期|个月)"


@dataclass(frozen=True, slots=True)
class Calendar:
    """What a phrase is read against."""

    today: date
    is_past: bool = False
    country: str = "US"


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    value: date | None  # None for a vague or impossible one
    is_exact: bool  # a day of the month, which outranks a weekday beside it


def find_dates(text: str, calendar: Calendar) -> list[DateMention]:
    """In order. `text` is folded, with its numbers in digits."""
    found: list[DateMention] = []
    for pattern, resolve in _FORMS:
        for match in pattern.finditer(text):
            start, end = match.span()
            try:
                value = resolve(match, calendar)
            except (ValueError, OverflowError):
                value = None
            is_exact = resolve in (_named, _numeric, _day, _nth_weekday)
            found.append(DateMention(start, end, value, is_exact))
        # Earlier forms are the more specific, and keep their words from later ones.
        text = pattern.sub(lambda match: "\0" * len(match[0]), text)
    return sorted(found, key=lambda mention: mention.start)


def _nearest(days: Iterable[date], calendar: Calendar) -> date:
    today = calendar.today
    if calendar.is_past:
        return max(day for day in days if day <= today)
    return min(day for day in days if day >= today)


def _month_start(day: date, months_on: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)


def _length(month: date) -> int:
    return monthrange(month.year, month.month)[1]


def _in_likeliest_year(month: int, day: int, year: str | None, calendar: Calendar) -> date:
    if year:
        return date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    # A date a little on the wrong side of today is a slip or a grievance, not one a year away.
    centre = calendar.today + timedelta(days=-120 if calendar.is_past else 120)
    years = range(centre.year - 1, centre.year + 2)
    return date(min(years, key=lambda y: abs(date(y, month, min(day, 28)) - centre)), month, day)


def _named(match: re.Match[str], calendar: Calendar) -> date:
    month = _MONTH_NUMBERS.get(match["month"]) or int(match["month"])
    return _in_likeliest_year(month, int(match["day"]), match["year"], calendar)


def _numeric(match: re.Match[str], calendar: Calendar) -> date:
    month, day = int(match["first"]), int(match["second"])
    is_month_first = calendar.country in _MONTH_FIRST_COUNTRIES and "." not in match[0]
    if month > 12 or (day <= 12 and not is_month_first):
        month, day = day, month
    return _in_likeliest_year(month, day, match["year"], calendar)


def _months_on(phrase: str) -> int:
    return bool(_SAYS_NEXT_MONTH.search(phrase)) - bool(_SAYS_LAST_MONTH.search(phrase))


def _day(match: re.Match[str], calendar: Calendar) -> date:
    day = int(match["day"])
    if shift := _months_on(match[0]):
        return _month_start(calendar.today, shift).replace(day=day)
    months = (_month_start(calendar.today, shift) for shift in range(-2, 3))
    return _nearest((m.replace(day=day) for m in months if day <= _length(m)), calendar)


def _month_end(match: re.Match[str], calendar: Calendar) -> date:
    if name := match.groupdict().get("month"):
        month = _in_likeliest_year(_MONTH_NUMBERS.get(name) or int(name), 28, None, calendar)
    else:
        month = _month_start(calendar.today, _months_on(match[0]) or -calendar.is_past)
    return month.replace(day=_length(month))


def _quarter_end(match: re.Match[str], calendar: Calendar) -> date | None:
    month = _month_start(calendar.today, -calendar.today.month % 3)
    return None if calendar.is_past else month.replace(day=_length(month))


def _nth_weekday(match: re.Match[str], calendar: Calendar) -> date:
    """Such as the first Monday in April, or the last working day of the month."""
    wanted = [_WEEKDAY_NUMBERS[match["weekday"]]] if match["weekday"] else range(_FRIDAY + 1)

    def within(month: date) -> date:
        days = (month.replace(day=day) for day in range(1, _length(month) + 1))
        return [day for day in days if day.weekday() in wanted][int(match["nth"] or 0) - 1]

    if match["month"]:
        return within(_in_likeliest_year(_MONTH_NUMBERS[match["month"]], 15, None, calendar))
    if shift := _months_on(match[0]):
        return within(_month_start(calendar.today, shift))
    return _nearest((within(_month_start(calendar.today, n)) for n in (-1, 0, 1)), calendar)


def _weeks_from(match: re.Match[str], calendar: Calendar) -> date:
    if match["weekday"]:
        ahead = (_WEEKDAY_NUMBERS[match["weekday"]] - calendar.today.weekday()) % 7 or 7
    else:
        ahead = int("tomorrow" in match[0])
    count = match.groupdict().get("count") or ""
    return calendar.today + timedelta(days=ahead, weeks=int(count) if count.isdecimal() else 1)


def _hours(match: re.Match[str], calendar: Calendar) -> date:
    return calendar.today + timedelta(days=int(match["count"]) // 24)


def _weekday(match: re.Match[str], calendar: Calendar) -> date:
    today, phrase = calendar.today, match[0]
    ahead = _WEEKDAY_NUMBERS[match["weekday"]] - today.weekday()
    if "after next" in phrase:
        return today + timedelta(days=(ahead % 7 or 7) + 7)
    if _SAYS_LAST_WEEK.search(phrase):
        return today + timedelta(days=ahead - 7)
    if _SAYS_NEXT_WEEK.search(phrase) or "next" in phrase:
        return today + timedelta(days=ahead + 7)
    if calendar.is_past or _SAYS_LAST.search(phrase):
        return today - timedelta(days=-ahead % 7 or 7)
    return today + timedelta(days=ahead % 7 or 7)


def _week_end(match: re.Match[str], calendar: Calendar) -> date | None:
    ahead = _FRIDAY - calendar.today.weekday() + (7 if _SAYS_NEXT.search(match[0]) else 0)
    return None if calendar.is_past or ahead < 0 else calendar.today + timedelta(days=ahead)


def _span(match: re.Match[str], calendar: Calendar, direction: int = 1) -> date:
    count, unit = int(match["count"]) if match["count"].isdecimal() else 1, match["unit"]
    day = calendar.today
    if re.search("business|working|habiles|ouvres|werk|工作", unit):
        for _ in range(count):
            day += timedelta(days=direction)
            while day.weekday() > _FRIDAY:
                day += timedelta(days=direction)
        return day
    if unit.startswith(("mo", "mes", "个月")):
        month = _month_start(day, count * direction)
        return month.replace(day=min(day.day, _length(month)))
    days = 14 if unit == "fortnight" else 7 if re.match("w|sem|周|个?星", unit) else 1
    return day + timedelta(days=days * count * direction)


def _ago(match: re.Match[str], calendar: Calendar) -> date:
    return _span(match, calendar, -1)


_Resolver = Callable[[re.Match[str], Calendar], date | None]


def _days_on(days: int) -> _Resolver:
    return lambda _, calendar: calendar.today + timedelta(days=days)


def _vague(match: re.Match[str], calendar: Calendar) -> None:
    return None


def _form(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")


_NOT_A_DAY = (
    r"(?! (?:payments?|install?ments?|half|part|1|time|thing|week|invoice|reminder|email|notice"
    r"|quarter|of (?:it|the (?:balance|total)|\d)|chunk|check|order|floor|delivery|attempt)\b)"
    r"(?! (?:due |being )?(?:on|by) (?:\0|the \d|[a-z]{3,6}day))"  # "the first on March 27"
)
_FORMS: tuple[tuple[re.Pattern[str], _Resolver], ...] = (
    (
        _form(
            r"(?:(?:the|el|le|am) )?(?<![\d,.$])\d{1,2}(?:st|nd|rd|th)? (?:or|o|ou|oder) "
            r"(?:(?:the|el|le|am) )?\d{1,2}(?:st|nd|rd|th)?(?![\d,])"
            rf"|(?:in |within )?\d{{1,2}}(?: to | ?- ?)\d{{1,2}} {_UNIT}"
            r"|(?:the )?week (?:of|commencing|beginning) "
            r"(?:the |[a-z]{3,9} )?\d{1,2}(?:st|nd|rd|th)?"
            r"|(?:in )?(?:a|1) (?:day|week|month) or (?:2|so)"
            r"|between (?:the |[a-z]{3,9} )?\d\d?(?:st|nd|rd|th)? and (?:the |[a-z]{3,9} )?"
            r"\d\d?(?:st|nd|rd|th)?(?![\d,])"
            rf"|{_MONTH} \d\d?-\d\d?(?![\d,])"
            r"|(?<!or )after the \d\d?(?:st|nd|rd|th)"
        ),
        _vague,
    ),
    (_form(r"(?<!\d)(?P<year>20\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)"), _named),
    (re.compile(r"(?:(?P<year>20\d\d)年)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]"), _named),
    (_form(rf"{_DAY}[-/]{_MONTH}[-/](?P<year>20\d\d|\d\d)(?!\d)"), _named),
    (
        _form(
            r"(?:the )?(?:(?P<nth>[1-4])(?:st|nd|rd|th)|last|final) "
            rf"(?:{_WEEKDAY}|(?:business|working) day) {_OF_A_MONTH}"
        ),
        _nth_weekday,
    ),
    (_form(rf"(?:the )?{_DAY}\.?[ -]?(?:of |de )?{_MONTH}(?! (?:be|have|not)\b){_YEAR}"), _named),
    (
        _form(
            rf"{_MONTH}\.? ?(?:the )?(?<![\d$])(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d|[.,]\d){_YEAR}"
        ),
        _named,
    ),
    (
        _form(
            r"(?<![\d$/.-])(?!1/[23] (?:of|now|on|today|by)|24/7|50/50)"
            r"(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<year>20\d\d|\d\d))?(?![\d/])"
        ),
        _numeric,
    ),
    (
        _form(r"(?<![\d$.-])(?P<first>\d\d?)[.-](?P<second>\d\d?)[.-](?P<year>20\d\d|\d\d)(?!\d)"),
        _numeric,
    ),
    (
        _form(r"(?:am|zum|bis|den|ab) (?P<first>\d\d?)\.(?P<second>\d\d?)(?P<year>)(?!\d)\.?"),
        _numeric,
    ),
    (
        _form(r"(?:on|by) (?P<first>\d\d?)-(?P<second>\d\d)(?P<year>)(?![\d-]|[.,]\d| ?%)"),
        _numeric,
    ),
    (any_of("end of (?:the |this )?quarter; quarter.end"), _quarter_end),
    (_form(rf"(?:end of|last day of|fin(?:ales)? de|fin|ende) {_MONTH}"), _month_end),
    (re.compile(r"(?P<month>\d\d?)月[底末]"), _month_end),
    (
        any_of(
            rf"""
            (?:end|last day) of (?:the |this )?(?:month|{_NEXT_MONTH}|{_LAST_MONTH})
            month(?:'s)?.?end; eom; (?:before )?the month is (?:out|over)
            fin(?:al|ales)? del? (?:este )?(?:{_NEXT_MONTH}|mes); fin d[ue] mois(?: prochain)?
            monatsende; ende (?:des |dieses )?(?:{_NEXT_MONTH}|monats?)
            """,
            "(?:[下上]个?)?月[底末]",
        ),
        _month_end,
    ),
    (
        _form(
            rf"(?:the )?{_DAY}(?<=[a-z]){_NOT_A_DAY}(?<=st|nd|rd|th)"
            rf"(?: of (?:{_NEXT_MONTH}|{_LAST_MONTH}))?"
            r"(?<!a 3th)(?<!a 2th)(?<!a 3rd)"
            # "First" and "second" need a lead-in to be dates.
            r"(?:(?<=month)|(?<!\b[12]th)|(?<=the [12]th)|(?<=on [12]th)|(?= of the month))"
        ),
        _day,
    ),
    (
        _form(
            rf"(?:(?:on|by|until) the|el(?: dia)?|del dia|le|am|zum|ab dem) {_DAY}"
            rf"(?! ?(?:%|\d{{3}}|dol|usd|eur|invoices))(?: (?:del|du) (?:{_NEXT_MONTH}))?"
        ),
        _day,
    ),
    (re.compile(r"(?:[下上]个?月)?(?<!\d)(?P<day>\d\d?) ?[号日]"), _day),
    (_form(rf"{_WEEKDAY} (?:the )?{_DAY}(?=[.,;!?)\n]|$| (?:and|at|by|via|for)\b)"), _day),
    (
        _form(
            rf"{_COUNT} weeks? "
            rf"(?:(?:from|on) (?:this )?{_WEEKDAY}|(?:from )?(?:today|tomorrow))"
        ),
        _weeks_from,
    ),
    (_form(rf"(?:{_WEEKDAY}|today|tomorrow) week(?! (?:of|after|commencing))"), _weeks_from),
    (_form(r"(?:in|within) (?:the next )?(?P<count>24|48|72) ?(?:hours|hrs?|h)"), _hours),
    (
        _form(
            rf"(?:(?:{_NEXT_WEEK}|{_LAST_WEEK}),? (?:on |am |el )?"
            rf"|(?:{_NEXT}|last|past|letzten|vergangenen|pasado) |[下上]个?)?"
            rf"(?!mon [a-z]{{3}}(?<!and)(?<!the)(?<!for)){_WEEKDAY}"
            rf"(?: (?:of |de )?(?:{_NEXT_WEEK}|{_LAST_WEEK})| after next| dernier| pasado)?"
        ),
        _weekday,
    ),
    (
        any_of(
            """
            end of (?:the |this |next )?(?:work(?:ing)? |business )?(?:week|wk); eow; week's end
            (?:the|this) week is (?:out|over); ende (?:der|dieser|nachster) woche
            """
        ),
        _week_end,
    ),
    (_form(rf"{_COUNT} {_UNIT} ago"), _ago),
    (_form(rf"(?:hace|il y a|vor) {_COUNT} {_UNIT}"), _ago),
    (re.compile(rf"{_CHINESE_SPAN}[以之]?前"), _ago),
    (_form(rf"{_COUNT} {_UNIT} from (?:now|today)"), _span),
    (
        _form(
            r"(?:in|within|give (?:me|us)|need|en|dentro de|dans|sous|d'ici|innerhalb von|binnen)"
            rf" (?:the next |another |exactly )?{_COUNT} {_UNIT}"
        ),
        _span,
    ),
    (re.compile(rf"(?<![分\d]){_CHINESE_SPAN}[以之]?[后内]"), _span),
    (any_of("day after tomorrow; pasado manana; apres.demain; ubermorgen", "后天"), _days_on(2)),
    (
        any_of("day before yesterday; anteayer; antier; avant.hier; vorgestern", "前天"),
        _days_on(-2),
    ),
    (
        any_of(
            """
            today; tonight; tonite; 2day; this (?:morning|afternoon|evening); hoy; heute(?: morgen)?
            esta (?:manana|tarde|noche); aujourd'hui; ce (?:soir|matin); cet apres.midi
            """,
            "今天; 今日; 今晚",
        ),
        _days_on(0),
    ),
    (
        any_of(
            """
            tomm?orr?ow; tmrw?; tmw; 2moro; (?<=thing )in the morning; (?<!la )manana; demain
            (?<!guten )morgen
            """,
            "明天; 明日",
        ),
        _days_on(1),
    ),
    (
        any_of(
            "yesterday; last night; ayer; anoche; hier(?= ?[.,]|$| soir| matin| par); gestern",
            "昨天",
        ),
        _days_on(-1),
    ),
    (
        any_of(
            f"""
            {_NEXT_WEEK}; {_LAST_WEEK}; {_NEXT_MONTH}; {_LAST_MONTH}; this (?:week|month)
            (?:few|couple(?: of)?) (?:days|weeks)
            (?:mid|early|late|in).(?:{"|".join(_MONTH_NUMBERS)})
            """,
            "[下上]个?(?:周|星期|月)",
        ),
        _vague,
    ),
    (
        any_of(
            """
            (?:minutes?|moments?|hours?) ago
            (?:right|just) now; (?:right|straight) away; immediately; as we speak; ahora mismo
            (?:eod|cob|end of (?:the )?(?:business )?day|close of business)(?!,? (?:on |this )?\0)
            (?:(?<=paying )|(?<=it )|(?<=half )|(?<=pay )|(?<=\\d )|(?<=link )|(?<=online ))now
            (?:(?<=payment )|(?<=transfer )|(?<=in full )|(?<=balance ))now
            """,
            "刚刚; 马上",
        ),
        _days_on(0),
    ),
)
