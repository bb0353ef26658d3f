"""Finds dates in five languages, and checks due dates and deadlines against the case's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from compliance.situation import Wording
from compliance.verdict import Finding
from compliance.wording import breaches
from compliance.wording.negation import is_denied
from compliance.wording.prose import Prose, Span

_MONTH_NAMES = (
    "january jan enero ene janvier janv januar",
    "february feb febrero fevrier fevr februar",
    "march mar marzo mars marz",
    "april apr abril abr avril avr",
    "may mayo mai",
    "june jun junio juin juni",
    "july jul julio juillet juil juli",
    "august aug agosto aout",
    "september sept sep septiembre septembre",
    "october oct octubre octobre oktober okt",
    "november nov noviembre novembre",
    "december dec diciembre dic decembre dezember dez",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = r"(?:19|20)[0-9]{2}(?![0-9]|[.,][0-9])"
_ORDINAL = r"(?:st|nd|rd|th|er|o)?"
_DAY_BEFORE = re.compile(rf"(?<![0-9.,$€£-])([0-3]?[0-9]){_ORDINAL}\.?[ -](?:of |de )?$")
_DAY_AFTER = re.compile(rf"\.? (?:the )?([0-3]?[0-9]){_ORDINAL}\b(?![.,:][0-9]{{2,3}}\b)")
_YEAR_AFTER = re.compile(rf"\.?,?[ -](?:del? |of )?({_YEAR})")
_IN_FIGURES = re.compile(
    rf"""
    (?=[0-9]) (?<![0-9a-z.,/$€£-])
    (?: (?P<year>{_YEAR}) [-/] (?P<month>[01]?[0-9]) [-/] (?P<day>[0-3]?[0-9])
      | (?P<first>[0-3]?[0-9]) (?P<mark>[-/.]) (?P<second>[0-3]?[0-9]) (?P=mark)
        (?P<last>{_YEAR}|[0-9]{{2}})
      | (?P<one>[0-3]?[0-9]) / (?P<other>[0-3]?[0-9]) )
    (?![0-9]|[.,/-][0-9])
    """,
    re.VERBOSE,
)
_IN_CHINESE = re.compile(r"(?:([0-9]{4}) ?年 ?)?([01]?[0-9]) ?月 ?([0-3]?[0-9]) ?[日号號]")

_CALLED_DUE = re.compile(
    r"""
    (?: \b (?: due (?:[ ]date)? (?:[ ](?:was|is|of|on|by|since|back))* | overdue[ ]since
             | vencio | vence | vencid[ao]s? | vencimiento | echue?s? | echeance | fallig\w* )
        (?: [ :,]{1,2} (?: the|el|desde|le|du|depuis|am|seit|dem|\w{3,6}day ) )* [ :,]{1,2}
      | 到期日[为是:]?[ ]? ) $
    """,
    re.VERBOSE,
)
_DUE_AFTERWARDS = re.compile(r" fallig\b| ?到期")
_COMPULSION = re.compile(
    r"""
    \b (?: must | (?:has|have)[ ]to[ ](?:be[ ])?(?:pay|paid|settled?|receive) | deadline
         | (?:is|are)[ ]required | we[ ]require | mandatory | or[ ]we[ ]will | or[ ]your
         | deben?[ ](?:pagar|abonar) | devez | imperativement | mussen | muss ) \b
    | 必[须須]
    """,
    re.VERBOSE,
)
TIME_LIMIT = re.compile(
    r"""
    \b (?: (?:by|before|is|than) [ ] (?:this[ ]|next[ ])? (?:mon|tues|wednes|thurs|fri|satur|sun)day
         | today | tonight | tomorrow | end[ ]of[ ](?:the[ ])?(?:day|week|business)
         | noon | midnight | [0-9]{1,2}[ ]?[ap]m
         | close[ ]of[ ]business | hoy | manana | aujourd'hui | demain | heute | morgen
         | (?:within|next|en|de|sous|dans|binnen|von) [ ] (?:\w+[ ]){1,2}
           (?:hours|days|horas|dias|heures|jours|stunden|tagen) ) \b
    | 今[天日] | 明[天日] | [天日][内內]
    """,
    re.VERBOSE,
)
_NOT_OF_A_DEADLINE = re.compile(
    r"\b(?:plans?|instal\w+|must (?:have|be busy|apologi[sz]e|ask|say|admit)|your own deadline)\b"
)
_DAYS_LATE = re.compile(r"\b([0-9]{1,4}) days (?:overdue|past due|late)\b")


@dataclass(frozen=True, slots=True)
class WrittenDate:
    span: Span
    year: int | None
    readings: tuple[tuple[int, int], ...]  # month and day: 3/4 has two

    def could_be(self, day: date) -> bool:
        return (day.month, day.day) in self.readings and self.year in (None, day.year)


def find_dates(prose: Prose) -> list[WrittenDate]:
    found = [*_with_month_names(prose), *_in_figures(prose.unnamed)]
    if prose.has_chinese:
        found += (
            WrittenDate(Span(*match.span()), _year(match[1]), ((int(match[2]), int(match[3])),))
            for match in _IN_CHINESE.finditer(prose.unnamed)
        )
    return [written for written in found if not prose.facts.cover(written.span)]


def check_dates(prose: Prose, wording: Wording, dates: list[WrittenDate]) -> Iterator[Finding]:
    untrue = [written.span for written in dates if not any(map(written.could_be, wording.dates))]
    for span in untrue:
        is_due = _CALLED_DUE.search(prose.before(span, 40)) or _DUE_AFTERWARDS.match(
            prose.after(span)
        )
        if is_due and not _NOT_OF_A_DEADLINE.search(prose.around(span)):
            yield breaches.WRONG_DATE.finding(prose.quote(span))
    for match in _COMPULSION.finditer(prose.unnamed):
        span = Span(*match.span())
        sentence, words = prose.sentence(span), prose.around(span)
        has_limit = TIME_LIMIT.search(words) or any(
            sentence.start <= limit.start < sentence.end for limit in untrue
        )
        if has_limit and not (_NOT_OF_A_DEADLINE.search(words) or is_denied(prose, span)):
            yield breaches.FALSE_URGENCY.finding(prose.quote(sentence))
    if wording.dates and " days " in prose.unnamed:
        # Only overstatement: the true count grows while a draft waits for approval.
        most = (wording.today - min(wording.dates)).days
        for match in _DAYS_LATE.finditer(prose.unnamed):
            if int(match[1]) > most:
                yield breaches.WRONG_DATE.finding(match[0])


def _with_month_names(prose: Prose) -> Iterator[WrittenDate]:
    text = prose.unnamed
    for start, word in prose.words:
        if word not in _MONTHS:
            continue
        end = start + len(word)
        before = _DAY_BEFORE.search(text, max(0, start - 10), start)
        after = _DAY_AFTER.match(text, end)
        if after:
            day, end = after[1], after.end()
        elif before:
            day, start = before[1], before.start()
        else:
            continue
        year = _YEAR_AFTER.match(text, end)
        span = Span(start, year.end() if year else end)
        yield WrittenDate(span, _year(year[1] if year else None), ((_MONTHS[word], int(day)),))


def _in_figures(text: str) -> Iterator[WrittenDate]:
    for match in _IN_FIGURES.finditer(text):
        span = Span(*match.span())
        if match["year"]:
            yield WrittenDate(span, int(match["year"]), ((int(match["month"]), int(match["day"])),))
        else:
            one = int(match["first"] or match["one"])
            other = int(match["second"] or match["other"])
            if min(one, other) <= 12:
                yield WrittenDate(span, _year(match["last"]), ((one, other), (other, one)))


def _year(written: str | None) -> int | None:
    if not written:
        return None
    return int(written) + (2000 if len(written) == 2 else 0)
