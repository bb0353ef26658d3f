from datetime import date

import pytest

from cases.models import Contact, Hold, Promise, WorkItem
from tests.backoffice.staff import url
from tests.world import HARBOR, Bill


@pytest.fixture
def case(world):
    world.import_books(Bill("INV-1001", "480.00"), Bill("INV-1002", "1000.00", gross="1200.00"))
    world.tick()
    return world.stored_case()


def test_cases_are_listed_largest_first_in_each_currency_and_found_by_invoice(world, approver):
    world.import_books(
        Bill("A-1", "90.00", customer="Alder Inn"),
        Bill("B-1", "5000.00", customer="Birch Deli"),
        Bill("C-1", "900000", customer="Cedar Bar", currency="JPY"),
    )
    world.hold("dispute", customer="Alder Inn")
    world.tick()

    text = approver.open("cases").text
    rows = ["Birch Deli $5,000.00 In spot", "Alder Inn $90.00 Lite Dispute", "Cedar Bar ¥900,000"]
    assert sorted(rows, key=text.index) == rows
    for narrowed in (approver.open("cases", q="A-1"), approver.open("cases", show="held")):
        assert "Alder Inn" in narrowed
        assert "Birch Deli" not in narrowed
    assert "Nothing matches" in approver.open("cases", q="nobody")
    home = approver.open("index")
    assert "$5,090.00 USD, in 2 cases" in home
    assert "¥900,000 JPY, in 1 case" in home


def test_a_case_shows_its_invoices_entries_contacts_and_pay_link(approver, case):
    page = approver.open("case", case)

    for shown in ("$1,480.00", "INV-1002", "Deposit", "-$200.00", "ap@harbor.example"):
        assert shown in page
    assert case.pay_link in page


def test_a_hold_on_the_customer_stops_the_chase_until_it_is_lifted(world, approver, case):
    approver.post("customer-hold", case.customer, kind="hardship", reason="A flood.")
    assert world.chase() == 0
    assert "A flood." in approver.open("holds")

    approver.post("hold-lift", Hold.objects.get(), reason="They have reopened.")

    assert world.chase() == 1
    assert "Nothing is on hold" in approver.open("holds")


def test_a_hold_lasts_through_its_last_day_unless_its_kind_has_none(world, approver, case):
    def place(kind):
        details = {"kind": kind, "reason": "They rang.", "last_day": "2026-03-12"}
        return approver.post("customer-hold", case.customer, **details)

    assert "only a person lifts it" in place("bankruptcy")
    place("paused")

    world.move_to(date(2026, 3, 12))
    assert world.chase() == 0
    world.move_to(date(2026, 3, 13))
    assert world.chase() == 1


def test_a_hold_on_an_invoice_leaves_it_out(world, approver, case):
    approver.post("invoice-hold", world.invoice("INV-1002"), kind="dispute", reason="Damaged.")
    world.tick()

    assert world.draft().asking == 48000


def test_a_hold_on_an_address_lists_the_customer_until_another_is_added(world, approver, case):
    approver.post("contact-hold", Contact.objects.get(), kind="opt_out", reason="They asked.")
    listed = approver.open("no-address")
    assert f"{HARBOR} $1,480.00" in listed

    form = next(to for to in listed.targets if "/contact/" in to)
    page = approver.request("post", form, {"email": "sam@harbor.example", "role": "to"})

    assert "Everyone can be reached" in page
    world.chase()
    assert world.mail()[0]["To"] == "sam@harbor.example"


def test_an_action_never_sends_a_person_to_another_site(approver, case):
    path = url("case-pay-link", case) + "?next=//elsewhere.example/"

    assert approver.request("post", path).path == url("case", case)


def test_a_promise_pauses_the_chase(world, approver, case):
    assert "from today on" in approver.post("case-promise", case, pay_by="2026-03-01")

    approver.post("case-promise", case, pay_by="2026-03-20", amount="480.50")

    assert Promise.objects.get().amount == 48050
    assert world.case()["holds"] == ["promise"]


def test_a_person_settles_a_disagreement_with_the_books(world, approver, case):
    world.pay("400.00", reference="INV-1002")
    world.import_books(Bill("INV-1001", "480.00"), Bill("INV-1002", "750.00", gross="1200.00"))
    hold = Hold.objects.get(kind="books_disagree")
    assert approver.open("case", case).offers("hold-settle", hold)

    approver.post("hold-settle", hold, ruling="books_are_complete")

    assert (world.outstanding(), world.case()["holds"]) == ("1230.00", [])


def test_a_chosen_route_stays_until_it_is_given_back_to_the_rules(world, approver, case):
    approver.post("case-route", case, route="attorney", reason="Counsel has the file.")
    assert world.chase() == 0
    assert world.case()["route"] == "attorney"

    approver.post("case-route", case, route="rules", reason="Counsel is done.")
    assert world.chase() == 1


def test_an_owner_writes_off_an_invoice(world, owner, case):
    invoice = world.invoice("INV-1001")
    assert "$480.00 owed by" in owner.open("invoice-write-off", invoice)

    owner.post("invoice-write-off", invoice, reason="Goodwill.")

    assert world.outstanding() == "1000.00"
    assert "Nothing is outstanding" in owner.post("invoice-write-off", invoice, reason="Again.")


def test_an_earmarked_credit_stops_reducing_the_case(world, approver):
    world.import_books(Bill("INV-1001", "480.00"), Bill("CN-1", "-80.00"))
    credit = world.invoice("CN-1")

    assert "Outstanding $480.00" in approver.post("invoice-earmark", credit)
    assert "Outstanding $400.00" in approver.post("invoice-release", credit)


def test_a_replaced_pay_link_stops_working(world, approver, case, client):
    approver.post("case-pay-link", case)

    assert client.get(f"/p/{case.pay_token}").status_code == 404
    assert client.get(f"/p/{world.stored_case().pay_token}").status_code == 200


def test_contacts_are_added_and_removed(world, approver, case):
    first = Contact.objects.get()
    approver.post("customer-contact", case.customer, email="sam@harbor.example", role="to")
    approver.post("customer-contact", case.customer, email="kim@harbor.example", role="copy")
    approver.post("contact-remove", first)
    world.tick()

    page = approver.open("draft", world.draft())
    assert "To sam@harbor.example Cc kim@harbor.example" in page


def test_a_customers_details_are_checked_and_saved(world, approver, case):
    details = {"kind": "sole_trader", "timezone": "Europe/London", "language": "en"}

    page = approver.post("customer-details", case.customer, country="QQ", **details)
    assert "not a two-letter country code" in page

    approver.post("customer-details", case.customer, country="gb", **details)
    assert (world.customer().kind, world.customer().country) == ("sole_trader", "GB")


def test_the_worklist_links_to_the_thing_concerned_and_is_ticked_off(world, approver):
    world.import_books(Bill("INV-1001", "48000.00"))
    world.tick()
    assert approver.open("worklist").offers("case", world.stored_case())

    assert "Nothing needs you" in approver.post("work-done", WorkItem.objects.get())
    assert HARBOR in approver.open("worklist", show="done")
