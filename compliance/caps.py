"""How often one customer may hear from a merchant. These findings defer."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from compliance.calendar import country_code, local_time, region_code, start_of
from compliance.policy import LEGAL_WEEKLY_CONTACTS
from compliance.situation import Situation
from compliance.verdict import Finding, Verdict
from compliance.vocabulary import CustomerKind, MessageKind

WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class LegalCap:
    rule: str
    contacts: int  # in any 168 hours, of any kind and on any channel
    where: str
    covers_businesses: bool


_GENERAL_CAP = LegalCap("RF-7IN7", LEGAL_WEEKLY_CONTACTS, "anywhere", covers_businesses=True)
_STATE_CAPS = {
    "MA": LegalCap("MA-2IN7", 2, "in Massachusetts", covers_businesses=False),
    # A place has no city, so the city's rule covers the state. It allows 2 or 3, by start date.
    "NY": LegalCap("NYC-3IN7", 2, "in New York", covers_businesses=False),
    "WA": LegalCap("WA-3IN7", 3, "in Washington", covers_businesses=True),
    "": LegalCap("MA-2IN7", 2, "while the state is unknown", covers_businesses=False),
}
_UNCAPPED = {MessageKind.ANSWER, MessageKind.WELFARE_NOTE}


def check_caps(situation: Situation, *, now: datetime) -> Verdict:
    findings: list[Finding] = []
    if situation.kind not in _UNCAPPED:
        findings += _legal_caps(situation)
    if situation.is_call and situation.spoke_at:
        zone = situation.place.zone
        until = start_of(local_time(situation.spoke_at, zone).date() + WEEK, zone)
        reason = "We spoke to them by telephone within the last 7 days."
        findings.append(Finding("RF-7IN7", reason, legal=True, until=until))
    if situation.kind == MessageKind.REMINDER:
        findings += _policy_caps(situation)
    standing = (finding for finding in findings if finding.until and finding.until > now)
    return Verdict(tuple(standing)).waiving(situation.waived)


def _caps_in_force(situation: Situation) -> Iterator[LegalCap]:
    yield _GENERAL_CAP
    if country_code(situation.place) == "US":
        cap = _STATE_CAPS.get(region_code(situation.place))
        if cap and (cap.covers_businesses or situation.customer_kind != CustomerKind.BUSINESS):
            yield cap


def _legal_caps(situation: Situation) -> Iterator[Finding]:
    contacts = sorted(
        moment.astimezone(UTC) for moment in (*situation.reminders, *situation.other_contacts)
    )
    if not contacts:
        return
    for cap in _caps_in_force(situation):
        if len(contacts) >= cap.contacts:
            yield Finding(
                cap.rule,
                f"The customer has had {cap.contacts} contacts in 7 days, the most {cap.where}.",
                legal=True,
                until=contacts[-cap.contacts] + WEEK,
            )


def _policy_caps(situation: Situation) -> Iterator[Finding]:
    policy, zone = situation.policy, situation.place.zone
    days = sorted(local_time(moment, zone).date() for moment in situation.reminders)
    if len(days) >= policy.weekly_cap:
        yield Finding(
            "POL-CAP",
            f"The customer's cap on reminders, {policy.weekly_cap} in 7 days, is reached.",
            legal=False,
            until=start_of(days[-policy.weekly_cap] + WEEK, zone),
            waivable=True,
        )
    if days and policy.days_between_contacts:
        yield Finding(
            "POL-CAP",
            f"The last reminder went on {days[-1]}, and the least gap in days is "
            f"{policy.days_between_contacts}.",
            legal=False,
            until=start_of(days[-1] + timedelta(days=policy.days_between_contacts), zone),
            waivable=True,
        )
