"""Which clauses are the AAA's (ARB-CLAUSE), and which of its tracks a claim takes (ARB-FAST)."""

import re
from dataclasses import dataclass

from cases.terms import Arbitration
from compliance.money import Money
from compliance.vocabulary import CustomerKind

AAA = "American Arbitration Association"
_MOST_EXPEDITED = Money(100_000_00, "USD")
# The whole name: "AAA or JAMS" is a choice for a person to make.
_NAMES_THE_AAA = re.compile(rf"(the )?(aaa|{AAA}( aaa)?)( commercial| consumer)?( rules)?", re.I)


@dataclass(frozen=True, slots=True)
class Track:
    name: str
    why: str
    is_checked: bool = False  # against a source


def is_the_aaas(clause: Arbitration) -> bool:
    words = re.findall(r"\w+", (clause.forum or "").replace(".", ""))
    return bool(_NAMES_THE_AAA.fullmatch(" ".join(words)))


def track_for(principal: Money, customer_kind: CustomerKind) -> Track:
    if customer_kind == CustomerKind.CONSUMER:
        return Track("Consumer Rules", "The customer is marked as a consumer.")
    if principal.currency != _MOST_EXPEDITED.currency:
        why = (
            f"The Expedited Procedures are for claims of up to {_MOST_EXPEDITED}. This one is in "
            f"{principal.currency}, so ask the AAA which track it takes."
        )
        return Track("Commercial Rules", why)
    if principal > _MOST_EXPEDITED:
        why = f"{principal} is over the {_MOST_EXPEDITED} limit of the Expedited Procedures."
        return Track("Commercial Rules, not expedited", why, is_checked=True)
    why = f"{principal} is within the limit of {_MOST_EXPEDITED} (Rule R-1 of 2022)."
    return Track("Commercial Rules, Expedited Procedures", why, is_checked=True)
