"""A person's word on the terms that Pre-flight read in a contract."""

from datetime import datetime, timedelta

from accounts.models import Role
from accounts.roles import require_role
from cases.changes import mark_changed
from cases.deposits import review_deposits
from cases.models import Books, ContractTerm, Customer, Invoice, InvoiceKind, TermStatus, WorkKind
from cases.models.documents import DOCUMENTS_ONLY
from cases.terms import BadTerm, TermName, parse_term, to_json
from cases.terms_in_force import confirmed_terms, contracts_of, current_terms
from cases.worklist import ask_a_person, close_items_about
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record

__all__ = ["add_term", "ask_about_terms", "confirm_term", "confirmed_terms", "reject_term"]


@merchant_lock()
def confirm_term(
    *, term_id: int, value: str | None = None, actor: Actor, now: datetime
) -> ContractTerm:
    """`value` corrects the reading, and is written as in `cases.terms.EXAMPLES`."""
    require_role(actor, Role.APPROVER)
    term = ContractTerm.objects.select_related("contract").get(pk=term_id)
    corrected = term.value if value is None else to_json(parse_term(TermName(term.name), value))
    return _decide(term, TermStatus.CONFIRMED, corrected, actor, now)


@merchant_lock()
def reject_term(*, term_id: int, actor: Actor, now: datetime) -> ContractTerm:
    """An earlier contract's confirmed term, if there is one, counts again."""
    require_role(actor, Role.APPROVER)
    term = ContractTerm.objects.select_related("contract").get(pk=term_id)
    return _decide(term, TermStatus.REJECTED, term.value, actor, now)


@merchant_lock()
def add_term(
    *, customer_id: int, name: TermName, value: str, actor: Actor, now: datetime
) -> ContractTerm:
    """Confirms a term of the latest contract that Pre-flight missed."""
    require_role(actor, Role.APPROVER)
    if not (contracts := contracts_of(customer_id)):
        raise BadTerm("That customer has no contract. Import one first.")
    latest = contracts[-1]
    term, _ = ContractTerm.objects.get_or_create(
        merchant_id=latest.merchant_id, contract=latest, name=name
    )
    return confirm_term(term_id=term.pk, value=value, actor=actor, now=now)


def ask_about_terms(customer_id: int, *, now: datetime) -> None:
    """One item for a customer, open for as long as a term waits."""
    terms = current_terms(customer_id)
    waiting = [name for name, term in terms.items() if term.status == TermStatus.PROPOSED]
    subject = f"contract:{customer_id}"
    if not waiting:
        close_items_about([subject], now=now)
        return
    summary = f"Confirm or reject these contract terms: {', '.join(waiting).replace('_', ' ')}."
    ask_a_person(
        WorkKind.CONTRACT, subject=subject, summary=summary, customer_id=customer_id, now=now
    )


def _decide(
    term: ContractTerm, status: TermStatus, value: object, actor: Actor, now: datetime
) -> ContractTerm:
    customer_id = term.contract.customer_id
    facts = {"term": term.pk, "name": term.name, "was": term.value, "status": term.status}
    before = confirmed_terms(customer_id)
    term.status, term.value = status, value
    term.save()
    record(Row(f"term.{status}", actor, customer_id, facts=facts, output={"value": value}), now=now)
    after = confirmed_terms(customer_id)
    if after.governing_law != before.governing_law:
        Customer.objects.filter(pk=customer_id).update(governing_law=after.governing_law or "")
    if after.payment_days is not None:
        _date_undated_documents(customer_id, after.payment_days)
    if after != before:
        review_deposits([customer_id], now=now)
        mark_changed(customer_ids=[customer_id])
    ask_about_terms(customer_id, now=now)
    return term


def _date_undated_documents(customer_id: int, days: int) -> None:
    """Once there is an export, due dates are the books' to give."""
    if not Books.objects.filter(layout=DOCUMENTS_ONLY).exists():
        return
    invoices = Invoice.objects.filter(case__customer_id=customer_id, kind=InvoiceKind.INVOICE)
    for invoice in invoices.exclude(stated__due__isnull=False):
        if invoice.issued:
            invoice.due = invoice.issued + timedelta(days=days)
            invoice.save(update_fields=["due"])
