"""The place whose law a contract names."""

from dataclasses import replace

from compliance.calendar import region_code
from compliance.situation import Place


def governing_state(governing_law: str, *, customer: Place) -> Place | None:
    """The US state that it names, on the customer's clock. No other law has rules here."""
    place = replace(customer, country="US", region=governing_law)
    return place if governing_law and region_code(place) else None
