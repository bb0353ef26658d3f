"""A bank statement's credits. Each becomes a receipt, unless it is one already."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from cases.bulk import save_fields
from cases.names import plain_name
from compliance.money import Money
from payments.matching.book import Book
from payments.matching.values import Payment
from payments.models import Receipt, ReceiptStatus
from payments.open_items import load_book
from payments.recording import record_payments

# From a person's note of a payment to the bank's booking of it, as for a cheque.
_LONGEST_TO_CLEAR = timedelta(days=10)
_BANKS_WORDS = frozenset(
    "ach bacs bank credit deposit from gutschrift incoming inv invoice online payment pmt ref sepa "
    "transfer virement wire".split()
)


def record_statement(
    credits: Sequence[Payment], *, today: date, now: datetime
) -> tuple[list[Receipt], int]:
    """Under the merchant's lock. Returns a receipt for each credit, and how many are new."""
    if not credits:
        return [], 0
    lines = _with_keys(credits)
    days = [line.received_on for line in lines]
    period = (min(days) - _LONGEST_TO_CLEAR, max(days) + _LONGEST_TO_CLEAR)
    known = list(Receipt.objects.filter(received_on__range=period).order_by("pk"))
    by_key = {receipt.bank_line: receipt for receipt in known if receipt.bank_line}
    found = {line.bank_line: by_key[line.bank_line] for line in lines if line.bank_line in by_key}
    if len(found) == len(lines):
        return list(found.values()), 0

    book = load_book(today=today)
    others: dict[Money, list[Receipt]] = defaultdict(list)
    for receipt in known:
        if receipt.bank_line not in found:
            others[receipt.money].append(receipt)
    confirmed = []
    for line in lines:
        if line.bank_line not in found and (same := _same_money(line, others[line.amount], book)):
            others[line.amount].remove(same)
            found[line.bank_line] = same
            if not same.bank_line:
                same.bank_line = line.bank_line
                confirmed.append(same)
    save_fields(confirmed, ["bank_line"])
    new = [line for line in lines if line.bank_line not in found]
    found |= {r.bank_line: r for r in record_payments(new, book, today=today, now=now)}
    return [found[line.bank_line] for line in lines], len(new)


def _with_keys(credits: Sequence[Payment]) -> list[Payment]:
    """Identical lines are two payments, so each key counts its twins."""
    twins: Counter[str] = Counter()
    lines = []
    for credit in credits:
        text = plain_name(f"{credit.payer} {credit.reference}").replace(" ", "")
        line = f"{credit.received_on} {credit.amount.minor} {credit.amount.currency} {text}"
        twins[line] += 1
        key = hashlib.sha256(f"{line} {twins[line]}".encode()).hexdigest()[:40]
        lines.append(replace(credit, bank_line=key))
    return lines


def _same_money(line: Payment, receipts: list[Receipt], book: Book) -> Receipt | None:
    """One of this amount that a person recorded, or that another format spelled differently."""
    if not receipts:
        return None
    named = [item for mention in book.numbers.mentions(line.reference) for item in mention.items]
    senders = {item.customer_id for item in named} or set(book.customers_named_by(line))
    for receipt in sorted(receipts, key=lambda r: abs(r.received_on - line.received_on)):
        if receipt.bank_line:
            is_same = receipt.received_on == line.received_on and _say_the_same(line, receipt)
        else:
            is_same = (
                receipt.status == ReceiptStatus.CLEARED
                and abs(receipt.received_on - line.received_on) <= _LONGEST_TO_CLEAR
                and _could_be(receipt, senders, {item.id for item in named})
            )
        if is_same:
            return receipt
    return None


def _could_be(receipt: Receipt, senders: set[int], invoice_ids: set[int]) -> bool:
    """Nothing on the line speaks against it. A bare "cheque deposit" says nothing either way."""
    if senders and receipt.customer_id not in (*senders, None):
        return False
    paid = set(receipt.allocations.values_list("invoice_id", flat=True))
    return not (invoice_ids and paid) or bool(invoice_ids & paid)


def _say_the_same(line: Payment, receipt: Receipt) -> bool:
    """One's words are all in the other's, as when a format cuts a name short or adds to it."""
    texts = [plain_name(f"{one.payer} {one.reference}") for one in (line, receipt)]
    words = [[w for w in re.findall(r"\d+|[^\W\d]+", t) if w not in _BANKS_WORDS] for t in texts]
    fewer, more = sorted(words, key=lambda found: len("".join(found)))
    return all(
        word in more if word.isdigit() else any(other.startswith(word) for other in more)
        for word in fewer
    )
