"""RF-STALE: how long a debt may be pursued. Of the periods that could apply, the shortest does."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

from compliance.jurisdictions import Jurisdiction, jurisdiction_at, jurisdiction_for
from compliance.situation import Place


class Period(NamedTuple):
    years: int
    jurisdiction: Jurisdiction

    def last_day(self, due: date) -> date:
        year = due.year + self.years
        if year > date.max.year:
            return date.max
        return due.replace(year=year, day=28 if (due.month, due.day) == (2, 29) else due.day)


@lru_cache(maxsize=1024)
def limitation_period(governing_law: str, *, customer: Place, is_person: bool) -> Period:
    """Only a confirmed governing law shows that the contract is in writing."""
    governing = jurisdiction_for(governing_law, customer=customer, merchant=customer)
    periods = (
        Period(each.limitation.years(has_contract=bool(governing_law), is_person=is_person), each)
        for each in (governing, jurisdiction_at(customer))
    )
    return min(periods, key=lambda period: period.years)
