import json
import random
from datetime import date

import pytest

from payments.models import Receipt
from tests.payments.test_receipts import allocations
from tests.world import HARBOR, SHARED, Bill

MATCHING = SHARED / "data/matching"


def statement(world, *lines, day="2026-03-11"):
    """Each line is a payer, a reference and an amount."""
    rows = "".join(
        f"{day},{payer},{reference},{amount},,USD\n" for payer, reference, amount in lines
    )
    file = world.file(f"Date,Payer,Reference,Credit,Debit,Currency\n{rows}", "bank.csv")
    return world.run("import", file)["receipts"]


@pytest.fixture
def owing(world):
    world.import_books(*(Bill(f"INV-{1000 + n}", "100.00", due=n - 30) for n in range(1, 5)))
    return world


@pytest.mark.skipif(not MATCHING.is_dir(), reason="the reference files are absent")
def test_a_months_statement_is_matched_with_nothing_wrong(world):
    world.run("import", MATCHING / "invoices.csv")
    world.wait(days=1)
    expected = json.loads((MATCHING / "expected.json").read_text())

    for _ in range(2):
        receipts = world.run("import", MATCHING / "statement.csv")["receipts"]
        found = [(receipt["settlement"], allocations(receipt)) for receipt in receipts]
        assert found == [(line["settlement"], line["allocations"]) for line in expected]
    assert world.run("verify")["ok"]


def test_identical_twins_are_two_payments_and_an_overlap_adds_only_what_is_new(owing):
    twin = ("HARBOR CAFE", "PAYMENT", "100.00")
    first = statement(owing, twin, twin)

    second = statement(owing, twin, twin, twin)

    assert [allocations(r) for r in second] == [{f"INV-100{n}": "100.00"} for n in (1, 2, 3)]
    assert (second[:2], owing.outstanding()) == (first, "100.00")


def test_the_same_line_in_another_format_is_not_a_second_payment_but_another_payers_is(owing):
    [first] = statement(owing, ("HARBOR CAFE LLC", "INV-1001", "100.00"))

    [again] = statement(owing, ("", "ACH CREDIT HARBOR CAFE L INV1001", "100.00"))
    [other] = statement(owing, ("HARBOR CAFE LLC", "INV-1002", "100.00"))

    assert (again["id"], allocations(other)) == (first["id"], {"INV-1002": "100.00"})


@pytest.mark.parametrize(
    ("line", "receipts"),
    [
        (("", "CHEQUE DEPOSIT", "100.00"), 1),
        ((HARBOR, "INV-1001", "100.00"), 1),
        ((HARBOR, "INV-1002", "100.00"), 2),
    ],
)
def test_money_that_a_person_recorded_is_not_recorded_again(owing, line, receipts):
    owing.pay("100.00", reference="INV-1001", date="2026-03-08")

    for _ in range(2):
        statement(owing, line)

    assert Receipt.objects.count() == receipts


def test_a_line_that_names_its_invoice_is_not_beaten_to_it_by_a_guess(owing):
    guess, named = statement(owing, (HARBOR, "", "100.00"), (HARBOR, "INV-1001", "100.00"))

    assert (allocations(guess), allocations(named)) == (
        {"INV-1002": "100.00"},
        {"INV-1001": "100.00"},
    )


def test_a_stripe_payout_is_no_customers_payment(owing):
    [payout] = statement(owing, ("STRIPE PAYMENTS", "TRANSFER 1001", "100.00"))

    assert (payout["allocations"], owing.worklist(), owing.case()["holds"]) == ([], [], [])


def test_a_returned_item_pays_nothing(owing):
    [returned] = statement(owing, (HARBOR, "RETURNED PAYMENT", "100.00"))

    assert (returned["settlement"], owing.outstanding()) == ("UNMATCHED", "400.00")


def test_an_old_line_with_no_reference_is_not_taken_for_a_newer_invoice(owing):
    [old] = statement(owing, (HARBOR, "", "100.00"), day="2026-01-15")

    assert (old["settlement"], owing.outstanding()) == ("UNMATCHED", "400.00")


def test_a_deposit_that_the_first_export_already_showed_changes_no_balance(world):
    world.import_books(Bill("INV-1001", "700.00", gross="1000.00"))

    statement(world, (HARBOR, "INV-1001", "300.00"), day="2026-03-02")

    assert (world.outstanding(), world.run("verify")["ok"]) == ("700.00", True)


def test_a_statement_stops_an_approved_reminder(owing):
    owing.tick()
    owing.run("approve", "--all")

    statement(owing, (HARBOR, "", "400.00"))

    assert owing.tick()["sent"] == 0


def test_a_date_in_the_future_stores_nothing(owing):
    text = "Date,Payer,Reference,Credit,Debit\n2026-03-11,A,,5.00,\n2026-11-03,B,,5.00,\n"

    assert "row 3" in owing.refusal("import", owing.file(text))
    assert not Receipt.objects.exists()


@pytest.mark.parametrize("seed", range(5))
def test_no_order_or_repetition_of_statements_and_exports_counts_a_payment_twice(world, seed):
    chance = random.Random(seed)
    bills = [Bill(f"INV-{1000 + n}", f"{100 + 7 * n}.00", date(2026, 3, 1)) for n in range(8)]
    lines = [(HARBOR, bill.number, bill.open) for bill in bills[:6]]
    world.import_books(*bills)

    for _ in range(8):
        if chance.random() < 0.6:
            statement(world, *chance.sample(lines, chance.randint(1, 4)))
        else:  # the bookkeeper enters one more of them, whether or not we have seen it
            world.import_books(*world.books[len(world.books) > 2 :])
    statement(world, *lines)

    assert (Receipt.objects.count(), world.outstanding()) == (6, "291.00")
    assert {receipt.settlement for receipt in Receipt.objects.all()} == {"FULL"}
    assert world.run("verify")["ok"]


def test_a_receipt_that_one_format_confirmed_is_known_in_another(owing):
    owing.pay("100.00", reference="INV-1001", date="2026-03-08")

    statement(owing, ("HARBOR CAFE LLC", "PAYMENT", "100.00"))
    statement(owing, ("", "ACH CREDIT HARBOR CAFE L", "100.00"))

    assert Receipt.objects.count() == 1


def test_a_bare_line_does_not_take_the_receipt_that_another_line_names(owing):
    statement(owing, ("HARBOR CAFE LLC", "INV-1001", "100.00"))

    bare, named = statement(owing, ("", "DEPOSIT", "100.00"), ("HARBOR CAFE", "INV1001", "100.00"))

    assert (bare["settlement"], named["settlement"]) == ("UNMATCHED", "FULL")
