"""Decides what a payment pays. Where two answers fit, a person picks."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from cases.sums import subsets_adding_to
from payments.matching.book import Book
from payments.matching.values import Fall, Item, Match, Payment


def match_payment(payment: Payment, book: Book) -> Match:
    currency = payment.amount.currency
    payers = [payment.customer_id] if payment.customer_id else book.customers_named(payment.payer)
    named, is_certain = _named_items(payment, payers, book)
    owners = {item.customer_id for item in named}
    if len(owners) > 1:
        return Match("The reference fits invoices of several customers.")
    if owners and payers and not owners <= set(payers):
        return Match("The reference names one customer's invoice, but the payer is another.")
    if any(item.currency != currency for item in named):
        return Match(f"The reference names an invoice that is not in {currency}.")
    if not owners and len(payers) != 1:
        many = "Several customers have the payer's name."
        return Match(many if payers else "Neither the reference nor the payer names a customer.")

    customer_id = owners.pop() if owners else payers[0]
    items = book.items_of(customer_id, currency)
    falls = [f for f in book.falls_of(customer_id, currency) if payment.received_on <= f.dated]
    if named:
        named = [item for item in items if item in named]
        match = _by_reference(payment, named, items, falls, is_certain=is_certain or bool(payers))
    else:
        match = _by_amount(payment, items, falls)
    return replace(match, customer_id=customer_id if match.is_matched or payers else None)


def _named_items(payment: Payment, payers: list[int], book: Book) -> tuple[list[Item], bool]:
    mentions = book.numbers.mentions(payment.reference)
    named, is_certain = [], False
    for mention in mentions:
        theirs = [item for item in mention.items if item.customer_id in payers]
        # Bare digits that fit only someone else's invoice are some other number.
        if theirs or (mention.is_whole and not payment.customer_id) or not payers:
            named += theirs or mention.items
            is_certain |= mention.is_whole
    return named, is_certain


def _by_reference(
    payment: Payment, named: list[Item], items: list[Item], falls: list[Fall], *, is_certain: bool
) -> Match:
    amount = payment.amount.minor
    debts = [item for item in named if item.outstanding > 0]
    falls = [fall for fall in falls if fall.item in named]
    if claim := _claim(amount, falls):
        return claim
    if falls and amount == sum(fall.amount for fall in falls) + _total(debts):
        reasoning = "The books already show part of it, and the rest pays the invoices named."
        return Match(reasoning, 0.95, pays=debts, claims=falls, is_matched=True)
    if exact := _in_full(amount, debts, items, "The reference names these invoices."):
        return exact
    if not is_certain:
        return Match("The reference holds an invoice's digits, but nothing else agrees.")
    if amount > _total(debts) and debts and (whole := _whole_account(payment, items)):
        return whole
    if len(debts) > 1 and amount < _total(debts):
        fits = subsets_adding_to(amount, [item.outstanding for item in debts])
        if fits and len(fits) > 1:
            return Match("Several of the invoices named add up to this amount.")
        debts = [debts[index] for index in fits[0]] if fits else debts
    reasoning = "The reference names " + ("it." if debts else "an invoice that is already closed.")
    return Match(reasoning, 0.9, pays=debts, is_matched=True)


def _by_amount(payment: Payment, items: list[Item], falls: list[Fall]) -> Match:
    amount = payment.amount.minor
    debts = [item for item in items if item.outstanding > 0]
    if claim := _claim(amount, falls):
        return claim
    if not debts:
        return Match(f"The payer has nothing open in {payment.amount.currency}.")
    if whole := _whole_account(payment, items):
        return whole
    if all(item.is_balance for item in debts):
        return Match("It goes to the payer's oldest balance.", 0.9, pays=debts, is_matched=True)
    fits = subsets_adding_to(amount, [item.outstanding for item in debts])
    if fits is None:  # too many sums to try, so only a single invoice is convincing
        equal = [n for n, item in enumerate(debts) if item.outstanding == amount]
        fits = [(equal[0],)] if equal else []
    if len(fits) == 1:
        reasoning = "Only these of the payer's invoices add up to it; equal ones go oldest first."
        return Match(reasoning, 0.9, pays=[debts[index] for index in fits[0]], is_matched=True)
    if fits:
        return Match("Several sets of the payer's invoices add up to this amount.")
    if len(debts) == 1 or amount > _total(debts):
        return Match(
            "It can only be for what the payer has open.", 0.8, pays=debts, is_matched=True
        )
    return Match("The payer is known, but no set of their invoices adds up to this amount.")


def _claim(amount: int, falls: list[Fall]) -> Match | None:
    amounts = [fall.amount for fall in falls]
    fits = [range(len(falls))] if sum(amounts) == amount else subsets_adding_to(amount, amounts)
    if not fits:
        return None
    claims = [falls[index] for index in fits[0]]
    reasoning = "The books already show this payment, so no balance changes."
    return Match(reasoning, 0.95, claims=claims, is_matched=True)


def _whole_account(payment: Payment, items: list[Item]) -> Match | None:
    for debts, reasoning in _sums_asked_for(items, payment.received_on):
        if match := _in_full(payment.amount.minor, debts, items, reasoning):
            return match
    return None


def _sums_asked_for(items: list[Item], on: date) -> Iterator[tuple[list[Item], str]]:
    debts = [item for item in items if item.outstanding > 0]
    yield debts, "It is all that the customer owes."
    yield [i for i in debts if i.due and i.due < on], "It is all that the customer has overdue."


def _in_full(amount: int, debts: list[Item], items: list[Item], reasoning: str) -> Match | None:
    if amount == _total(debts):
        return Match(reasoning, 0.99, pays=debts, is_matched=True)
    credits = [item for item in items if item.outstanding < 0]
    fits = subsets_adding_to(amount - _total(debts), [item.outstanding for item in credits])
    if not fits:
        return None
    taken = [credits[index] for index in fits[0]]
    reasoning += " The payer took their open credit off it."
    return Match(reasoning, 0.95, pays=debts, credits=taken, is_matched=True)


def _total(items: list[Item]) -> int:
    return sum(item.outstanding for item in items)
