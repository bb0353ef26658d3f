"""How far a case may go."""

from dataclasses import dataclass

from compliance.money import Money
from compliance.policy import Policy
from compliance.thresholds import threshold
from compliance.vocabulary import Conduct, Route


@dataclass(frozen=True, slots=True)
class Routing:
    route: Route
    reasoning: str


def route_case(*, overdue: Money, conduct: Conduct, policy: Policy) -> Routing:
    if conduct == Conduct.HOSTILE:
        return Routing(Route.ATTORNEY, "The customer has written with hostility more than once.")
    lite_below = threshold(policy.lite_below, overdue.currency)
    attorney_above = threshold(policy.attorney_above, overdue.currency)
    if overdue > attorney_above:
        return Routing(Route.ATTORNEY, f"{overdue} is overdue, which is over {attorney_above}.")
    if overdue >= lite_below:
        return Routing(
            Route.IN_SPOT, f"{overdue} is overdue, between {lite_below} and {attorney_above}."
        )
    if conduct == Conduct.UNCOOPERATIVE:
        reasoning = f"Only {overdue} is overdue, but earlier invoices met disputes or silence."
        return Routing(Route.IN_SPOT, reasoning)
    return Routing(Route.LITE, f"{overdue} is overdue, which is under {lite_below}.")
