from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.intake.papers import AGREEMENT, contract_pdf
from tests.portal.member import Member
from tests.world import Bill, text_of

WORDS = {
    "subject": "Your next order",
    "opening": "Hello,\n\nThe new roast is in. Shall we add a bag to Friday's delivery?",
    "closing": "Thanks,\nNorthwind Supply",
}


@pytest.fixture
def case(world):
    world.import_books(Bill("1001", "600.00", gross="1000.00"))
    return world.stored_case()


def test_the_page_always_says_what_happens_next_without_waiting_for_a_tick(world, case):
    def outlook():
        return Member(world).open("case", case)

    assert "Next: a friendly reminder, for approval." in outlook()
    world.tick()
    assert "Waiting: the friendly reminder needs a person's approval." in outlook()
    world.chase()
    assert "Waiting: the firm reminder is due on 31 March 2026." in outlook()
    Member(world).post("case-promise", case, pay_by="2026-03-27")
    assert "Waiting: promised for 27 March 2026. If it is still unpaid" in outlook()
    world.move_to(date(2026, 4, 6))
    assert "Waiting: the books are 26 days old" in outlook()
    world.pay("600.00", reference="1001")
    assert "Nothing is owed." in outlook()


def test_one_timeline_holds_everything_newest_first(world, owner, case):
    customer = world.customer()
    for step in (
        world.chase,
        lambda: world.reply("We will pay on March 20."),
        lambda: owner.post("customer-call", customer, text="Dana is away."),
        lambda: owner.post("customer-note", customer, text="Card 4242 4242 4242 4242 <b>"),
        lambda: world.pay("100.00", reference="1001"),
    ):
        step()
        world.wait(minutes=1)

    text = owner.open("customer", customer).text.partition("Timeline")[2]

    shown = ["$100.00 received", "Note by", "Call by", "Reply from", "Friendly reminder sent"]
    assert sorted(shown, key=text.index) == shown
    assert "Case routed" in text
    assert "4242 4242" not in text


def test_a_long_timeline_shows_more_when_asked(world, owner, case):
    for n in range(20):
        world.wait(minutes=1)
        owner.post("customer-note", world.customer(), text=f"Note no. {n}.")

    assert "Note no. 0." not in owner.open("case", case)
    assert "Note no. 0." in owner.open("case", case, events=60)


def test_a_pause_stops_what_was_approved_and_ends_by_itself(world, approver, case):
    world.tick()
    world.run("approve", "--all")

    approver.post("customer-pause", world.customer(), last_day="2026-03-15")
    world.live_until(date(2026, 3, 17))

    assert world.sent() == [(date(2026, 3, 16), "friendly")]


@pytest.mark.parametrize(("spoke", "day"), [({"spoke": "on"}, 16), ({}, 12)])
def test_no_reminder_follows_on_the_heels_of_a_conversation(world, approver, case, spoke, day):
    approver.post("customer-call", world.customer(), text="Rang.", **spoke)

    world.live_until(date(2026, 3, 17))

    assert world.sent() == [(date(2026, 3, day), "friendly")]


def test_a_one_off_message_goes_the_one_way_out(world, approver, case):
    page = approver.post("case-message", case, **WORDS)
    assert world.mail() == []

    approver.post("draft-approve", draft := world.draft())
    world.tick()

    assert page.path == approver.url("draft", draft)
    assert "The new roast is in" in text_of(world.mail()[0])
    assert world.invoice("1001").stage == ""


def test_the_guard_checks_a_one_off_message(world, owner, case):
    threat = WORDS | {"opening": "Pay today or we will have you arrested."}
    assert "FD-FALSE" in owner.post("case-message", case, **threat)

    world.hold("dispute")
    assert "disputes the debt" in owner.post("case-message", case, **WORDS)
    assert world.drafts() == []


def test_a_one_off_message_overtaken_by_a_payment_is_not_lost_in_silence(world, owner, case):
    owner.post("case-message", case, **WORDS)
    world.run("approve", "--all")

    world.pay("600.00", reference="1001")
    world.tick()

    assert world.mail() == []
    assert "“Your next order” was not sent" in owner.open("worklist")


def test_a_statement_is_drafted_once_and_does_not_advance_the_cadence(world, owner, case):
    world.run("policy", "contact=statements_only")

    owner.post("case-statement", case)
    assert "Another statement is waiting" in owner.post("case-statement", case)
    world.chase()

    assert world.stages() == ["statement"]
    assert "Total open: $600.00" in text_of(world.mail()[0])


def test_a_credit_counts_once_when_the_books_catch_up(world, owner, case):
    invoice = world.invoice("1001")
    assert "up to $600.00" in owner.post("invoice-credit", invoice, amount="600.01", reason="x")

    owner.post("invoice-credit", invoice, amount="50", reason="Two bags were split.")
    assert world.outstanding() == "550.00"
    world.import_books(Bill("1001", "550.00", gross="1000.00"))

    assert (world.outstanding(), world.case()["holds"]) == ("550.00", [])


def test_a_contract_is_added_from_the_page_but_an_export_is_not(world, approver, case):
    def upload(name, content):
        file = SimpleUploadedFile(name, content)
        return approver.post("customer-contract", world.customer(), file=file)

    assert "was read as receivables" in upload("x.csv", world.export(Bill("9", "1")).read_bytes())
    assert "Proposed" in upload("terms.pdf", contract_pdf(AGREEMENT))
    assert world.outstanding() == "600.00"
