"""Whoever pays each instalment on its day is asked for no more and no less, and is never chased."""

from datetime import date

import pytest

from cases.entries import give_credit, write_off
from cases.models import Promise
from cases.promises import record_plan
from tests.checkout.payer import Payer
from tests.world import HARBOR, Bill

DAYS = [date(2026, 3, 18), date(2026, 4, 17), date(2026, 5, 18)]


def agree(world, *numbers):
    """To three instalments of $300."""
    record_plan(
        case_id=world.stored_case().pk,
        instalments=[(day, 300_00) for day in DAYS],
        invoice_ids=[world.invoice(number).pk for number in numbers],
        **world.by_operator,
    )


def next_instalment(world):
    """As the reminder would name it."""
    world.tick()
    plan = Promise.objects.get()
    return plan.status == "open" and (plan.pay_by, plan.amount / 100)


def pay_by_card(world, api):
    payer = Payer(world)
    amount = payer.open().html.partition('name="amount" value="')[2].partition('"')[0]
    api.pay(payer.leave_by("pay", method="card", amount=amount))
    payer.open("paid")
    return amount


def test_a_small_rest_that_an_instalment_leaves_is_no_deduction(world):
    world.import_books(Bill("1001", "302.00", due=-20), Bill("1002", "598.00"))
    agree(world, "1001", "1002")

    world.pay("300.00", reference="1001 1002")

    assert (world.case()["holds"], world.worklist()) == (["plan"], [])


def test_nor_is_it_one_when_the_books_show_it_first(world):
    world.import_books(Bill("1001", "302.00", due=-20), Bill("1002", "598.00"))
    agree(world, "1001", "1002")

    world.import_books(Bill("1001", "2.00", gross="302.00", due=-20), Bill("1002", "598.00"))

    assert (world.case()["holds"], next_instalment(world)) == (["plan"], (DAYS[1], 300))


def test_a_credit_that_the_books_apply_is_no_instalment(world, connected):
    world.import_books(Bill("1001", "1000.00"), Bill("CN-1", "-100.00"))
    agree(world, "1001")

    world.import_books(Bill("1001", "900.00", gross="1000.00"))

    assert [pay_by_card(world, connected) for _ in DAYS] == ["300.00"] * 3
    assert world.case() is None


def test_a_credit_that_an_instalment_takes_is_not_counted_again(world, connected):
    world.import_books(
        Bill("1001", "400.00", due=-20), Bill("1002", "600.00"), Bill("CN-1", "-100.00")
    )
    agree(world, "1001", "1002")

    world.pay("300.00", reference="1001")

    assert [pay_by_card(world, connected) for _ in DAYS[1:]] == ["300.00"] * 2
    assert world.case() is None


def test_a_credit_for_the_disputed_part_is_no_instalment(world):
    world.import_books(Bill("1001", "1000.00"))
    world.hold("dispute", invoice="1001", amount=100_00)
    agree(world, "1001")

    give_credit(invoice_id=world.invoice("1001").pk, amount=100_00, reason="", **world.by_operator)
    world.pay("300.00", reference="1001")

    assert next_instalment(world) == (DAYS[1], 300)


def test_a_new_credit_comes_off_the_last_instalment(world, connected):
    world.import_books(Bill("1001", "900.00"))
    agree(world, "1001")
    world.pay("600.00", reference="1001")

    world.import_books(Bill("1001", "300.00", gross="900.00"), Bill("CN-1", "-50.00"))

    assert next_instalment(world) == (DAYS[2], 250)
    assert (pay_by_card(world, connected), world.case()) == ("250.00", None)


def test_a_debit_that_is_still_clearing_breaks_no_plan(world, connected):
    world.import_books(Bill("1001", "900.00"))
    agree(world, "1001")
    world.move_to(DAYS[0])
    debit = connected.pay(Payer(world).leave_by("pay", method="ach", amount="300"))

    world.live_until(date(2026, 3, 25))
    assert (world.sent(), world.worklist()) == ([], [])

    connected.clear_debit(debit)
    world.wait(hours=1)
    assert (next_instalment(world), world.case()["holds"]) == ((DAYS[1], 300), ["plan"])


def test_a_plan_ends_when_its_debt_is_written_off(world):
    world.import_books(Bill("1001", "900.00"), Bill("1002", "50.00", due=20))
    agree(world, "1001")

    write_off(invoice_id=world.invoice("1001").pk, reason="", **world.by_operator)

    assert (next_instalment(world), world.case()["holds"]) == (False, [])


@pytest.mark.parametrize(("balance", "due"), [("625.00", DAYS[2]), ("900.00", DAYS[1])])
def test_a_fee_in_the_books_undoes_no_instalment_but_a_bounce_does(world, balance, due):
    world.import_books(Bill("1001", "900.00"))
    agree(world, "1001")
    for shown in ("600.00", balance):
        world.wait(days=1)
        world.import_books(Bill("1001", shown, gross="900.00"))

    world.wait(days=1)
    world.pay("300.00", reference="1001")

    assert next_instalment(world) == (due, 300)


def test_a_new_sale_on_a_summary_undoes_no_instalment(world):
    def summary(current, late):
        header = "Customer,Current,1 - 30,31 - 60,61 - 90,91 and over,Total"
        world.run(
            "import", world.file(f"{header}\n{HARBOR},{current},0,0,0,{late},{current + late}")
        )

    summary(0, 900)
    agree(world)
    world.pay("300.00", payer=HARBOR)
    for current in (0, 500):
        world.wait(days=1)
        summary(current, 600)

    world.wait(days=1)
    world.pay("300.00", payer=HARBOR)

    assert next_instalment(world) == (DAYS[2], 300)


def test_an_instalment_that_names_no_invoice_pays_the_plan(world):
    world.import_books(Bill("1001", "500.00", due=-20), Bill("1002", "400.00"))
    agree(world, "1001", "1002")

    world.pay("300.00", payer=HARBOR)

    assert (world.invoice("1001").outstanding, world.worklist()) == (200_00, [])


def test_a_sum_that_fits_both_the_plan_and_another_invoice_goes_to_a_person(world):
    world.import_books(Bill("1001", "900.00"), Bill("1002", "300.00", due=20))
    agree(world, "1001")

    assert world.pay("300.00", payer=HARBOR)["settlement"] == "UNMATCHED"
