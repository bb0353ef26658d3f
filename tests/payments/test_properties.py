"""Money under any order of payments, returns and exports."""

import random
from dataclasses import dataclass
from datetime import date

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from cases.models import Invoice
from compliance.money import Money
from payments.collecting import fail_pending
from payments.exporting import book_rows
from payments.models import Receipt
from payments.receipts import assign_receipt, record_receipt, reverse_receipt, unmatch_receipt
from tests.payments.money import collect, deposit, get_back, give_back, received_net, reverse
from tests.payments.test_statements import statement
from tests.world import HARBOR, Bill

BILLED = {"1001": 900_00, "1002": 1234_56}
OWED = {"INV-1001": 900_00, "INV-1002": 1234_56, "INV-2001": 310_00, "INV-3001": 77_70}
PAYERS = dict(zip(OWED, [HARBOR, HARBOR, "Alder Inn", "Birch Bakery"], strict=True))

numbers = st.sampled_from(list(OWED))
percents = st.sampled_from([100, 40, 15, 120])  # of what is open
picks = st.integers(0, 50)


@pytest.mark.parametrize("seed", range(12))
def test_each_payment_counts_once_whenever_the_books_learn_of_it(world, seed):
    """The bookkeeper posts our receipts late, in any order, and exports when they please."""
    chance = random.Random(seed)
    books, truth = dict(BILLED), dict(BILLED)
    unposted, returnable = [], []

    def export():
        world.import_books(
            *(
                Bill(number, Money(books[number], "USD").plain, date(2026, 3, 1))
                for number in BILLED
                if books[number]
            )
        )

    export()
    for _ in range(20):
        action, number = (
            chance.choice(["pay", "pay", "post", "export", "return"]),
            chance.choice(list(BILLED)),
        )
        if action == "pay" and truth[number]:
            amount = chance.choice([truth[number], chance.randint(1, truth[number])])
            receipt = record_receipt(
                amount=Money(amount, "USD"), reference=number, **world.by_operator
            )
            truth[number] -= amount
            unposted.append((number, amount, receipt.pk))
            returnable.append(unposted[-1])
        elif action == "post" and unposted:
            number, amount, _ = unposted.pop(chance.randrange(len(unposted)))
            books[number] -= amount
        elif action == "return" and returnable:
            number, amount, receipt_id = payment = returnable.pop()
            reverse_receipt(receipt_id=receipt_id, reason="", **world.by_operator)
            truth[number] += amount
            if payment in unposted:
                unposted.remove(payment)
            else:
                books[number] += amount
        else:
            export()
        assert {number: world.invoice(number).outstanding for number in BILLED} == truth
    assert world.run("verify")["ok"]


def plain(cents):
    return Money(cents, "USD").plain


@dataclass(eq=False)
class Paid:
    """The model's own account of one payment, in cents."""

    number: str
    amount: int
    key: str
    state: str = "unseen"  # or pending, failed, here
    applied: int = 0
    spare: int = 0
    posted: int = 0  # what the books show of it
    is_claim: bool = False
    receipt: Receipt | None = None


class Bookkeeping(RuleBasedStateMachine):
    """Every payment names one invoice, so the model needs no matcher of its own."""

    def __init__(self, world):
        super().__init__()
        self.world, self.start = world, transaction.savepoint()
        self.payments, self.collected, self.returns, self.batches, self.lines = [], [], [], [], []

    def teardown(self):
        try:
            assert self.world.run("verify")["ok"]
            self.nobody_who_has_paid_is_asked()
        finally:
            transaction.savepoint_rollback(self.start)

    # The model

    def open_on(self, number):
        return OWED[number] - sum(p.applied for p in self.payments if p.number == number)

    def is_in_step(self, number):
        return all(p.applied == p.posted for p in self.payments if p.number == number)

    def those(self, test):
        return [paid for paid in self.payments if test(paid)]

    def new(self, number, percent):
        # Equal sums from one payer may rightly be taken for one payment, so none are equal.
        amount = max(self.open_on(number) * percent // 100, 5_00)
        while amount in {paid.amount for paid in self.payments}:
            amount += 1
        self.payments.append(Paid(number, amount, f"{len(self.payments) + 1}"))
        return self.payments[-1]

    def arrive(self, paid, amount=None):
        amount = paid.amount if amount is None else amount
        applied = min(amount, self.open_on(paid.number))
        paid.state = "here"
        paid.applied += applied
        paid.spare += amount - applied

    # Money arrives

    @rule(number=numbers, percent=percents)
    def record_by_hand_twice(self, number, percent):
        paid = self.new(number, percent)
        for _ in range(2):
            paid.receipt = record_receipt(
                amount=Money(paid.amount, "USD"),
                reference=number,
                external_id=paid.key,
                **self.world.by_operator,
            )
        self.arrive(paid)

    @rule(number=numbers, percent=percents, is_pending=st.booleans())
    def pay_at_the_link(self, number, percent, is_pending):
        self.collected.append(self.new(number, percent))
        self.provider_reports(-1, "pending" if is_pending else "cleared")

    @precondition(lambda self: self.collected)
    @rule(pick=picks, news=st.sampled_from(["cleared", "failed", "pending"]))
    def provider_reports(self, pick, news):
        paid = self.collected[pick % len(self.collected)]
        if news == "failed":
            fail_pending(external_id=paid.key, reason="", now=self.world.now)
            paid.state = "failed" if paid.state == "pending" else paid.state
            return
        details = {
            "key": paid.key,
            "customer": PAYERS[paid.number],
            "is_pending": news == "pending",
        }
        paid.receipt = collect(self.world, paid.amount / 100, paid.number, **details)
        if paid.state != "here" and news == "cleared":
            self.arrive(paid)
        elif paid.state != "here":
            paid.state = "pending"

    @rule(
        cheques=st.dictionaries(numbers, percents, min_size=1, max_size=3),
        is_lump=st.booleans(),
        is_statement_first=st.booleans(),
    )
    def deposit_cheques(self, cheques, is_lump, is_statement_first):
        batch = [self.new(number, percent) for number, percent in cheques.items()]
        lines = [(f"CHECK {paid.key}", paid.amount, None) for paid in batch]
        if is_lump:
            lines = [(f"DEPOSIT 90{batch[0].key}", sum(paid.amount for paid in batch), None)]
        self.lines += lines
        if is_statement_first:
            self.import_lines(lines, "")
        self.batches.append(batch)
        stored = self.submit(batch)
        for paid in batch:
            paid.receipt = stored.receipts.get(cheque_number=paid.key)
            self.arrive(paid)

    @rule(number=numbers, percent=percents, do_the_books_show_it_first=st.booleans())
    def transfer(self, number, percent, do_the_books_show_it_first):
        paid = self.new(number, percent)
        self.lines.append((f"WIRE {number} X{paid.key}", paid.amount, paid))
        fits = paid.amount <= self.open_on(number) and self.is_in_step(number)
        if do_the_books_show_it_first and fits:
            paid.is_claim, paid.posted = True, paid.amount
            self.export_again()
            self.import_lines(self.lines[-1:], "")

    @precondition(lambda self: self.lines)
    @rule(pick=picks, length=st.integers(1, 5), prefix=st.sampled_from(["", "CREDIT "]))
    def import_a_statement(self, pick, length, prefix):
        self.import_lines(self.lines[pick % len(self.lines) :][:length], prefix)

    def import_lines(self, lines, prefix):
        rows = [("", prefix + words, plain(amount)) for words, amount, _ in lines]
        entries = statement(self.world, *rows)
        for entry, (_, amount, paid) in zip(entries, lines, strict=True):
            assert entry["amount"] == plain(amount)
            if paid and paid.state == "unseen":
                paid.receipt = Receipt.objects.get(pk=entry["id"])
                self.arrive(paid)

    @precondition(lambda self: self.batches)
    @rule(pick=picks)
    def submit_a_batch_again(self, pick):
        self.submit(self.batches[pick % len(self.batches)])

    def submit(self, batch):
        rows = [(PAYERS[p.number], p.key, p.amount / 100, p.number) for p in batch]
        return deposit(self.world, *rows, key=batch[0].key)

    # Money goes back, or is moved

    def here(self):
        return self.those(lambda paid: paid.applied + paid.spare)

    @precondition(lambda self: self.here())
    @rule(pick=picks, percent=percents, cause=st.sampled_from(["refund", "chargeback", "bounced"]))
    def money_goes_back(self, pick, percent, cause):
        paid = self.here()[pick % len(self.here())]
        asked, key = paid.amount * percent // 100, f"return {len(self.returns)}"
        for _ in range(2):
            give_back(self.world, paid.receipt, asked / 100, cause, key=key)
        spare = min(asked, paid.spare)
        applied = min(asked - spare, paid.applied)
        paid.spare -= spare
        paid.applied -= applied
        self.returns.append(
            {"key": key, "paid": paid, "amount": spare + applied, "reopened": applied}
        )

    @precondition(lambda self: self.returns)
    @rule(pick=picks)
    def money_comes_back(self, pick):
        went = self.returns[pick % len(self.returns)]
        get_back(self.world, went["key"])
        if went["reopened"]:
            self.arrive(went["paid"], went["amount"])
        else:
            went["paid"].spare += went["amount"]
        went["amount"] = 0

    @precondition(lambda self: self.here())
    @rule(pick=picks, deed=st.sampled_from(["reverse", "unmatch", "assign"]))
    def a_person_steps_in(self, pick, deed):
        paid = self.here()[pick % len(self.here())]
        receipt = {"receipt_id": paid.receipt.pk, **self.world.by_operator}
        if deed == "reverse":
            reverse(self.world, paid.receipt)
            paid.applied = paid.spare = 0
        elif deed == "unmatch" and not paid.is_claim:  # a claim's fall would stay in the books
            unmatch_receipt(reason="", **receipt)
            paid.applied, paid.spare = 0, paid.applied + paid.spare
            for went in self.returns:
                went["reopened"] *= went["paid"] is not paid
        elif share := min(paid.spare, self.open_on(paid.number)):
            assign_receipt(amounts={self.world.invoice(paid.number).pk: share}, **receipt)
            paid.applied += share
            paid.spare -= share

    # The books

    @precondition(lambda self: self.payments)
    @rule(pick=picks)
    def the_bookkeeper_catches_up(self, pick):
        """With one payment, and with whatever was taken back to make room for it."""
        paid = self.payments[pick % len(self.payments)]
        for other in self.those(lambda other: other is paid or other.applied < other.posted):
            other.posted = other.applied
        self.export_again()

    @rule()
    def export_again(self):
        export(self.world, self.payments)

    # What must hold

    @invariant()
    def nothing_counts_twice(self):
        stored = Invoice.objects.filter(number__in=OWED).values_list("number", "outstanding")
        assert dict(stored) == {number: self.open_on(number) for number in OWED}
        here = sum(paid.applied + paid.spare for paid in self.payments)
        assert received_net() == here / 100
        assert sum(row.amount for row in book_rows()) * 100 == here

    @invariant()
    def received_is_allocated_plus_unallocated(self):
        expected = {
            p.receipt.pk: (p.applied, p.spare) for p in self.those(lambda p: p.state == "here")
        }
        for receipt in Receipt.objects.prefetch_related("allocations"):
            allocated = sum(share.amount for share in receipt.allocations.all())
            assert receipt.amount == allocated + receipt.unallocated
            assert (allocated, receipt.spare) == expected.get(receipt.pk, (0, receipt.amount))

    @rule()
    def nobody_who_has_paid_is_asked(self):
        self.world.tick()
        waiting = self.those(lambda paid: paid.state == "pending")
        for draft in self.world.drafts():
            assert draft["customer"] not in {PAYERS[paid.number] for paid in waiting}
            assert all(self.open_on(number) for number in OWED if number in draft["body"])


def export(world, payments):
    bills = [Bill("INV-9001", "50.00", date(2026, 3, 1), "Cedar Mill")]  # so that it is never empty
    for number, gross in OWED.items():
        if balance := gross - sum(paid.posted for paid in payments if paid.number == number):
            bills.append(
                Bill(number, plain(balance), date(2026, 3, 1), PAYERS[number], plain(gross))
            )
    world.import_books(*bills)


def test_under_any_order_and_repetition_no_payment_counts_twice(world):
    export(world, [])
    quick = settings(
        max_examples=12,
        stateful_step_count=25,
        phases=[Phase.generate],  # shrinking would take minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Bookkeeping(world), settings=quick)
