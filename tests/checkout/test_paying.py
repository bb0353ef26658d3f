from datetime import date

import pytest
from playwright.sync_api import expect

from accounts.models import Merchant
from cases.holds import narrow_dispute
from cases.promises import record_plan
from payments.stripe.models import Mandate
from tests.browser import PHONE, browser_page
from tests.checkout.payer import Payer
from tests.payments.usdc.wallets import ADDRESSES, give_wallet
from tests.world import Bill, text_of


@pytest.fixture
def pay(connected, payer):
    """Goes to Stripe, pays there, and comes back. No webhook arrives."""

    def pay(method="card", **form):
        intent = connected.pay(payer.leave_by("pay", method=method, **form))
        return intent, payer.open("paid")

    return pay


def left(world):
    return {invoice["number"]: invoice["outstanding"] for invoice in world.case()["invoices"]}


@pytest.mark.parametrize(
    ("form", "charged", "still_open"),
    [
        ({"invoices": ["1001", "1002"]}, 1000_00, {"1003": "50.00"}),
        ({"invoices": ["1002"]}, 400_00, {"1001": "600.00", "1003": "50.00"}),
        ({"amount": "700"}, 700_00, {"1002": "300.00", "1003": "50.00"}),
        (
            {"invoices": ["1002"], "amount": "0.75"},
            75,
            {"1001": "600.00", "1002": "399.25", "1003": "50.00"},
        ),
    ],
)
def test_the_money_pays_what_the_customer_chose(world, pay, form, charged, still_open):
    intent, page = pay(**form)

    assert (intent["amount"], left(world)) == (charged, still_open)
    assert "Your payment has arrived" in page


def test_the_page_asks_for_the_sum_that_the_reminder_did(world, connected, payer):
    world.import_books(*world.books, Bill("CN-1", "-30.00"))
    part = {"invoice_id": world.invoice("1001").pk, "amount": 100_00}
    narrow_dispute(hold_id=world.hold("dispute").pk, **part, **world.by_operator)
    world.chase()
    [reminder] = [message for message in world.mail() if "harbor" in message["To"]]
    assert "Total overdue: $870.00" in text_of(reminder)
    assert "To pay now $870.00" in payer.open()

    connected.pay(payer.leave_by("pay", method="card", invoices=["1001", "1002"]))
    payer.open("paid")

    assert left(world) == {"1001": "100.00", "1003": "50.00"}


def test_a_debit_on_its_way_cannot_be_paid_again_but_the_rest_can(world, pay, payer):
    _, page = pay("ach", invoices=["1001"])

    assert "Your payment of $600.00 is on its way" in page
    assert "has arrived" not in page
    assert "To pay now $400.00" in page
    assert "has changed" in payer.post("pay", method="card", invoices=["1001"])


@pytest.mark.parametrize(
    ("form", "fault"),
    [
        ({}, "Choose at least one invoice"),
        ({"amount": "1050.01"}, "no more than is outstanding"),
        ({"amount": "400.01", "invoices": ["1002"]}, "no more than is outstanding"),
        ({"amount": "NaN"}, "must be more than nothing"),
        ({"amount": "0.10"}, "not available for this amount"),
        ({"invoices": ["7007"]}, "has changed"),
        ({"invoices": ["1001"], "method": "usdc"}, "not available"),
    ],
)
def test_what_cannot_be_paid_says_why_and_opens_nothing(connected, payer, form, fault):
    page = payer.post("pay", **{"method": "card"} | form)

    assert (page.status, fault in page) == (400, True)
    assert connected.all("checkout.session") == []


def test_a_method_that_the_merchant_turned_off_is_neither_shown_nor_taken(world, connected, payer):
    world.run("policy", "payment_methods=ach")

    assert "Pay by card" not in payer.open()
    assert payer.post("pay", method="card", invoices=["1001"]).status == 400


def test_coming_back_without_paying_claims_nothing(connected, payer):
    payer.leave_by("pay", method="card", invoices=["1001"])

    assert "arrived" not in payer.open("paid")


def test_a_lapsed_subscription_never_blocks_a_payment(world, pay):
    Merchant.objects.update(lapsed_since=world.now)

    pay(invoices=["1001", "1002", "1003"])

    assert world.case() is None


def test_usdc_shows_the_customers_own_address_but_not_on_the_lite_route(world, settings, payer):
    give_wallet(world, settings)
    assert "USDC" not in payer.open()
    world.import_books(Bill("1001", "4000.00"))

    page = payer.post("pay", method="usdc", invoices=["1001"])

    assert all(shown in page for shown in ("4000", "only on Base", ADDRESSES[1]))
    assert "<svg" in page.html


def test_automatic_payments_need_the_mandate_and_can_be_stopped(world, connected, payer):
    dates = [(date(2026, 3, 18), 500_00), (date(2026, 4, 17), 500_00)]
    ids = [world.invoice(number).pk for number in ("1001", "1002")]
    record_plan(
        case_id=world.stored_case().pk, instalments=dates, invoice_ids=ids, **world.by_operator
    )
    connected.pay(payer.leave_by("autopay/start"), kind="card")

    page = payer.open("autopay")
    terms = page.inputs["terms"]
    assert "card ending 4242 as follows: $500.00 (March 18, 2026); $500.00 (April 17" in terms
    payer.post("autopay", signer="Dana Reyes", terms="I agree to less.")
    assert Mandate.objects.get().status == "saved"

    assert "paid automatically" in payer.post("autopay", signer="Dana Reyes", terms=terms)
    assert (Mandate.objects.get().signer, Mandate.objects.get().text) == ("Dana Reyes", terms)
    world.move_to(date(2026, 3, 16))
    world.tick()
    assert any("your saved payment method" in draft["body"] for draft in world.drafts())

    assert "have stopped" in payer.post("autopay/stop")
    assert Mandate.objects.get().status == "cancelled"


@pytest.mark.django_db(transaction=True)
def test_on_a_phone_one_click_leads_to_paying(live_server, settings, world, connected):
    settings.DUNWELL_BASE_URL = live_server.url
    world.import_books(Bill("1001", "600.00"), Bill("1002", "50.00", due=20))
    link = live_server.url + Payer(world).link

    with browser_page(PHONE) as page:
        page.goto(link)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        expect(page.locator("output")).to_have_text("$600.00")
        page.get_by_label("Invoice 1002").check()
        expect(page.locator("output")).to_have_text("$650.00")
        page.get_by_role("button", name="Pay by card").click()
        page.get_by_role("button", name="Pay").click()
        expect(page.get_by_role("main")).to_contain_text("Nothing to pay")

    assert world.case() is None
