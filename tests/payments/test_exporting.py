import csv
from datetime import date
from decimal import Decimal

import pytest

from tests.payments.money import collect, deposit, get_back, give_back, reverse
from tests.payments.test_statements import statement
from tests.world import HARBOR, Bill


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(Bill("INV-1001", "100.00", due=-20), Bill("INV-1002", "250.00"))


def rows(world, *options):
    return [
        (row["type"], row["invoice"], row["amount"], row["in_the_books"])
        for row in world.run("receipts", *options)
    ]


def test_each_invoice_paid_has_a_row_that_says_whether_the_books_show_it(world):
    collect(world, 360, "INV-1001", "INV-1002")
    world.import_books(world.books[1])

    assert rows(world) == [
        ("payment", "INV-1001", "100.00", "yes"),
        ("payment", "INV-1002", "250.00", "no"),
        ("unallocated", "", "10.00", ""),
    ]


def test_what_went_back_is_in_its_own_period_and_leaves_the_earlier_total_alone(world):
    receipt = collect(world, 250, "INV-1002")
    world.import_books(world.books[0])
    world.move_to(date(2026, 4, 1))
    give_back(world, receipt, 50)

    assert rows(world, "--to", "2026-03-31") == [
        ("payment", "INV-1002", "200.00", "yes"),
        ("later returned", "", "50.00", ""),
    ]
    assert rows(world, "--from", "2026-04-01") == [("refund", "", "-50.00", "")]

    world.move_to(date(2026, 5, 1))
    get_back(world)
    assert rows(world, "--from", "2026-05-01") == [("refund undone", "", "50.00", "")]
    for options in (["--to", "2026-03-31"], []):
        assert sum(Decimal(amount) for _, _, amount, _ in rows(world, *options)) == 250


def test_payouts_lumps_and_pending_money_are_not_counted(world):
    collect(world, 5, "INV-1002", is_pending=True)
    batch = deposit(world, (HARBOR, "1", 100, "INV-1001"), (HARBOR, "2", 250, "INV-1002"))
    reverse(world, batch.receipts.get(cheque_number="2"))
    statement(world, ("", "DEPOSIT", "350.00"), ("STRIPE", "PAYOUT", "90.00"))

    assert [row[::2] for row in rows(world)] == [
        ("payment", "100.00"),
        ("later returned", "250.00"),
        ("reversal", "-250.00"),
    ]
    assert "3 rows: $100.00 received net." in world.attempt("receipts").out


def test_the_file_keeps_names_as_text_and_amounts_as_numbers(world):
    world.pay("12.50", payer="=1+1 海港", reference="-2")
    give_back(world, collect(world, 100, "INV-1001"), 100)
    path = world.home / "receipts.csv"

    world.run("receipts", "--csv", path)

    assert path.read_bytes().startswith(b"\xef\xbb\xbfDate,")
    stray, _, refund = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (stray["Payer"], stray["Reference"]) == ("'=1+1 海港", "'-2")
    assert (refund["Date"], refund["Amount"], refund["Method"]) == ("2026-03-11", "-100.00", "card")


def test_bad_options_are_refused_with_their_cause(world):
    assert "after the last" in world.refusal(
        "receipts", "--from", "2026-04-01", "--to", "2026-03-01"
    )
    assert "cannot be written" in world.refusal("receipts", "--csv", world.home / "no" / "a.csv")
    assert rows(world, "--from", "0001-01-01", "--to", "9999-12-31") == []


def test_a_debit_is_in_the_period_in_which_it_cleared(world):
    collect(world, 100, "INV-1001", is_pending=True)
    world.move_to(date(2026, 4, 1))

    collect(world, 100, "INV-1001")

    assert (len(rows(world, "--to", "2026-03-31")), len(rows(world, "--from", "2026-04-01"))) == (
        0,
        1,
    )
