from urllib.parse import urlsplit

import pytest
from django.test import Client

from cases.customers import replace_pay_link
from compliance.vocabulary import HoldKind
from ledger.models import Decision
from tests.world import HARBOR, Bill


@pytest.fixture
def link(world):
    world.run("merchant", "bank_details=First Bank\nAccount 12345678", "cheque_address=PO Box 9")
    world.import_books(
        Bill("1001", "600.00", gross="1000.00"),
        Bill("<b>2</b>", "50.00", due=10),
        Bill("7007", "77.00", customer="Pike Roofing"),
    )
    return urlsplit(world.case()["pay_link"]).path


def test_the_link_shows_what_is_outstanding_and_how_to_pay_and_changes_nothing(world, link, client):
    rows = Decision.objects.count()

    response = client.get(link)

    for shown in (
        HARBOR,
        "$650.00",
        "$600.00 of it is overdue",
        "Account 12345678",
        "PO Box 9",
        "&lt;b&gt;2",
    ):
        assert shown in response.text
    for hidden in ("1,000", "Pike", "7007", "<b>"):
        assert hidden not in response.text
    assert "no-store" in response["Cache-Control"]
    assert client.get(f"{link}/stop").status_code == 200
    assert Decision.objects.count() == rows


def test_the_link_is_permanent_and_shows_a_payment_at_once(world, link, client):
    world.pay("650.00", payer=HARBOR)

    page = client.get(link).text

    assert "Nothing to pay" in page
    assert "12345678" not in page


def test_a_replaced_or_guessed_link_shows_nothing(world, link, client):
    replace_pay_link(case_id=world.stored_case().pk, **world.by_operator)

    assert client.get(link).status_code == client.get("/p/1").status_code == 404


def test_a_bankruptcy_freezes_the_link(world, link, client):
    world.hold(HoldKind.BANKRUPTCY)

    page = client.get(link).text

    assert "on hold" in page
    assert "$" not in page


def test_one_click_stops_the_emails_even_one_already_approved(world, link):
    world.tick()
    world.run("approve", "--all")

    for _ in range(2):
        response = Client(enforce_csrf_checks=True).post(
            f"{link}/stop", {"List-Unsubscribe": "One-Click"}
        )
    world.tick()

    assert response.status_code == 200
    assert [message["To"] for message in world.mail()] == ["ap@pike.example"]
    assert world.case()["holds"] == ["opt_out"]
