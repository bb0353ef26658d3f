from datetime import date, time, timedelta

import pytest

from cases.consumers import switch_consumers
from cases.customers import change_customer, choose_route, set_contact
from cases.models import ContactRole
from compliance.vocabulary import Label, Route
from outreach.labels import choose_label
from tests.world import HARBOR, Bill, text_of


def test_a_silent_customer_gets_each_stage_on_its_day_and_then_a_person(world):
    world.import_books(Bill("1001", "500.00", date(2026, 3, 31)))

    world.live_until(date(2026, 6, 1))

    assert world.sent() == [
        (date(2026, 3, 24), "pre_notice"),
        (date(2026, 4, 7), "friendly"),
        (date(2026, 4, 30), "firm"),
    ]
    assert world.worklist() == ["left_to_a_person"]

    world.pay("500.00", reference="1001")
    world.tick()
    assert world.worklist() == []


def test_a_backlog_gets_one_friendly_message_and_then_the_usual_gap(world):
    world.import_books(Bill("1001", "500.00", due=-90))
    world.chase()

    world.live_until(date(2026, 4, 10))

    assert world.sent() == [(date(2026, 3, 11), "friendly"), (date(2026, 3, 18), "firm")]


def test_a_debt_that_was_already_chased_starts_at_firm(world):
    world.run("policy", "already_chased=true")
    world.import_books(Bill("1", "5.00", due=-90), Bill("2", "5.00", due=-9, customer="Pike"))

    world.tick()

    assert {d["customer"]: d["stage"] for d in world.drafts()} == {
        HARBOR: "firm",
        "Pike": "friendly",
    }


def test_ten_invoices_make_one_email_that_lists_them_all(world):
    bills = [Bill(f"A-{n}", "10.00", due=-10 - n) for n in range(10)]
    world.import_books(*bills, Bill("A-99", "7.00", due=20))

    world.chase()

    [message] = world.mail()
    text, html = text_of(message), message.get_body(["html"]).get_content()
    assert all(bill.number in text and bill.number in html for bill in bills)
    assert (
        "Total overdue: $100.00\n\nNot yet due, and not in the total above:\n  Invoice A-99" in text
    )
    assert world.case()["pay_link"] in text
    assert world.case()["pay_link"] in html


def test_currencies_are_never_added(world):
    world.import_books(Bill("1", "5749.99"), Bill("2", "700.00", currency="EUR"))

    world.tick()

    dollars, euros = (draft["body"] for draft in world.drafts())
    assert "Total overdue: $5,749.99" in dollars
    assert "Total overdue: €700.00" in euros
    assert world.case()["pay_link"] != world.case(currency="EUR")["pay_link"]


def test_routes_and_messages_use_the_outstanding_and_never_the_gross(world):
    world.import_books(Bill("1001", "600.00", gross="50000.00"))

    world.chase()

    assert world.case()["route"] == "lite"
    assert "$600.00" in text_of(world.mail()[0])
    assert "50,000" not in text_of(world.mail()[0])


def test_a_due_date_is_a_date_and_days_are_counted_where_the_customer_is(world):
    world.import_books(Bill("1001", "500.00", date(2026, 3, 31)))
    world.run("policy", "pre_notice=false", "books_fresh_days=45")
    details = {"timezone": "America/Sao_Paulo", "country": "BR"}
    change_customer(customer_id=world.customer().pk, values=details, **world.by_operator)

    world.move_to(date(2026, 4, 6), time(22, 59))  # the 7th in UTC, but 23:59 in São Paulo
    assert world.tick()["drafted"] == 0
    world.wait(minutes=1)
    assert world.tick()["drafted"] == 1
    assert "due on 31 March 2026" in world.drafts()[0]["body"]


@pytest.mark.parametrize(
    ("amount", "currency", "due", "route"),
    [
        ("2999.99", "USD", -10, "lite"),
        ("3000.00", "USD", -10, "in_spot"),
        ("40000.00", "USD", -10, "in_spot"),
        ("40000.01", "USD", -10, "attorney"),
        ("90000.00", "USD", 10, "lite"),
        ("90000", "JPY", -10, "lite"),
    ],
)
def test_the_route_goes_by_what_is_overdue(world, amount, currency, due, route):
    world.import_books(Bill("1", amount, due=due, currency=currency))

    assert world.case(currency=currency)["route"] == route


def test_an_attorney_case_goes_to_a_person_whose_route_then_stays(world):
    world.import_books(Bill("1", "50000.00"))
    assert (world.chase(), world.worklist()) == (0, ["left_to_a_person"])

    choose_route(
        case_id=world.stored_case().pk, route=Route.IN_SPOT, reason="", **world.by_operator
    )
    world.import_books(*world.books, Bill("2", "9000.00"))

    assert (world.chase(), world.case()["route"], world.worklist()) == (1, "in_spot", [])


def test_a_young_invoice_does_not_inherit_an_old_ones_stage(world):
    world.import_books(Bill("1001", "500.00", due=-90), Bill("1002", "70.00", due=2))
    world.chase()
    world.live_until(date(2026, 3, 19))
    assert "Invoice 1002, due March 13, 2026: $70.00\n  Total overdue" in text_of(world.mail()[1])

    world.pay("500.00", reference="1001")
    world.live_until(date(2026, 4, 15))

    assert world.sent()[2:] == [(date(2026, 3, 20), "thank_you"), (date(2026, 4, 13), "firm")]


def test_usually_pays_on_day_twenty_moves_the_whole_cadence(world):
    world.import_books(Bill("1001", "500.00", date(2026, 3, 10)))
    world.run("policy", "pays_on_day=20", "--customer", HARBOR)

    world.live_until(date(2026, 4, 8))

    assert world.sent() == [(date(2026, 4, 6), "friendly")]


@pytest.mark.parametrize("is_reliable", [False, True])
def test_pre_notices_come_at_most_once_a_month_and_stop_for_a_reliable_payer(world, is_reliable):
    world.import_books(*(Bill(f"{n}00", "10.00", due=8 + 7 * n) for n in range(1, 7)))

    if not is_reliable:
        slow = {"label": Label.SLOW_PAYER, "reason": ""}
        choose_label(customer_id=world.customer().pk, **slow, **world.by_operator)

    def pay_on_the_day():
        world.books = [bill for bill in world.books if bill.due > world.today]

    world.live_until(date(2026, 5, 5), each_day=pay_on_the_day)

    days = [date(2026, 3, 19)] if is_reliable else [date(2026, 3, 19), date(2026, 4, 20)]
    assert world.sent() == [(day, "pre_notice") for day in days]


def test_a_year_of_weekly_orders_paid_a_little_late_brings_no_escalation(world):
    start, lateness = world.today, [3, 9, 12, 5, 8, 14, 6]

    def order_and_pay():
        week, weekday = divmod((world.today - start).days, 7)
        if weekday == 1:
            world.books.append(Bill(str(1000 + week), "850.00", world.today + timedelta(days=30)))
        for bill in list(world.books):
            if (world.today - bill.due).days == lateness[int(bill.number) % 7]:
                assert world.pay(bill.open, reference=bill.number)["settlement"] == "FULL"
                world.books.remove(bill)

    world.live_until(start + timedelta(days=365), each_day=order_and_pay)

    assert set(world.stages()) == {"pre_notice", "friendly", "thank_you"}
    assert world.stages().count("friendly") <= 30
    assert {row.output["route"] for row in world.ledger("case.routed")} == {"lite"}
    assert (world.worklist(), world.case()["holds"]) == ([], [])
    assert world.run("verify")["ok"]


def test_copies_join_at_their_stage_but_never_for_a_private_person(world):
    world.import_books(Bill("1001", "500.00", due=-90))
    customer_id = world.customer().pk
    for email, role in [
        ("books@h.example", ContactRole.COPY),
        ("boss@h.example", ContactRole.ESCALATION),
    ]:
        set_contact(customer_id=customer_id, email=email, role=role, **world.by_operator)
    world.chase()
    world.live_until(date(2026, 3, 18))
    switch_consumers(on=True, **world.by_operator)
    change_customer(customer_id=customer_id, values={"kind": "consumer"}, **world.by_operator)
    world.pay("100.00", reference="1001")
    world.live_until(date(2026, 3, 25))

    friendly, firm, private = world.mail()
    assert (friendly["Cc"], firm["Cc"]) == ("books@h.example", "books@h.example, boss@h.example")
    assert (private["Cc"], private["Subject"]) == (None, "A note from Northwind Supply")


def test_a_part_payment_of_any_invoice_is_not_answered_with_a_firm_reminder(world):
    world.import_books(Bill("1001", "500.00", due=-40), Bill("1002", "900.00", due=-35))
    world.chase()
    world.move_to(date(2026, 3, 17))

    world.pay("400.00", reference="1002")
    world.live_until(date(2026, 3, 25))

    assert world.sent()[1:] == [(date(2026, 3, 24), "firm")]
