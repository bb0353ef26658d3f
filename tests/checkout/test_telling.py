"""Each thing that a customer can say at the pay link does what the same reply would."""

from datetime import date

import pytest

from accounts.models import Notice
from cases.models import Contact
from ledger.models import Decision
from outreach.models import Reply
from outreach.replies.at_the_link import MOST_IN_A_DAY
from tests.checkout.payer import Payer
from tests.world import HARBOR, text_of

PAGES = ("", "promise", "dispute", "already-paid", "contact", "autopay", "paid", "stop")


def to_harbor(world):
    return [message for message in world.mail() if message["To"] == "ap@harbor.example"]


def test_opening_any_page_changes_nothing(world, payer):
    before = Decision.objects.count(), world.stored_case().revision

    assert [payer.open(page).status for page in PAGES] == [200] * len(PAGES)
    assert (Decision.objects.count(), world.stored_case().revision) == before


@pytest.mark.parametrize(
    ("page", "form", "email", "holds"),
    [
        ("promise", {"day": "2026-03-27"}, "We will pay on March 27.", ["promise"]),
        (
            "dispute",
            {"invoices": ["1001"], "note": "Half of the chairs came broken."},
            "We dispute invoice 1001. Half of the chairs came broken.",
            ["dispute"],
        ),
        ("already-paid", {"amount": "1000"}, "We already paid $1,000 last week.", ["already_paid"]),
    ],
)
def test_the_form_and_the_email_have_one_effect(world, payer, page, form, email, holds):
    world.tick()
    world.run("approve", "--all")

    assert "Thank you" in payer.post(page, **form)
    world.reply(email.replace("1001", "7007"), sender="ap@pike.example")
    world.tick()

    assert world.mail() == []
    assert sorted(world.case()["holds"]) == sorted(world.case("Pike Roofing")["holds"]) == holds


def test_a_promise_is_followed_up_by_name_when_it_is_broken(world, payer):
    payer.post("promise", day="2026-03-20")

    world.live_until(date(2026, 3, 24))
    assert to_harbor(world) == []
    world.live_until(date(2026, 3, 25))
    assert "by March 20, 2026" in text_of(to_harbor(world)[0])


def test_word_of_a_payment_helps_to_match_it_when_it_comes(world, payer):
    payer.post("already-paid", amount="400.00", day="2026-03-10", invoices=["1002"])

    receipt = world.pay("400.00", payer="TREASURY SERVICES")

    assert receipt["allocations"] == [{"invoice": "1002", "amount": "400.00"}]


def test_the_right_contact_is_named_to_a_person_and_never_taken_on_trust(world, payer):
    payer.post("contact", name="Dana", email="dana@harbor.example", own_email="AP@harbor.example")

    assert sorted(world.case()["holds"]) == ["reply", "wrong_contact"]
    assert "Dana <dana@harbor.example>" in Reply.objects.get().text
    assert world.worklist() == ["reply", "no_address"]
    assert not Contact.objects.filter(email="dana@harbor.example").exists()


def test_a_crisis_in_a_note_freezes_the_customer_shows_help_and_pages_a_person(world, payer):
    page = payer.post("dispute", note="I can't go on. I want to kill myself. Card 4242424242424242")

    assert "988" in page
    assert "$" not in page
    assert "welfare" in world.case()["holds"]
    assert Notice.objects.get().subject.startswith("Urgent")
    assert "4242424242424242" not in Reply.objects.get().text


def test_a_bankruptcy_in_a_note_freezes_the_link_itself(world, payer):
    page = payer.post("dispute", note="We filed for Chapter 11 bankruptcy on Monday.")

    assert "This account is on hold" in page
    assert "This account is on hold" in payer.post("promise", day="2026-03-20")
    assert Reply.objects.count() == 1


@pytest.mark.parametrize(
    ("page", "form", "fault"),
    [
        ("promise", {}, "Please fill this in"),
        ("promise", {"day": "2026-03-10"}, "choose a date"),
        ("promise", {"day": "9999-12-31"}, "choose a date"),
        ("promise", {"day": "2026-03-20", "amount": "1050.01"}, "no more than is outstanding"),
        ("promise", {"day": "2026-03-20", "amount": "0.001"}, "no more than is outstanding"),
        ("already-paid", {"amount": "1e400"}, "must be more than nothing"),
        ("already-paid", {"amount": "-5"}, "must be more than nothing"),
        ("dispute", {"note": "Wrong.", "invoices": ["7007"]}, "Please check this"),
        ("dispute", {"note": "x" * 4001}, "Please check this"),
        ("contact", {"email": "dana"}, "not an email address"),
    ],
)
def test_a_bad_form_says_why_and_stores_nothing(world, payer, page, form, fault):
    answer = payer.post(page, **form)

    assert (answer.status, fault in answer) == (400, True)
    assert not Reply.objects.exists()


def test_a_second_click_adds_nothing_and_a_flood_is_refused_but_not_a_stop(world, payer):
    for n in (0, *range(MOST_IN_A_DAY)):
        assert payer.post("dispute", note=f"Chair {n} is broken.").status == 200

    assert payer.post("dispute", note="And the table.").status == 429
    assert Reply.objects.count() == MOST_IN_A_DAY
    assert "988" in payer.post("dispute", note="I want to kill myself.")


def test_a_customer_with_no_address_can_still_be_heard(world, payer):
    Contact.objects.all().delete()

    Payer(world, HARBOR).post("dispute", note="I want to kill myself.")
    world.tick()

    assert "welfare" in world.case()["holds"]
    assert world.drafts() == []
