"""Stores a contract under its customer, with terms that wait for a person."""

import shlex
from datetime import datetime

from accounts.merchants import current_merchant
from cases.contracts import ask_about_terms
from cases.finding import customers_called
from cases.models import Contract, ContractTerm, Customer
from cases.names import bare_name
from cases.terms import to_json
from intake.documents.filing import CannotFile, Filed, Upload
from intake.readers.values import ContractFile


def store_contract(
    file: ContractFile, upload: Upload, *, customer: Customer | None, now: datetime
) -> Filed:
    reading = file.reading
    customer = customer or _party_among_customers(reading.parties)
    contract = Contract.objects.create(
        merchant_id=customer.merchant_id,
        customer=customer,
        document=upload.store(otherwise="text/plain", now=now),
        dated=file.dated,
        is_amendment=reading.is_amendment,
    )
    ContractTerm.objects.bulk_create(
        ContractTerm(
            merchant_id=customer.merchant_id,
            contract=contract,
            name=name,
            value=to_json(term.value),
            passage=term.passage,
        )
        for name, term in reading.terms.items()
    )
    ask_about_terms(customer.pk, now=now)
    found = "No term counts until it is confirmed" if reading.terms else "No term was found in it"
    command = f"dunwell contract {shlex.quote(customer.name)}"
    summary = f"Stored as a contract with {customer}. {found}: {command}"
    return Filed(summary, customer.pk, {"added": 1, "terms": len(reading.terms)})


def _party_among_customers(parties: tuple[str, ...]) -> Customer:
    merchant = bare_name(current_merchant().name)
    others = [party for party in parties if bare_name(party) != merchant]
    ids = {pk for party in others for pk in customers_called(party)}
    customers = list(Customer.objects.filter(pk__in=ids).order_by("name"))
    if len(customers) == 1:
        return customers[0]
    if customers:
        cause = f"several customers are parties to it ({'; '.join(map(str, customers))})"
    elif parties:
        cause = f"none of its parties ({'; '.join(parties)}) is a customer"
    else:
        cause = "its parties were not found in it"
    raise CannotFile(f"{cause}. Say whose contract it is with --customer NAME.")
