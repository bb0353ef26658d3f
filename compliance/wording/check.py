"""Runs every rule on words. These findings block."""

from compliance.policy import Policy
from compliance.situation import Wording
from compliance.verdict import Verdict
from compliance.vocabulary import CustomerKind
from compliance.wording import breaches
from compliance.wording.form import check_form, is_too_long


def check_wording(
    wording: Wording,
    *,
    policy: Policy,
    customer_kind: CustomerKind,
    waived: frozenset[str] = frozenset(),
) -> Verdict:
    if is_too_long(wording):
        return Verdict((breaches.TOO_LONG.finding(wording.text[:200]),))
    return Verdict(tuple(check_form(wording))).waiving(waived)
