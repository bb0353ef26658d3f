"""Why a customer owes interest and fees, and at what rates. Off until an owner confirms it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from django.db.models import Q

from cases.models import ChargeBasis, Contract, EnteredRate, Ground
from cases.snapshot import Snapshot
from cases.terms import LateFee, Period, TermName, from_json
from cases.terms_in_force import confirmed_terms
from compliance.interest import DayCount, Fee, Rate, Tariff
from compliance.interest_statutes import Statute, statutes
from compliance.jurisdictions import jurisdiction_for
from compliance.vocabulary import CustomerKind

PRIME = "prime"
_DAYS_IN = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 30, Period.YEAR: 365}
_LONGEST_LATE = 3650


@dataclass(frozen=True, slots=True)
class Basis:
    stored: ChargeBasis
    tariff: Tariff
    sentence: str  # fit for a letter
    table: str = ""  # where its rates come from, if they are dated
    warnings: tuple[str, ...] = ()  # for the merchant alone
    doubt: str = ""


def table_names() -> dict[str, str]:
    return {key: statute.name for key, statute in statutes().items()} | {PRIME: "Prime rate"}


def sets_its_own_price(term: LateFee | None) -> bool:
    """Then no statute fills the gap."""
    return term is not None and term.period != Period.STATUTORY


def statute_for(snapshot: Snapshot) -> Statute | None:
    """By the contract's governing law, else by where the customer is."""
    law, place = snapshot.customer.governing_law, snapshot.place
    key = jurisdiction_for(law, customer=place, merchant=place).key
    covering = (s for s in statutes().values() if law in s.covers_laws)
    return statutes().get(key) or next(covering, None)


def yearly_percent(term: LateFee, day_count: DayCount) -> Decimal | None:
    times = {Period.DAY: day_count.year, Period.WEEK: 52, Period.MONTH: 12, Period.YEAR: 1}
    return term.percent * times[term.period] if term.percent and term.period in times else None


def percent_text(percent: Decimal) -> str:
    return f"{percent.normalize():f}%"


def cap_warning(snapshot: Snapshot, percent: Decimal | None) -> str:
    statute = statute_for(snapshot)
    if not (percent and statute and statute.cap and percent > statute.cap.percent):
        return ""
    return (
        f"The contract's rate is {percent_text(percent)} a year. {statute.cap.warning} "
        "Ask counsel before you claim it."
    )


class Bases:
    """Of some customers. While nothing is confirmed, it costs one query."""

    def __init__(self, customer_ids: Collection[int]) -> None:
        self._customer_ids = customer_ids
        stored = ChargeBasis.objects.filter(Q(customer=None) | Q(customer_id__in=customer_ids))
        self.stored = {basis.customer_id: basis for basis in stored}

    def of(self, snapshot: Snapshot) -> Basis | None:
        customer = snapshot.customer
        stored = self.stored.get(customer.pk) or self.stored.get(None)
        if stored is None or stored.ground == Ground.NONE:
            return None
        has_contract = customer.pk in self._with_contracts
        term = confirmed_terms(customer.pk).late_fee if has_contract else None
        if stored.ground == Ground.CONTRACT:
            basis = self._by_contract(stored, snapshot)
            is_overtaken = term != from_json(TermName.LATE_FEE, stored.term)
        else:
            statute, is_overtaken = statutes()[stored.statute], sets_its_own_price(term)
            is_under_another_law = customer.governing_law and statute_for(snapshot) != statute
            if stored.customer_id is None and (is_overtaken or is_under_another_law):
                return None
            if not statute.applies_to(CustomerKind(customer.kind)):
                return None
            basis = self._by_statute(stored, statute, snapshot)
        doubt = "The contract's late fee has changed. An owner must confirm the basis again."
        return replace(basis, doubt=doubt) if is_overtaken else basis

    @cached_property
    def _with_contracts(self) -> set[int | None]:
        contracts = Contract.objects.filter(customer_id__in=self._customer_ids)
        return set(contracts.values_list("customer_id", flat=True))

    @cached_property
    def _all_entered(self) -> list[EnteredRate]:
        return list(EnteredRate.objects.order_by("-pk"))

    def _entered(self, table: str, margin: Decimal = Decimal(0)) -> list[Rate]:
        rows = (row for row in self._all_entered if row.table == table)
        return [Rate(row.first, row.last, row.percent + margin, row.source) for row in rows]

    def _by_statute(self, stored: ChargeBasis, statute: Statute, snapshot: Snapshot) -> Basis:
        tariff = statute.tariff(
            kind=CustomerKind(snapshot.customer.kind),
            currency=snapshot.case.currency,
            day_count=DayCount(stored.day_count),
            entered=self._entered(statute.key),
        )
        warnings = [statute.caution] if statute.caution else []
        if statute.fixed_sums and not tariff.fees:
            warnings.append(f"The fixed sum is left out: it is not in {snapshot.case.currency}.")
        sentence = (
            f"Simple interest is due under {statute.citation}: {statute.rule}. "
            f"Days are counted as {stored.day_count}."
        )
        return Basis(stored, tariff, sentence, statute.key, tuple(warnings))

    def _by_contract(self, stored: ChargeBasis, snapshot: Snapshot) -> Basis:
        term: LateFee = from_json(TermName.LATE_FEE, stored.term)
        day_count, rates = DayCount(stored.day_count), None
        if term.period == Period.PRIME:
            rates = self._entered(PRIME, term.margin or Decimal(0))
        elif percent := yearly_percent(term, day_count):
            rates = [Rate(date.min, date.max, percent, "The contract")]
        parts = [] if rates is None else [f"simple interest at {term}, counted as {day_count}"]
        highest = max((rate.percent for rate in rates or ()), default=None)
        warnings, fees = [cap_warning(snapshot, highest)], list[Fee]()
        fee: LateFee | None = term if rates is None else from_json(TermName.LATE_FEE, stored.fee)
        if fee and fee.amount and fee.amount.currency != snapshot.case.currency:
            warnings.append(f"The late fee is left out: it is not in {snapshot.case.currency}.")
        elif fee:
            step = _DAYS_IN.get(fee.period)
            days = range(step, _LONGEST_LATE, step) if step else stored.fee_days
            amount, share = fee.amount.minor if fee.amount else 0, fee.percent or Decimal(0)
            fees = [Fee(day, amount, share) for day in days]
            parts.append(_fee_in_words(fee, stored.fee_days))
        return Basis(
            stored,
            Tariff(rates, fees, day_count),
            f"The contract provides for {', and '.join(parts) or term}.",
            PRIME if term.period == Period.PRIME else "",
            tuple(filter(None, warnings)),
        )


def _fee_in_words(fee: LateFee, days: list[int]) -> str:
    size = f"a late fee of {fee.amount or percent_text(fee.percent or Decimal(0))}"
    if fee.period != Period.ONCE:
        return f"{size} for each full {fee.period}"
    if days == [1]:
        return size
    return f"{size} on day {' and on day '.join(map(str, days))} after the due date"
