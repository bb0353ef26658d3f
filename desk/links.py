from django.db.models import Model

from accounts.models import Member, Merchant
from cases.models import Case, Contact, ContractTerm, Customer, Hold, Invoice
from desk.visit import current_visit
from ledger.models import Decision
from outreach.models import Draft, Reply
from outreach.phone.models import Consent
from payments.models import Receipt

_OWN_PAGES: dict[type[Model], str] = {
    Case: "case",
    Customer: "customer",
    Decision: "decision",
    Draft: "draft",
    Merchant: "merchant",
    Receipt: "receipt",
    Reply: "reply",
}


def url(page: str, *ids: int) -> str:
    return current_visit().door.address(page, ids)


def contracts_page(customer_id: int) -> str:
    return f"{url('customer', customer_id)}#contracts"


def page_of(thing: Model) -> str:
    """The page on which it is shown."""
    match thing:
        case Invoice():
            return url("case", thing.case_id)
        case Consent() | Contact() | Hold():
            return url("customer", thing.customer_id)
        case ContractTerm():
            return contracts_page(thing.contract.customer_id)
        case Member():
            return url("merchant", thing.merchant_id)
    page = _OWN_PAGES.get(type(thing))
    return url(page, thing.pk) if page else url("worklist")
