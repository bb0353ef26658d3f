from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from accounts.sign_in import sign_in_link
from outreach.tasks import tick_merchant
from payments.models import ChequeBatch, Receipt
from tests.backoffice.staff import url
from tests.browser import browser_page
from tests.payments.money import received_net
from tests.payments.test_statements import statement
from tests.world import HARBOR, Bill

CHEQUES = [(HARBOR, "5001", "480.00", "INV-1001"), ("Alder Inn", "77", "80", "")]


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(
        Bill("INV-1001", "480.00", due=-20),
        Bill("INV-1002", "1000.00"),
        Bill("INV-2001", "75.00", customer="Alder Inn"),
    )


@pytest.fixture
def enter(world, approver):
    """Submits one and the same form."""
    form = approver.open("merchant-cheques", world.merchant).inputs

    def enter(*rows, **slip):
        cells = {
            f"{name}_{n}": value
            for n, row in enumerate(rows)
            for name, value in zip(("payer", "number", "amount", "memo"), row, strict=True)
        }
        return approver.post("merchant-cheques", world.merchant, **form | cells | slip)

    return enter


def test_a_batch_shows_what_each_cheque_paid_and_submitting_it_again_adds_nothing(enter):
    for _ in range(2):
        page = enter(CHEQUES[0], ("", "", "", ""), CHEQUES[1], control_total="560")

    assert f"{HARBOR}, no. 5001 INV-1001: $480.00 Full" in page
    assert "INV-2001: $75.00 $5.00 is unclaimed" in page
    assert "Not yet on a statement" in page
    assert "This form already recorded $560.00" in enter(("Alder Inn", "78", "1", ""))
    assert received_net() == 560


@pytest.mark.parametrize(
    ("row", "slip", "complaint"),
    [
        (("", "78", "5", ""), {}, "Who is it from?"),
        (("Alder Inn", "", "5", ""), {}, "Give its number."),
        (("Alder Inn", "78", "", ""), {}, "Give its amount."),
        (("Alder Inn", "78", "0", ""), {}, "more than nothing"),
        (("Alder Inn", "78", "1.234", ""), {}, "USD has 2 decimals"),
        (("Alder Inn", "78", "1e40", ""), {}, "not an amount"),
        (("harbor cafe", "05001", "48", ""), {}, "is already in this batch, for $480.00"),
        (CHEQUES[1], {"control_total": "506"}, "add up to $560.00, but the slip's total is $506"),
        (CHEQUES[1], {"deposited_on": "2026-04-01"}, "in the future"),
        (CHEQUES[1], {"currency": "ABC"}, "not a currency code"),
    ],
)
def test_one_fault_records_nothing_and_keeps_what_was_typed(enter, row, slip, complaint):
    page = enter(CHEQUES[0], row, **slip)

    assert complaint in page
    assert (page.inputs["memo_0"], Receipt.objects.exists()) == ("INV-1001", False)
    if not slip:
        assert (
            complaint.split()[0] in page.html.partition('name="memo_1"')[2].partition("payer_2")[0]
        )


@pytest.mark.parametrize("memo", ["INV-1002 paid in full", "Full & final settlement"])
def test_a_short_cheque_marked_paid_in_full_warns_before_it_is_deposited(world, enter, memo):
    rows = [("Alder Inn", "77", "75", "Paid in full"), (HARBOR, "5001", "600", memo)]

    assert enter(*rows).text.count("may end the debt") == 1
    assert not Receipt.objects.exists()

    assert "$600.00 is unclaimed" in enter(*rows, accept_1="on")
    assert (world.outstanding(), world.case()["holds"]) == ("1480.00", ["unclaimed_cash"])


def test_a_person_can_say_that_a_line_is_a_batchs_deposit_and_take_that_back(
    world, approver, enter
):
    enter(*CHEQUES)
    line = Receipt.objects.get(pk=statement(world, ("", "GIRO 5512", "559.00"))[0]["id"])
    assert approver.open("receipt", line).offers("receipt-deposit", line)

    page = approver.post("receipt-deposit", line, batches=[ChequeBatch.objects.get().pk])
    assert ("$560.00 in cheques" in page, received_net()) == (True, 560)
    assert "GIRO" not in approver.open("receipts")

    assert "Whose is $559.00?" in approver.post("receipt-no-deposit", line, reason="A loan.")


@pytest.mark.django_db(transaction=True)
def test_a_long_batch_is_entered_with_the_keyboard_alone(world, live_server, monkeypatch):
    monkeypatch.setattr(tick_merchant, "delay", lambda **arguments: None)
    link = live_server.url + urlsplit(sign_in_link(world.member("approver"))).path

    with browser_page() as page:
        page.goto(link)
        page.goto(live_server.url + url("merchant-cheques", world.merchant))
        expect(page.get_by_label("Payer, row 1")).to_be_focused()
        for n in range(1, 8):
            page.keyboard.type(f"Harbor Cafe\n{n}\n10.10\nINV-1002\n")
        expect(page.get_by_text("7 cheques, 70.70")).to_be_visible()
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("Recorded $70.70 in cheques")

    assert world.invoice("INV-1002").outstanding == 929_30
