"""Which of a customer's contract terms count. Only a confirmed one affects money or letters."""

from collections.abc import Collection
from datetime import date

from cases.models import Contract, ContractTerm, TermStatus
from cases.terms import TermName, Terms, from_json


def contracts_of(customer_id: int) -> list[Contract]:
    """Earliest first: by their own dates if all have one, else amendments last."""
    contracts = list(Contract.objects.filter(customer_id=customer_id).order_by("pk"))
    is_dated = all(contract.dated for contract in contracts)
    return sorted(contracts, key=lambda c: (c.dated if is_dated else date.min, c.is_amendment))


def latest_terms(
    customer_id: int, statuses: Collection[TermStatus]
) -> dict[TermName, ContractTerm]:
    """Of each name, the latest contract's term that has one of these statuses."""
    order = {contract.pk: at for at, contract in enumerate(contracts_of(customer_id))}
    terms = ContractTerm.objects.filter(contract_id__in=order, status__in=statuses)
    return {TermName(t.name): t for t in sorted(terms, key=lambda term: order[term.contract_id])}


def current_terms(customer_id: int) -> dict[TermName, ContractTerm]:
    """What a person is shown: each term as last stated, confirmed or not."""
    return latest_terms(customer_id, [TermStatus.PROPOSED, TermStatus.CONFIRMED])


def confirmed_terms(customer_id: int) -> Terms:
    terms = latest_terms(customer_id, [TermStatus.CONFIRMED])
    return Terms(**{name.value: from_json(name, term.value) for name, term in terms.items()})
