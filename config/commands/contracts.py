"""Confirming a contract's terms, and recording a deposit."""

from decimal import Decimal, InvalidOperation

import click

from accounts import clock
from cases.contracts import add_term, confirm_term, reject_term
from cases.deposits import record_deposit
from cases.finding import customer_named, open_invoice_numbered
from cases.models import ContractTerm, Customer, TermStatus
from cases.terms import BadTerm, TermName, from_json, term_named
from cases.terms_in_force import contracts_of, current_terms, latest_terms
from compliance.money import BadAmount, Money
from config.commands.invocation import Invocation, command
from config.commands.readings import show_term
from ledger.actor import OPERATOR
from ledger.lock import merchant_lock


@command("contract")
@click.argument("customer")
@click.option(
    "--confirm",
    metavar="TERM[=VALUE]",
    multiple=True,
    help="Accept a term, or correct it. `all` accepts every term that waits.",
)
@click.option("--reject", metavar="TERM", multiple=True, help="Say that a term was misread.")
def contract(
    call: Invocation, customer: str, confirm: tuple[str, ...], reject: tuple[str, ...]
) -> None:
    """Only a confirmed term affects money or letters."""
    owner = customer_named(customer)
    if not contracts_of(owner.pk):
        raise BadTerm(f"{owner} has no contract. Import one: dunwell import FILE --customer NAME")
    with merchant_lock():
        for name in reject:
            reject_term(term_id=_term(owner, name).pk, actor=OPERATOR, now=clock.now())
        for assignment in confirm:
            _confirm(owner, assignment)
    terms = latest_terms(owner.pk, [TermStatus.REJECTED]) | current_terms(owner.pk)

    def show() -> None:
        click.echo(f"{owner}{'' if terms else ': no term was found.'}")
        for name, term in terms.items():
            show_term(name, from_json(name, term.value), term.passage, f" ({term.status})")
        if any(term.status == TermStatus.PROPOSED for term in terms.values()):
            click.echo("\nA proposed term counts for nothing yet. Use --confirm or --reject.")

    listed = {
        name: {"id": term.pk, "value": term.value, "status": term.status, "passage": term.passage}
        for name, term in terms.items()
    }
    call.answer({"customer": owner.name, "terms": listed}, show)


def _term(customer: Customer, typed: str) -> ContractTerm:
    name = term_named(typed)
    term = current_terms(customer.pk).get(name) or latest_terms(customer.pk, [*TermStatus]).get(
        name
    )
    if term is None:
        raise BadTerm(f"No {name} was found for {customer}. Give one: --confirm {name}=VALUE")
    return term


def _confirm(customer: Customer, assignment: str) -> None:
    typed, equals, value = assignment.partition("=")
    terms: dict[TermName, ContractTerm] = current_terms(customer.pk)
    now = clock.now()
    if assignment == "all":
        for term in terms.values():
            if term.status == TermStatus.PROPOSED:
                confirm_term(term_id=term.pk, actor=OPERATOR, now=now)
    elif equals and (name := term_named(typed)) not in terms:
        add_term(customer_id=customer.pk, name=name, value=value, actor=OPERATOR, now=now)
    else:
        term_id = _term(customer, typed).pk
        confirm_term(term_id=term_id, value=value if equals else None, actor=OPERATOR, now=now)


@command("deposit")
@click.argument("number", metavar="INVOICE")
@click.argument("amount", required=False)
@click.option("--customer", metavar="NAME", help="Whose invoice, if several have that number.")
def deposit(call: Invocation, number: str, amount: str | None, customer: str | None) -> None:
    """With no AMOUNT, the one that the invoice's document or the contract gives."""
    invoice = open_invoice_numbered(number, customer=customer_named(customer) if customer else None)
    case = invoice.case
    try:
        money = None if amount is None else Money.exact(Decimal(amount), case.currency)
    except InvalidOperation:
        raise BadAmount(f"{amount!r} is not an amount such as 1250.00.") from None
    entry = record_deposit(invoice_id=invoice.pk, amount=money, actor=OPERATOR, now=clock.now())
    paid, left = case.money(-entry.amount), case.money(entry.invoice.outstanding)
    call.answer(
        {"invoice": invoice.number, "deposit": paid.plain, "outstanding": left.plain},
        f"Recorded a deposit of {paid} on {invoice}, which leaves {left}.",
    )
