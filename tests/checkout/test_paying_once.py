"""Where two roads to one debt cross."""

import pytest

from payments.exporting import book_rows
from tests.checkout.payer import Payer
from tests.payments.money import collect
from tests.payments.stripe.steps import sweep
from tests.payments.usdc.wallets import give_wallet
from tests.world import Bill

ALL = {"method": "card", "invoices": ["1001", "1002"]}


def test_a_click_after_paying_shows_the_payment_and_invites_no_other(connected, payer):
    connected.pay(payer.leave_by("pay", **ALL))

    page = payer.post("pay", **ALL)

    assert "has changed" in page
    assert "Nothing was charged" not in page
    assert "Invoice 1001" not in page


def test_while_stripe_cannot_say_nobody_is_told_to_pay_another_way(connected, payer):
    connected.pay(payer.leave_by("pay", **ALL))
    connected.is_down = True

    assert "do not pay again" in payer.post("pay", **ALL)


@pytest.mark.parametrize("has_paid", [True, False])
def test_turning_to_usdc_first_settles_the_card_session(world, settings, connected, has_paid):
    give_wallet(world, settings)
    world.import_books(Bill("1001", "4000.00"))
    payer = Payer(world)
    url = payer.leave_by("pay", method="card", invoices=["1001"])
    if has_paid:
        connected.pay(url)

    page = payer.post("pay", method="usdc", invoices=["1001"])

    assert ("To this address" in page) != has_paid
    assert connected.session_at(url)["status"] != "open"


def test_money_on_its_way_withdraws_an_open_session(world, connected, payer):
    session = connected.session_at(payer.leave_by("pay", **ALL))

    collect(world, 1000, "1001", "1002", method="usdc", is_pending=True)
    sweep(world, minutes=1)

    assert session["status"] == "expired"


def test_a_credit_that_a_pending_debit_took_is_not_given_again(world, connected):
    world.import_books(Bill("1001", "600.00"), Bill("1002", "400.00"), Bill("CN-1", "-100.00"))
    payer = Payer(world)
    debit = connected.pay(payer.leave_by("pay", method="ach", invoices=["1001"]))
    assert "To pay now $400.00" in payer.open("paid")

    connected.pay(payer.leave_by("pay", method="card", invoices=["1002"]))
    connected.clear_debit(debit)
    sweep(world, hours=2)

    assert (debit["amount"], world.case()) == (500_00, None)


@pytest.mark.parametrize(("books_come_first", "left"), [(True, None), (False, "500.00")])
def test_a_card_payment_is_only_a_fall_that_the_books_showed_after_it(
    world, connected, books_come_first, left
):
    half_paid = Bill("1001", "500.00", gross="1000.00")
    world.import_books(Bill("1001", "1000.00"))
    world.wait(days=1)
    if books_come_first:
        world.import_books(half_paid)

    connected.pay(Payer(world).leave_by("pay", method="card", amount="500"))
    world.import_books(half_paid)
    sweep(world, minutes=1)

    assert world.outstanding() == left


def test_a_card_then_the_books_then_the_payout_count_once(world, connected, payer):
    connected.pay(payer.leave_by("pay", method="card", invoices=["1002"]))
    payer.open("paid")
    world.wait(days=2)
    world.import_books(*(bill for bill in world.books if bill.number != "1002"))
    lines = f"Date,Description,Amount,Balance\n{world.today},STRIPE TRANSFER ST-1001,400.00,900.00"

    world.run("import", world.file(lines))

    assert (world.outstanding(), world.case()["holds"], world.worklist()) == ("650.00", [], [])
    assert [row.amount for row in book_rows()] == [400]


@pytest.mark.parametrize(("currency", "amount"), [("JPY", "1200"), ("KWD", "12.340")])
def test_each_currency_is_paid_by_itself_in_its_own_units(world, connected, currency, amount):
    world.import_books(Bill("1001", "600.00"), Bill("1002", amount, currency=currency))
    payer = Payer(world, currency=currency)
    assert payer.post("pay", method="card", invoices=["1001"]).status == 400

    intent = connected.pay(payer.leave_by("pay", method="card", invoices=["1002"]))
    payer.open("paid")

    assert intent["amount"] == int(amount.replace(".", ""))
    assert (world.case(currency=currency), world.outstanding()) == (None, "600.00")


ODD = [
    "",
    "\0",
    "-0",
    "NaN",
    "sNaN",
    "1e999999",
    "1e-9999999",
    "9" * 5000,
    "٣",
    "0001-01-01",
    "{x}",
]
FORMS = {
    "pay": {"method": "card", "amount": "5", "invoices": []},
    "promise": {"day": "2026-03-20", "amount": "5"},
    "dispute": {"note": "No.", "invoices": []},
    "already-paid": {"day": "2026-03-01", "amount": "5", "note": "", "invoices": []},
    "contact": {"name": "Al", "email": "al@x.example", "own_email": "", "note": ""},
}


@pytest.mark.parametrize("page", FORMS)
def test_no_input_breaks_a_form(world, connected, payer, page):
    for field in FORMS[page]:
        for text in ODD:
            response = payer.send("post", page, FORMS[page] | {field: text}, follow=False)
            assert response.status_code in (303, 400, 429), (field, text)
        world.wait(days=1)
    assert payer.send("get", f"invoices/{'9' * 30}.pdf").status_code == 404
