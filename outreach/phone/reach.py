"""Whether a customer may be called or texted, and at which number."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max

from agents.diplomat.facts import Facts
from agents.voice.values import Outcome
from cases.snapshot import Snapshot
from compliance.calendar import spell
from compliance.verdict import Finding
from outreach.phone.models import Call, Consent, DoNotCall, Line
from outreach.phone.numbers import country_of

_NO_CONSENT = Finding("TC-AI", "No number has consent to calls on record.", legal=True)


@dataclass(frozen=True, slots=True)
class Number:
    number: str
    name: str
    consent: str  # a sentence for the reviewer
    takes_texts: bool
    takes_calls: bool = True


@dataclass(frozen=True, slots=True)
class Reach:
    numbers: tuple[Number, ...] = ()  # newest consent first
    why_not: Finding = _NO_CONSENT
    spoke_at: datetime | None = None

    @property
    def to_call(self) -> Number | None:
        return next((known for known in self.numbers if known.takes_calls), None)

    @property
    def obstacle(self) -> str:
        return f"{self.why_not.reason[0].lower()}{self.why_not.reason[1:-1]} ({self.why_not.rule})."

    def takes_texts(self, number: str) -> bool:
        return any(known.number == number and known.takes_texts for known in self.numbers)

    def _takes_calls(self, number: str) -> bool:
        return any(known.number == number and known.takes_calls for known in self.numbers)

    def objections_to(self, facts: Facts) -> Iterator[Finding]:
        if facts.phone and facts.phone not in (known.number for known in self.numbers):
            yield self.why_not
        elif facts.channel == "call" and not self._takes_calls(facts.phone):
            yield _NO_CONSENT
        elif facts.channel == "sms" and not self.takes_texts(facts.phone):
            yield Finding("SMS-1P", "That number has not agreed to texts.", legal=True)


def load_reach(snapshots: Sequence[Snapshot]) -> dict[int, Reach]:
    """By case id."""
    if not snapshots:
        return {}
    customer_ids = {snapshot.case.customer_id for snapshot in snapshots}
    consents: dict[int, list[Consent]] = defaultdict(list)
    standing = Consent.objects.filter(customer_id__in=customer_ids, voided_at=None)
    for consent in standing.order_by("-pk"):
        consents[consent.customer_id].append(consent)
    if not consents:
        return {snapshot.case.pk: Reach() for snapshot in snapshots}
    stops = DoNotCall.objects.filter(number__in=standing.values("number"))
    stopped = set(stops.values_list("number", flat=True))
    has_a_line = Line.objects.exclude(number="").exists()
    # A call that they asked for may follow a conversation at once.
    talks = Call.objects.filter(case__customer_id__in=customer_ids, reached_them=True)
    talks = talks.exclude(outcome=Outcome.CALLBACK)
    spoke = dict(talks.values_list("case__customer_id").annotate(Max("started_at")))

    def reach(snapshot: Snapshot) -> Reach:
        theirs = consents[snapshot.case.customer_id]
        refusals = [_refusal(c, snapshot, c.number in stopped, has_a_line) for c in theirs]
        numbers = (_number(c) for c, refusal in zip(theirs, refusals, strict=True) if not refusal)
        why_not = next(filter(None, refusals), _NO_CONSENT)
        return Reach(tuple(numbers), why_not, spoke.get(snapshot.case.customer_id))

    return {snapshot.case.pk: reach(snapshot) for snapshot in snapshots}


def _refusal(
    consent: Consent, snapshot: Snapshot, is_stopped: bool, has_a_line: bool
) -> Finding | None:
    if is_stopped:
        return Finding("TC-DNC", "They asked not to be called at that number.", legal=True)
    if {snapshot.place.country, country_of(consent.number)} != {"US"}:
        return Finding("POL-ABROAD", "Calls are made only within the US.", legal=False)
    if snapshot.customer.language != "en":
        return Finding("POL-ADDRESS", "The agent speaks only English.", legal=False)
    if snapshot.merchant.is_live and not has_a_line:
        return Finding("POL-ADDRESS", "No Twilio number is connected.", legal=False)
    return None


def _number(consent: Consent) -> Number:
    given = f"{consent.name} agreed to calls on {spell(consent.given_on)}: {consent.source}"
    covers = (consent.covers_texts, consent.covers_calls)
    return Number(consent.number, consent.name, f"{given.rstrip('.')}.", *covers)
