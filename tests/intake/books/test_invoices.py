"""The books and our receipts, for exports that list invoices."""

from datetime import date, timedelta

import pytest

from cases.books import Ruling, settle_disagreement
from cases.models import Hold
from compliance.vocabulary import HoldKind
from tests.world import HARBOR, Bill

OTHER = Bill("2001", "50.00", date(2026, 3, 1), "Pike Roofing")


def books_say(world, amount):
    world.import_books(
        OTHER, *([Bill("1001", amount, date(2026, 3, 1), gross="1000.00")] if amount else [])
    )


@pytest.fixture
def part_paid(world):
    books_say(world, "1000.00")
    world.pay("400.00", reference="1001")
    return world


@pytest.mark.parametrize("exports", [["1000.00"], ["600.00"], ["1000.00", "600.00", "600.00"]])
def test_a_payment_counts_once_whether_or_not_the_books_show_it(part_paid, exports):
    for amount in exports:
        books_say(part_paid, amount)
        assert (part_paid.outstanding(), part_paid.case()["holds"]) == ("600.00", [])
    assert part_paid.run("verify")["ok"]


def test_the_books_may_show_a_later_payment_before_an_earlier_one(part_paid):
    part_paid.pay("250.00", reference="1001")

    books_say(part_paid, "750.00")

    assert (part_paid.outstanding(), part_paid.case()["holds"]) == ("350.00", [])


@pytest.mark.parametrize(("books", "outstanding"), [("900", "600.00"), ("500", "500.00")])
def test_a_move_that_matches_none_of_our_entries_asks_a_person(part_paid, books, outstanding):
    books_say(part_paid, books)

    assert (part_paid.outstanding(), part_paid.case()["holds"]) == (outstanding, ["books_disagree"])
    assert "hold" in part_paid.worklist()


@pytest.mark.parametrize(
    ("ruling", "outstanding"),
    [
        (Ruling.AS_IT_STANDS, "600.00"),
        (Ruling.BOOKS_ARE_COMPLETE, "900.00"),
        (Ruling.SOMETHING_ELSE, "500.00"),
    ],
)
def test_a_person_settles_what_the_move_was(part_paid, ruling, outstanding):
    books_say(part_paid, "900.00")

    settle_disagreement(hold_id=Hold.objects.get().pk, ruling=ruling, **part_paid.by_operator)

    assert (part_paid.outstanding(), part_paid.case()["holds"]) == (outstanding, [])
    assert part_paid.run("verify")["ok"]


@pytest.mark.parametrize("between", ["600.00", None])
def test_an_old_undated_export_never_brings_back_money_that_we_saw_arrive(part_paid, between):
    books_say(part_paid, between)

    books_say(part_paid, "1000.00")

    assert (part_paid.outstanding(), part_paid.case()["holds"]) == ("600.00", ["books_disagree"])
    assert part_paid.run("verify")["ok"]


def test_a_missing_invoice_is_closed_and_reopens_with_its_stage(world):
    books_say(world, "1000.00")
    world.chase()

    books_say(world, None)
    assert world.case() is None

    books_say(world, "1000.00")
    assert [(i["outstanding"], i["stage"]) for i in world.case()["invoices"]] == [
        ("1000.00", "friendly")
    ]


def test_a_partial_export_closes_only_what_it_shows_as_paid(world):
    world.import_books(Bill("1", "10.00"), Bill("2", "20.00"), Bill("3", "40.00"))

    world.import_books(Bill("2", "0.00", gross="20.00"), Bill("4", "80.00"), flags=["--partial"])

    assert world.outstanding() == "130.00"


@pytest.mark.parametrize(
    ("books", "paid", "rest"), [("600.00", "400.00", "600.00"), (None, "1000", None)]
)
def test_a_receipt_claims_a_fall_that_the_books_showed_first(world, books, paid, rest):
    books_say(world, "1000.00")
    books_say(world, books)
    paid_on = world.today
    world.wait(days=59)

    receipt = world.pay(paid, payer=HARBOR, date=paid_on)

    assert receipt["settlement"] == ("PARTIAL" if rest else "FULL")
    assert world.outstanding() == rest
    assert world.run("verify")["ok"]


@pytest.mark.parametrize(("days_later", "dated_later"), [(1, 1), (61, 0)])
def test_a_receipt_dated_after_the_export_or_too_late_is_new_money(world, days_later, dated_later):
    books_say(world, "1000.00")
    books_say(world, "600.00")
    dated = world.today + timedelta(days=dated_later)
    world.wait(days=days_later)

    world.pay("400.00", reference="1001", date=dated)

    assert world.outstanding() == "200.00"


def test_a_fall_is_claimed_only_once(world):
    books_say(world, "1000.00")
    books_say(world, "600.00")

    world.pay("400.00", reference="1001")
    world.pay("400.00", reference="1001")

    assert world.outstanding() == "200.00"


def test_books_that_only_catch_up_leave_an_approval_standing(part_paid):
    part_paid.wait(days=7)
    part_paid.tick()
    drafts = part_paid.drafts()

    books_say(part_paid, "600.00")

    assert HARBOR in [draft["customer"] for draft in drafts]
    assert part_paid.drafts() == drafts


def test_a_renamed_customer_keeps_holds_payments_and_pay_link(part_paid):
    part_paid.hold(HoldKind.WELFARE)
    link = part_paid.case()["pay_link"]

    result = part_paid.import_books(
        OTHER, Bill("1001", "1000.00", date(2026, 3, 1), "Harbor Group")
    )

    case = part_paid.case("Harbor Group")
    assert (case["outstanding"], case["holds"], case["pay_link"]) == ("600.00", ["welfare"], link)
    assert f"{HARBOR} is now Harbor Group" in " ".join(result["notes"])


def test_an_invoice_moved_to_another_customer_keeps_its_payment_and_dispute(part_paid):
    part_paid.hold(HoldKind.DISPUTE, invoice="1001")

    part_paid.import_books(OTHER, Bill("1001", "1000.00", date(2026, 3, 1), OTHER.customer))

    assert part_paid.case() is None
    assert part_paid.outstanding(OTHER.customer) == "650.00"
    assert part_paid.case(OTHER.customer)["holds"] == ["dispute"]


def test_similar_names_stay_apart_and_the_result_says_so(world):
    result = world.import_books(
        Bill("1", "10.00"),
        Bill("2", "20.00", customer="HARBOR  cafe llc"),
        Bill("3", "5", customer="Harbor Café, Inc."),
    )

    assert (world.outstanding(), world.outstanding("Harbor Café, Inc.")) == ("30.00", "5.00")
    assert "kept apart" in " ".join(result["notes"])


def test_two_customers_may_use_one_invoice_number(world):
    world.import_books(Bill("1", "10.00"), Bill("1", "20.00", customer="Pike Roofing"))

    assert (world.outstanding(), world.outstanding("Pike Roofing")) == ("10.00", "20.00")


def test_an_earlier_undated_file_holds_what_it_brings_back(world):
    for amount in ("1000.00", None, "1000.00"):
        books_say(world, amount)

    assert world.case()["holds"] == ["books_disagree"]


def test_books_that_reopen_an_invoice_paid_here_ask_a_person_if_it_bounced(world):
    books_say(world, "1000.00")
    world.pay("1000.00", reference="1001")
    books_say(world, None)
    books_say(world, "1000.00")
    assert (world.case(), world.worklist()) == (None, ["hold"])

    ruling = Ruling.BOOKS_ARE_COMPLETE
    settle_disagreement(hold_id=Hold.objects.get().pk, ruling=ruling, **world.by_operator)

    assert world.outstanding() == "1000.00"


@pytest.mark.parametrize(
    "booked_as",
    [[Bill("2", "100.00", gross="500.00")], [Bill("2", "500.00"), Bill("P7", "-400.00")]],
)
def test_our_receipt_booked_elsewhere_is_not_quietly_counted_twice(world, booked_as):
    world.import_books(Bill("1", "500.00"), Bill("2", "500.00"))
    world.pay("400.00", reference="1")

    world.import_books(Bill("1", "500.00"), *booked_as)
    assert world.case()["holds"] == ["books_disagree"]

    ruling = Ruling.BOOKS_ARE_COMPLETE
    settle_disagreement(hold_id=Hold.objects.get().pk, ruling=ruling, **world.by_operator)
    assert world.outstanding() == "600.00"


@pytest.mark.parametrize(("number", "settlement"), [("", "FULL"), ("P7", "UNMATCHED")])
def test_nor_is_one_that_the_books_showed_first_as_unapplied(world, number, settlement):
    world.import_books(Bill("1001", "1000.00"), Bill(number, "-400.00"))

    assert world.pay("400.00", reference="1001")["settlement"] == settlement
    assert world.outstanding() == "600.00"


def test_a_receipt_that_may_be_part_of_a_larger_fall_goes_to_a_person(world):
    books_say(world, "1000.00")
    world.wait(days=2)
    books_say(world, "300.00")

    receipt = world.pay("300.00", reference="1001", date="2026-03-12")

    assert (receipt["settlement"], world.outstanding()) == ("UNMATCHED", "300.00")


def test_one_transfer_of_which_the_books_show_part_is_no_overpayment(world):
    world.import_books(Bill("1", "1000.00"), Bill("2", "500.00"))
    world.import_books(Bill("2", "500.00"))

    assert (world.pay("1500.00", payer=HARBOR)["settlement"], world.case()) == ("FULL", None)


@pytest.mark.parametrize("first", ["1000.00", "3.00"])
def test_a_tiny_rest_in_the_books_is_a_deduction_until_they_close_it(world, first):
    books_say(world, first)
    books_say(world, "3.00")
    assert world.case()["holds"] == ["deduction"]

    books_say(world, None)

    assert world.worklist() == []
