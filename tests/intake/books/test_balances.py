"""The books and our receipts, for aging summaries."""

import re
from datetime import date

import pytest

from compliance.vocabulary import HoldKind
from tests.world import HARBOR, Bill, text_of


def summary(world, *buckets, customer=HARBOR, flags=()):
    """The amounts are for current, 1-30, 31-60, 61-90 and over 90 days."""
    cells = ",".join(str(amount or "") for amount in (*buckets, *[0] * (5 - len(buckets))))
    text = (
        f'A/R Aging Summary\n"As of {world.today:%B %d, %Y}"\n\n'
        f"Customer,Current,1 - 30,31 - 60,61 - 90,91 and over,Total\n"
        f"{customer},{cells},{sum(buckets)}\n"
    )
    result = world.run("import", world.file(text), *flags)
    world.run("import", world.file(f"Customer,Email\n{customer},ap@harbor.example\n"))
    assert world.run("verify")["ok"]
    return result


def buckets(world):
    return {i["bucket"]: i["outstanding"] for i in world.case()["invoices"]}


def test_its_message_invents_no_invoice_number_or_due_date(world):
    summary(world, 75, 20, 0, 0, 300)

    world.chase()

    [message] = world.mail()
    text = text_of(message)
    assert "Balance over 90 days past due: $300.00" in text
    assert "Total overdue: $320.00" in text
    assert "Not yet due, and not in the total above:\n  Balance: $75.00" in text
    assert "invoice" not in f"{message['Subject']} {text}".lower()
    assert re.findall(r"\w+ \d+, 20\d\d", text) == ["March 11, 2026"]  # "Figures as of"
    assert {(i["number"], i["due"]) for i in world.case()["invoices"]} == {(None, None)}


def test_a_bucket_counts_as_its_youngest_age(world):
    summary(world, 0, 500)

    assert world.chase() == 0


def test_the_stage_follows_money_into_an_older_bucket(world):
    summary(world, 0, 0, 500)
    world.chase()

    world.move_to(date(2026, 4, 14))
    summary(world, 0, 0, 0, 500)
    world.chase()

    assert world.stages() == ["friendly", "firm"]


def test_new_money_in_the_same_bucket_does_not_inherit_a_stage(world):
    summary(world, 0, 0, 500)
    world.chase()

    world.move_to(date(2026, 5, 12))
    summary(world, 0, 0, 180)
    world.chase()

    assert world.stages() == ["friendly", "friendly"]


def test_a_payment_and_a_hold_survive_as_money_ages(world):
    summary(world, 0, 300, 700)
    assert world.pay("800.00", payer=HARBOR)["settlement"] == "PARTIAL"
    world.hold(HoldKind.DISPUTE)

    world.wait(days=30)
    summary(world, 0, 0, 300, 700)
    assert (buckets(world), world.case()["holds"]) == ({"31 - 60": "200.00"}, ["dispute"])

    summary(world, 0, 0, 200)
    assert (buckets(world), world.case()["holds"]) == ({"31 - 60": "200.00"}, ["dispute"])


def test_only_the_fall_in_the_total_can_be_claimed(world):
    summary(world, 0, 1000)
    world.wait(days=30)
    summary(world, 0, 0, 600)

    world.pay("400.00", payer=HARBOR)

    assert buckets(world) == {"31 - 60": "600.00"}


def test_a_total_that_moves_by_another_sum_asks_a_person(world):
    summary(world, 0, 0, 1000)
    world.pay("400.00", payer=HARBOR)

    summary(world, 300, 0, 600)

    assert world.case()["holds"] == ["books_disagree"]


def test_a_detailed_export_replaces_a_summary_and_keeps_payments_and_stage(world):
    summary(world, 0, 0, 1000)
    world.chase()
    world.pay("400.00", payer=HARBOR)
    detail = world.export(Bill("1001", "250.00", due=-45), Bill("1002", "350.00", due=-35))

    assert "--replace" in world.refusal("import", detail)
    assert "cannot be added" in world.refusal("import", detail, "--partial", "--replace")
    world.run("import", detail, "--replace")

    case = world.case()
    assert (case["outstanding"], case["holds"]) == ("600.00", [])
    assert {(i["number"], i["stage"]) for i in case["invoices"]} == {
        ("1001", "friendly"),
        ("1002", "friendly"),
    }
    assert world.run("verify")["ok"]


def test_a_summary_that_replaces_invoices_widens_their_holds_to_the_customer(world):
    world.import_books(Bill("1001", "250.00", due=-45), Bill("1002", "350.00", due=-35))
    world.hold(HoldKind.DISPUTE, invoice="1001")

    summary(world, 0, 0, 600, flags=["--replace"])

    assert (world.outstanding(), world.case()["holds"], world.chase()) == ("600.00", ["dispute"], 0)


def test_a_held_customer_does_not_slip_out_under_a_similar_name(world):
    summary(world, 0, 0, 500)
    world.hold(HoldKind.BANKRUPTCY)

    summary(world, 0, 0, 500, customer="Harbor Cafe Inc")

    assert (world.case("Harbor Cafe Inc")["holds"], world.chase()) == (["books_disagree"], 0)


@pytest.mark.parametrize("sale", [300, 500])
def test_a_new_sale_that_hides_a_payment_asks_a_person(world, sale):
    summary(world, 0, 500)
    world.pay("500.00", payer=HARBOR)

    world.wait(days=7)
    summary(world, sale)

    assert world.worklist() == ["hold"]
