"""When a message may leave: hours, holidays and every cap. These findings defer."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from compliance.calendar import (
    ONE_DAY,
    holiday_on,
    local_time,
    next_calling_hours,
    next_opening,
    next_writing_hours,
    start_of,
)
from compliance.caps import check_caps
from compliance.policy import LEGAL_CLOSING, LEGAL_OPENING
from compliance.situation import Situation
from compliance.verdict import Finding, Verdict
from compliance.vocabulary import MessageKind

_NEVER = timedelta(days=200)


def check_timing(situation: Situation, *, now: datetime) -> Verdict:
    """Each finding's `until` is the first moment at which no timing rule objects."""
    daily_cap = Verdict(tuple(_daily_cap(situation, now))).waiving(situation.waived)
    verdict = _customers_rules(situation, now) + daily_cap
    moment = verdict.until
    # A cap may end on a holiday, and the holiday on a weekend.
    while moment and (later := _customers_rules(situation, moment).until):
        if later - now > _NEVER:
            reason = "No calling hour is a lawful one where that number is."
            return Verdict((Finding("FD-HOURS", reason, legal=True),))
        moment = later
    return Verdict(tuple(replace(finding, until=moment) for finding in verdict.findings))


def _customers_rules(situation: Situation, now: datetime) -> Verdict:
    hours = Verdict((*_legal_hours(situation, now), *_chosen_hours(situation, now)))
    return hours.waiving(situation.waived) + check_caps(situation, now=now)


def _legal_hours(situation: Situation, now: datetime) -> Iterator[Finding]:
    if situation.kind == MessageKind.WELFARE_NOTE:
        return
    for zone in dict.fromkeys((situation.place.zone, *situation.number_zones)):
        opening = next_opening(opens=LEGAL_OPENING, closes=LEGAL_CLOSING, zone=zone, now=now)
        if opening > now:
            yield Finding(
                "FD-HOURS",
                f"It is {local_time(now, zone):%H:%M} for the customer, and contact is allowed "
                f"from {LEGAL_OPENING:%H:%M} to {LEGAL_CLOSING:%H:%M} only.",
                legal=True,
                until=opening,
            )


def _chosen_hours(situation: Situation, now: datetime) -> Iterator[Finding]:
    if situation.kind in (MessageKind.ANSWER, MessageKind.WELFARE_NOTE):
        return
    policy, place = situation.policy, situation.place
    local = local_time(now, place.zone)
    rule, name, next_hours = "POL-HOURS", "writing", next_writing_hours
    if situation.is_call:
        rule, name, next_hours = "POL-SLOT", "calling", next_calling_hours
    if (opening := next_hours(policy=policy, zone=place.zone, now=now)) > now:
        yield Finding(
            rule,
            f"It is {local:%A %H:%M} for the customer, outside {name} hours.",
            legal=False,
            until=opening,
            waivable=True,
        )
    if policy.observe_holidays and (holiday := holiday_on(local.date(), place=place)):
        yield Finding(
            "POL-HOLIDAY",
            f"It is a public holiday for the customer: {holiday}.",
            legal=False,
            until=start_of(local.date() + ONE_DAY, place.zone),
            waivable=True,
        )


def _daily_cap(situation: Situation, now: datetime) -> Iterator[Finding]:
    cap, zone = situation.policy.daily_cap, situation.merchant_zone
    if situation.kind == MessageKind.REMINDER and situation.merchant_reminders_today >= cap:
        yield Finding(
            "POL-DAILY-CAP",
            f"Today's cap on reminders, {cap}, is reached.",
            legal=False,
            until=start_of(local_time(now, zone).date() + ONE_DAY, zone),
            waivable=True,
        )
