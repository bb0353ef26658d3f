from datetime import date, time

import pytest

from tests.backoffice.staff import Staff
from tests.backoffice.test_every_url import LISTS
from tests.world import HARBOR, Bill

ALDER = "Alder Inn"


def to_customers(mail_server):
    recipients = [str(message["To"]) for message in mail_server.messages]
    return [to for to in recipients if "ap@" in to]


@pytest.fixture
def lapsed(world, billing, live_by_smtp):
    """Harbor was chased on the trial's last day. Alder's reminder was approved after hours."""
    world.move_to(date(2026, 4, 9))
    billing.chase(Bill("1001", "500.00", due=-40))
    world.import_books(*world.books, Bill("2001", "300.00", due=-40, customer=ALDER))
    world.move_to(date(2026, 4, 9), time(20))
    world.tick()
    assert world.run("approve", "--all")["approved"]
    billing.sweep(on=date(2026, 4, 10))
    assert billing.is_paused
    return billing


def test_nothing_is_sent_until_the_merchant_subscribes(world, lapsed, live_by_smtp):
    world.live_until(date(2026, 4, 21))
    assert to_customers(live_by_smtp) == ["ap@harbor.example"]
    assert any("outreach is paused" in message["Subject"] for message in live_by_smtp.messages)

    lapsed.subscribe()
    assert world.chase() == 2


def test_switching_billing_off_ends_a_lapse(world, lapsed, settings, stripe):
    assert world.chase() == 0
    settings.DUNWELL_BILLING = False
    lapsed.sweep()

    assert (lapsed.is_paused, stripe.requests) == (False, [])
    assert world.ledger("billing.resumed")[0].facts == {"state": "off"}
    assert world.chase() == 1
    assert "Statement for March 2026" in lapsed.page("-statement", month="2026-03")


def test_replies_are_still_read(world, lapsed):
    world.reply("We dispute this invoice.")
    world.tick()

    assert world.case()["holds"] == ["dispute"]


def test_every_page_still_shows(world, lapsed):
    viewer = Staff(world.member("viewer"))

    for name in (*LISTS, "index"):
        assert viewer.open(name).status == 200, name
    assert HARBOR in viewer.open("cases")
    assert "$500.00" in viewer.open("case", world.stored_case())
    assert "outreach is paused" in viewer.open("merchant-billing", world.merchant)


def test_a_customer_can_still_pay(world, lapsed):
    world.run("merchant", "bank_details=Account 12345678")

    page = Staff().request("get", f"/p/{world.stored_case().pay_token}")
    assert page.status == 200
    assert "$500.00" in page
    assert "12345678" in page
    assert "lapsed" not in page

    assert world.pay("500.00", reference="1001")["settlement"] == "FULL"
    assert world.outstanding() is None
    [line] = lapsed.statement(4)["lines"]
    assert (line["fee_usd"], "outside a paid subscription" in line["note"]) == ("0.00", True)
