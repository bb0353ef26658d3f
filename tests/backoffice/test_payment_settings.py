"""Changing where money goes needs a fresh sign-in, and every member hears of it."""

import pytest
from django.urls import reverse

from accounts.merchants import current_merchant
from accounts.models import Notice
from tests.backoffice.staff import Staff, url
from tests.portal.test_account import PASSWORD, Person, code_in


@pytest.fixture
def stale_owner(world, owner):
    chosen = {"password1": PASSWORD, "password2": PASSWORD}
    owner.request("post", reverse("account_set_password"), chosen)
    world.wait(minutes=6)
    return owner


def test_an_old_session_must_give_the_password_before_changing_bank_details(world, stale_owner):
    viewer = world.member("viewer")
    form = url("merchant-payment-details", world.merchant)

    def sign_in_again(password):
        path = f"{reverse('account_reauthenticate')}?next={form}"
        return stale_owner.request("post", path, {"password": password})

    assert "Sign in again" in stale_owner.request("post", form, {"bank_details": "Acct 666"})
    assert "not your password" in sign_in_again("guess")
    assert current_merchant().bank_details == ""

    assert sign_in_again(PASSWORD).path == form
    stale_owner.request("post", form, {"bank_details": "Acct 1234"})

    assert current_merchant().bank_details == "Acct 1234"
    notice = Notice.objects.get()
    assert set(notice.to) == {world.owner_email, stale_owner.user.email, viewer.email}
    assert stale_owner.user.email in notice.text
    assert "1234" not in notice.text


def test_an_owner_with_no_password_signs_in_again_by_an_emailed_code(world, mail_server):
    owner, form = Person(world.member("owner")), url("merchant-payment-details", world.merchant)
    world.wait(minutes=6)

    asking = owner.request("get", form)
    assert "Sign in again" in asking
    entering = owner.request("post", asking.path, asking.inputs)
    filled = entering.inputs | {"code": code_in(mail_server.messages.pop())}
    assert owner.request("post", entering.path, filled).path == form


def test_an_old_session_cannot_give_itself_a_password_or_a_second_factor(world):
    owner = Person(world.member("owner"))
    world.wait(minutes=6)

    assert "new sign-in link" in owner.set_password()
    assert "new sign-in link" in owner.open("mfa_activate_totp")
    assert "new sign-in link" in owner.request(
        "get", url("merchant-payment-details", world.merchant)
    )


def test_signing_in_elsewhere_does_nothing_for_the_old_session(world, stale_owner):
    Staff(stale_owner.user)

    assert "Sign in again" in stale_owner.open("merchant-payment-details", world.merchant)


def test_the_postal_address_is_guarded_while_cheques_go_to_it(world, stale_owner):
    world.run("merchant", "postal_address=1 Quay Street")
    fields = stale_owner.open("merchant-settings", world.merchant).inputs
    fields |= {"timezone": "America/New_York", "postal_address": "PO Box 666"}

    assert "Sign in again" in stale_owner.post("merchant-settings", world.merchant, **fields)
    assert current_merchant().postal_address == "1 Quay Street"


def test_a_change_at_the_command_line_is_announced_too(world):
    world.run("merchant", "swift_details=BOFAUS3N")
    world.tick()

    [sent] = (world.home / "notices").glob("*.eml")
    assert "payment details of Northwind Supply were changed" in sent.read_text()
