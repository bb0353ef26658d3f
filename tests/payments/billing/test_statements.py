import csv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, time
from decimal import Decimal
from random import Random

import pytest
from django.db import connection
from django.test import override_settings

from payments.billing.models import Statement
from payments.models import ReturnCause
from payments.receipts import assign_receipt, reverse_receipt, unmatch_receipt
from payments.returns import return_money, undo_return
from tests.backoffice.staff import url
from tests.fakes.stripe import LIVE_PLATFORM_KEY, FakeStripe, connect
from tests.fakes.stripe_api import RATE_LIMITED
from tests.payments.stripe.steps import checkout, sweep
from tests.world import Bill

# Working days, early in each month.
MAY, JUNE, JULY, AUGUST = date(2026, 5, 5), date(2026, 6, 2), date(2026, 7, 7), date(2026, 8, 4)


def give_back(world, receipt_id, dollars, name="re_1"):
    details = {"cause": ReturnCause.CHARGEBACK, "external_id": name, "reason": ""}
    return_money(receipt_id=receipt_id, amount=dollars * 100, **details, **world.by_operator)


def test_our_fee_is_withdrawn_when_a_card_payment_is_charged_back(world, paying):
    paying.chase(Bill("1001", "800.00", due=-60))
    with FakeStripe() as cards:
        at_the_merchants_stripe = override_settings(
            STRIPE_API_URL=cards.url, STRIPE_SECRET_KEY=LIVE_PLATFORM_KEY
        )
        with at_the_merchants_stripe:
            connect(world, cards)
            intent = cards.pay(checkout(world))
            sweep(world, minutes=1)
        paying.sweep(on=MAY)
        with at_the_merchants_stripe:
            cards.dispute(intent, status="lost")
            sweep(world, minutes=10)
    paying.sweep(on=JUNE)

    assert paying.fees(4) == [("recovered", "40.00")]
    assert paying.fees(5) == [("withdrawn", "-40.00"), ("carried_forward", "40.00")]


def test_a_month_closes_at_the_merchants_midnight_and_is_billed_once(world, paying, stripe):
    paying.recover("1001", "800.19")
    assert (paying.statement(4)["closed"], paying.statement(4)["due"]) == (False, "40.00")

    world.move_to(date(2026, 4, 30), time(23, 59))
    paying.sweep()
    assert stripe.shares == []

    world.wait(minutes=1)
    for day in (None, None, MAY, JUNE):
        paying.sweep(on=day)
    [item] = stripe.all("invoiceitem")
    assert (item["amount"], item["currency"]) == (4000, "usd")
    assert item["description"] == "Share of cash recovered, April 2026"
    assert stripe.renew()["total"] == 9900 + 4000
    assert len(world.ledger("billing.share_sent")) == 1
    assert "April 2026: a share of $40.00." in world.attempt("billing").out
    assert world.run("verify")["ok"]


@pytest.mark.parametrize("hours", [1, 72])
def test_a_share_whose_answer_was_lost_is_not_sent_twice(world, paying, stripe, hours):
    paying.recover("1001", "800.00")
    stripe.answers_to_lose = 1
    paying.sweep(on=MAY)
    assert (stripe.shares, paying.statement(4)["sent"]) == ([4000], False)

    world.wait(hours=hours)
    stripe.renew()
    paying.sweep()

    assert (stripe.shares, paying.statement(4)["sent"]) == ([4000], True)


@pytest.mark.django_db(transaction=True)
def test_two_workers_at_once_close_and_bill_a_month_once(world, paying, stripe):
    paying.recover("1001", "800.00")
    world.move_to(MAY)

    def work(_):
        with closing(connection):
            paying.sweep()

    with ThreadPoolExecutor(2) as workers:
        list(workers.map(work, range(2)))

    assert (stripe.shares, paying.fees(4)) == ([4000], [("recovered", "40.00")])
    assert len(world.ledger("billing.share_sent")) == 1


def test_months_that_were_missed_are_each_billed(world, paying, stripe):
    paying.recover("1001", "800.00")
    world.move_to(MAY)
    paying.recover("1002", "200.00")
    stripe.refusals = [RATE_LIMITED]
    paying.sweep(on=JULY)
    paying.sweep()

    assert stripe.shares == [4000, 1000]


def test_nothing_recovered_in_the_trial_is_charged_however_late_it_is_recorded(
    world, billing, live_by_smtp
):
    billing.subscribe()
    world.move_to(date(2026, 4, 7))
    billing.chase(Bill("1001", "500.00", due=-60), Bill("1002", "300.00", due=-60))
    world.move_to(date(2026, 4, 20))
    world.pay("500.00", reference="1001", date="2026-04-09")
    world.pay("300.00", reference="1002", date="2026-04-10")

    assert billing.fees(4) == [("recovered", "0.00"), ("recovered", "15.00")]
    assert "during the trial" in billing.page("-statement")


def test_a_returned_payment_withdraws_the_fee_and_the_credit_carries_forward(world, paying, stripe):
    receipt = paying.recover("1001", "800.00")
    paying.sweep(on=MAY)
    reverse_receipt(receipt_id=receipt, reason="Returned.", **world.by_operator)
    paying.recover("1002", "200.00")
    paying.sweep(on=JULY)
    paying.recover("1003", "1000.00")
    paying.sweep(on=AUGUST)

    assert paying.fees(4) == [("recovered", "40.00")]
    assert paying.fees(5) == [
        ("withdrawn", "-40.00"),
        ("recovered", "10.00"),
        ("carried_forward", "30.00"),
    ]
    assert paying.fees(6) == [("brought_forward", "-30.00"), ("carried_forward", "30.00")]
    assert paying.fees(7) == [("recovered", "50.00"), ("brought_forward", "-30.00")]
    assert stripe.shares == [4000, 2000]


def test_a_withdrawal_gives_back_only_what_the_cap_let_us_charge(world, paying, stripe):
    receipt = paying.recover("1001", "30000.00")
    paying.sweep(on=MAY)
    give_back(world, receipt, 4000)
    paying.sweep(on=JUNE)
    give_back(world, receipt, 26000, "re_2")

    assert paying.fees(4) == [("recovered", "1500.00"), ("cap", "-500.00")]
    assert paying.fees(5) == [("withdrawn", "-200.00"), ("cap", "200.00")]
    assert (stripe.shares, paying.statement(6)["carried_forward"]) == ([100000], "-1000.00")


def test_money_keeps_the_terms_of_its_own_month(world, paying, settings):
    receipt = paying.recover("1001", "800.00")
    paying.sweep(on=MAY)
    settings.DUNWELL_BILLING_PERCENT, settings.DUNWELL_BILLING_CAP = Decimal("7.5"), Decimal(20)
    give_back(world, receipt, 200)
    paying.recover("1002", "400.00")

    assert paying.fees(5) == [("withdrawn", "-10.00"), ("recovered", "30.00"), ("cap", "-10.00")]
    assert "The share is 7.5%, up to $20.00" in paying.page("-statement")
    assert "The share is 5%, up to $1,000.00" in paying.page("-statement", month="2026-04")


def test_a_match_made_or_moved_after_its_month_closed_is_billed_once(world, paying, stripe):
    paying.chase(Bill("1001", "800.00", due=-60), Bill("1002", "900.00", due=-60))
    receipt = int(world.pay("600.00", payer="Somebody Else")["id"])

    def assign(number):
        amounts = {world.invoice(number).pk: 60000}
        assign_receipt(receipt_id=receipt, amounts=amounts, **world.by_operator)

    paying.sweep(on=MAY)
    assign("1001")
    paying.sweep(on=JUNE)
    unmatch_receipt(receipt_id=receipt, reason="Wrong one.", **world.by_operator)
    assign("1002")
    paying.sweep(on=JULY)

    assert (paying.fees(4), paying.fees(5)) == ([], [("recovered", "30.00")])
    assert paying.fees(6) == [("withdrawn", "-30.00"), ("recovered", "30.00")]
    assert stripe.shares == [3000]


def test_other_currencies_are_listed_apart_and_earn_no_fee(paying):
    paying.recover("1001", "800.00")
    paying.recover("1002", "700.00", currency="EUR")

    page = paying.page("-statement")
    assert "Recovered in EUR, less withdrawals €700.00" in page
    assert "Recovered in USD, less withdrawals $800.00" in page
    assert paying.fees(4) == [("recovered", "40.00"), ("recovered", "0.00")]


def test_after_cancelling_the_last_share_gets_one_invoice_of_its_own(world, paying, stripe):
    paying.chase(Bill("1001", "800.00", due=-60), Bill("1002", "500.00", due=-60))
    world.pay("800.00", reference="1001")
    world.move_to(date(2026, 4, 20))
    stripe.end()
    world.pay("500.00", reference="1002")
    stripe.answers_to_lose = 1
    paying.sweep(on=MAY)
    stripe.answers_to_lose = 1
    paying.sweep()
    paying.sweep(on=JUNE)

    _, last = stripe.all("invoice")
    assert (last["total"], last["auto_advance"]) == (4000, True)


def test_free_time_granted_later_leaves_past_months_alone(paying, stripe):
    paying.recover("1001", "800.00")
    paying.sweep(on=MAY)
    stripe.change(status="trialing", trial_end=int(paying.world.now.timestamp()) + 10**6)
    paying.deliver()

    assert paying.fees(5) == []


@pytest.mark.parametrize("seed", range(3))
def test_whatever_goes_back_and_forth_the_total_is_what_hindsight_would_bill(
    world, paying, stripe, settings, seed
):
    settings.DUNWELL_BILLING_CAP = Decimal(60)
    random, kept, returns = Random(seed), {}, {}
    for month in (MAY, JUNE, JULY, AUGUST):
        dollars = random.randrange(500, 2500)
        kept[paying.recover(f"10{month.month}", f"{dollars}.00")] = dollars
        paying.sweep(on=month)
        for receipt in kept:
            if receipt in returns:
                undo_return(external_id=f"{receipt}", reason="Won.", **world.by_operator)
                kept[receipt] += returns[receipt]
                returns[receipt] = 0
            elif random.random() < 0.6:
                returns[receipt] = random.choice([kept[receipt], random.randrange(1, 500)])
                give_back(world, receipt, returns[receipt], f"{receipt}")
                kept[receipt] -= returns[receipt]
    paying.sweep(on=date(2026, 9, 1))

    credit = Statement.objects.latest("month").carried_forward.minor
    assert sum(stripe.shares) + credit == sum(min(5 * dollars, 6000) for dollars in kept.values())
    assert min(stripe.shares) > 0


def test_the_statement_itemises_and_downloads_with_text_as_text(world, paying):
    name = "=SUM(A1) <script>alert(1)</script>"
    paying.chase(Bill("1001", "800.00", due=-60, customer=name, email="ap@sum.example"))
    world.wait(days=2)
    receipt = world.pay("900.00", reference="1001")["id"]
    paying.sweep(on=MAY)

    page = paying.page("-statement", month="2026-04")
    assert f"{name}, 1001 : $800.00" in page
    assert "Received 17 Apr 2026, 62 days overdue, after a contact on 15 Apr 2026" in page
    assert "<script>alert" not in page.html
    path = url("merchant-billing-statement", world.merchant)
    download = paying.signed_in.client.get(path, {"month": "2026-04", "format": "csv"})
    assert "dunwell-northwind-supply-2026-04.csv" in download["Content-Disposition"]
    _, row = csv.reader(download.content.decode("utf-8-sig").splitlines())
    assert row[:5] == ["recovered", "2026-04-17", f"'{name}", "1001", receipt]
    assert row[5:] == ["62", "2026-04-15", "800.00", "USD", "40.00", ""]
    assert "62  2026-04-15  800.00" in world.attempt("billing", "--month", "2026-04").out


@pytest.mark.parametrize(
    ("month", "cause"),
    [("April", "not a month"), ("2026-13", "not a month"), ("2031-01", "no statement for")],
)
def test_a_month_with_no_statement_is_refused_by_name(world, billing, month, cause):
    assert cause in world.refusal("billing", "--month", month)
    assert cause in billing.page("-statement", month=month)
