import re
from datetime import date

from accounts.merchants import current_merchant
from accounts.models import Member
from accounts.roles import roles_of
from tests.backoffice.staff import url
from tests.world import text_of


def change_settings(owner, merchant, **changes):
    form = owner.open("merchant-settings", merchant).inputs | {"timezone": merchant.timezone}
    return owner.post("merchant-settings", merchant, **form | changes)


def test_home_counts_what_needs_a_person(world, approver, draft):
    world.pay("12.00", payer="Nobody Known")

    page = approver.open("index")

    for shown in ("1 draft to review", "1 item on the", "1 unclaimed receipt", "This is a dry run"):
        assert shown in page
    assert "A tick is on its way" in approver.post("merchant-tick", world.merchant)


def test_an_approver_pauses_and_an_owner_resumes(world, owner, approver, draft):
    approver.post("draft-approve", draft)
    approver.post("merchant-pause", world.merchant)
    assert world.tick()["sent"] == 0
    assert "Sending is paused" in approver.open("index")
    assert not approver.open("index").offers("merchant-resume", world.merchant)
    assert owner.open("index").offers("merchant-resume", world.merchant)

    owner.post("merchant-resume", world.merchant)

    assert world.tick()["sent"] == 1


def test_stale_books_have_a_banner_until_a_person_confirms_them(world, approver, draft):
    world.move_to(date(2026, 3, 18))
    assert "days old" not in approver.open("index")
    world.move_to(date(2026, 3, 19))
    assert "The books are 8 days old" in approver.open("drafts")

    approver.post("merchant-confirm-books", world.merchant)

    assert "days old" not in approver.open("index")
    assert world.chase() == 1


def test_bank_details_set_by_the_owner_appear_at_the_pay_link(world, owner, draft, client):
    assert "not a currency code" in change_settings(owner, world.merchant, currency="ABC")

    details = "First Bank\r\nAccount 12345678"
    owner.post("merchant-payment-details", world.merchant, bank_details=details)

    assert "Account 12345678" in client.get(f"/p/{draft.case.pay_token}").text


def test_the_policy_is_shown_with_what_was_changed(world, approver):
    world.run("policy", "daily_cap=500")

    assert "daily_cap Changed 500" in approver.open("merchants")


def test_an_owner_verifies_the_sender_and_goes_live_on_purpose(world, owner, mail_server, settings):
    merchant = world.merchant
    assert not owner.open("merchant", merchant).offers("merchant-go-live", merchant)
    assert "still needs" in owner.post("merchant-go-live", merchant, understood="on")
    settings.DUNWELL_HAS_PUBLIC_URL = True
    change_settings(owner, merchant, postal_address="1 Quay Street")
    assert owner.post("merchant-send-code", merchant).path == url("merchant-verify", merchant)
    assert "not the code" in owner.post("merchant-verify", merchant, code="WRONG")
    code = re.search(r"code is (\w+)", text_of(mail_server.messages[0]))[1]
    assert owner.post("merchant-verify", merchant, code=code).offers("merchant-go-live", merchant)

    owner.post("merchant-go-live", merchant)
    assert not current_merchant().is_live
    owner.post("merchant-go-live", merchant, understood="on")

    assert current_merchant().is_live
    assert "dry run" not in owner.open("index").text.lower()


def test_with_no_mail_service_asking_for_a_code_says_so(world, owner):
    assert "No mail service is set up" in owner.post("merchant-send-code", world.merchant)


def test_an_owner_adds_and_removes_members_but_not_the_last_owner(world, owner):
    world.run("member", "kim@staff.example", "--role", "approver")
    owner.post("merchant-member", world.merchant, email="Kim@staff.example", role="viewer")
    kim = Member.objects.get(user__email="kim@staff.example")
    assert roles_of(kim.user_id) == {world.merchant.pk: "viewer"}

    owner.post("member-remove", kim)
    owner.post("member-remove", Member.objects.get(user__email=world.owner_email))

    assert roles_of(kim.user_id) == {}
    assert "needs an owner" in owner.post("member-remove", Member.objects.get())
