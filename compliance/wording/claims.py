"""Threats, false claims, offers and tone: whatever the lexicon finds, unless it is denied."""

from collections.abc import Iterator

from compliance.situation import Wording
from compliance.verdict import Finding
from compliance.vocabulary import CustomerKind, MessageKind, Stage
from compliance.wording import breaches
from compliance.wording.asides import is_aside
from compliance.wording.breaches import Breach
from compliance.wording.lexicon.topics import Topic
from compliance.wording.negation import continues_list, is_denied
from compliance.wording.phrases import Hit, find_phrases
from compliance.wording.prose import Prose, Span

_ALWAYS = {
    Topic.LAWYER: breaches.POSING_AS_LAWYER,
    Topic.OFFICIAL: breaches.POSING_AS_OFFICIAL,
    Topic.HUMAN: breaches.POSING_AS_HUMAN,
    Topic.CRIME: breaches.CRIMINAL_THREAT,
    Topic.CREDIT: breaches.CREDIT_THREAT,
    Topic.OUTSIDERS: breaches.THIRD_PARTY_THREAT,
    Topic.LEGAL: breaches.LEGAL_THREAT,
    Topic.ABUSE: breaches.ABUSE,
    Topic.PAYMENT_DETAILS: breaches.PAYMENT_DETAILS,
    Topic.FEE: breaches.FEE,
    Topic.OFFER: breaches.OFFER,
    Topic.ENDLESS_PLAN: breaches.LONG_PLAN,
    Topic.URGENCY: breaches.FALSE_URGENCY,
    Topic.MENACE: breaches.MENACE,
}
# These do their harm by being said at all.
_UNDENIABLE = {Topic.ABUSE, Topic.HUMAN, Topic.ARREARS, Topic.BILLING}
# A customer's own life has police, lawyers and landlords in it.
_MAY_BE_NEWS = {Topic.CRIME, Topic.LEGAL, Topic.OUTSIDERS, Topic.OFFICIAL}


def check_claims(prose: Prose, wording: Wording, customer_kind: CustomerKind) -> Iterator[Finding]:
    banned = _banned_topics(wording, customer_kind)
    reported_to: dict[Topic, int] = {}
    for span, topic in _asserted(prose, find_phrases(prose, banned)):
        if banned[topic] is breaches.DEBT_IN_SUBJECT and span.start >= prose.subject_end:
            continue
        if span.start >= reported_to.get(topic, 0):
            reported_to[topic] = span.end
            yield banned[topic].finding(prose.quote(span))


def _banned_topics(wording: Wording, customer_kind: CustomerKind) -> dict[Topic, Breach]:
    banned = dict(_ALWAYS)
    may_be_direct = wording.stage is not None and wording.stage.rung >= Stage.FIRM.rung
    if not (wording.kind == MessageKind.REMINDER and may_be_direct):
        banned[Topic.DEMAND] = breaches.DEMAND
    if customer_kind != CustomerKind.BUSINESS:
        banned[Topic.ARREARS] = breaches.DEBT_IN_SUBJECT
    if wording.kind == MessageKind.THANK_YOU:
        banned[Topic.ASKING] = breaches.THANKS_THAT_ASK
    if wording.kind == MessageKind.WELFARE_NOTE:
        # Such a note may well urge someone to get help immediately.
        del banned[Topic.DEMAND]
        banned[Topic.ARREARS] = banned[Topic.BILLING] = breaches.DEBT_IN_WELFARE_NOTE
    return banned


def _asserted(prose: Prose, hits: list[Hit]) -> Iterator[Hit]:
    denied: Span | None = None
    for hit in hits:
        if hit.topic in _UNDENIABLE:
            yield hit
        elif (denied and continues_list(prose, denied, hit.span)) or is_denied(prose, hit.span):
            denied = Span(hit.span.start, max(hit.span.end, denied.end if denied else 0))
        elif not (hit.topic in _MAY_BE_NEWS and is_aside(prose, hit.span)):
            yield hit
