import pytest

from tests.payments.test_receipts import allocations
from tests.world import HARBOR, Bill

PIKE = "Pike Roofing"


@pytest.fixture
def books(world):
    world.import_books(
        Bill("INV-1041", "100.00", due=-30),
        Bill("INV-1042", "250.00", due=-20),
        Bill("INV-1043", "100.00", due=-10),
        Bill("INV-1044", "150.00", due=20),
        Bill("2026/0077", "90.00", customer=PIKE),
        Bill("5120", "700.00", customer=PIKE, currency="EUR"),
    )
    return world


@pytest.mark.parametrize(
    ("amount", "details", "settlement", "paid"),
    [
        ("250", {"reference": "inv1042"}, "FULL", {"INV-1042": "250.00"}),
        ("250", {"reference": "Paying 1042, thanks"}, "FULL", {"INV-1042": "250.00"}),
        ("50", {"reference": "invoice #1042"}, "PARTIAL", {"INV-1042": "50.00"}),
        (
            "350",
            {"reference": "INV 1042 & 1043"},
            "FULL",
            {"INV-1042": "250.00", "INV-1043": "100.00"},
        ),
        ("90", {"reference": "2026-0077"}, "FULL", {"2026/0077": "90.00"}),
        ("700", {"reference": "5120", "currency": "eur"}, "FULL", {"5120": "700.00"}),
        ("100", {"payer": "HARBOR CAFE"}, "FULL", {"INV-1041": "100.00"}),
        ("40", {"payer": "Pike Roofing, Inc."}, "PARTIAL", {"2026/0077": "40.00"}),
        (
            "450",
            {"payer": HARBOR},
            "FULL",
            {"INV-1041": "100.00", "INV-1042": "250.00", "INV-1043": "100.00"},
        ),
        ("250", {"payer": HARBOR}, "UNMATCHED", {}),  # one invoice, or two others
        ("33", {"payer": HARBOR}, "UNMATCHED", {}),
        ("90", {}, "UNMATCHED", {}),
        ("20", {"reference": "cheque 1042"}, "UNMATCHED", {}),
        ("250", {"reference": "INV-1042", "payer": PIKE}, "UNMATCHED", {}),
        ("700", {"reference": "5120"}, "UNMATCHED", {}),  # dollars, for an invoice in euros
    ],
)
def test_what_a_receipt_pays(books, amount, details, settlement, paid):
    receipt = books.pay(amount, **details)

    assert (receipt["settlement"], allocations(receipt)) == (settlement, paid)
    assert books.run("verify")["ok"]


def test_one_transfer_for_five_invoices_is_one_receipt_with_five_allocations(world):
    world.import_books(*(Bill(f"10{n}", "100.00") for n in range(5)))

    receipt = world.pay("500.00", payer=HARBOR)

    assert (receipt["settlement"], len(receipt["allocations"])) == ("FULL", 5)


def test_a_receipt_in_doubt_holds_everyone_whom_it_names(books):
    books.pay("250", reference="INV-1042", payer=PIKE)

    assert books.case()["holds"] == books.case(PIKE)["holds"] == ["unclaimed_cash"]
