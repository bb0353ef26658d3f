"""Signing up, signing in and getting back in."""

import base64
import re
from urllib.parse import urlsplit

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client
from django.urls import reverse

from accounts.models import Merchant, User
from accounts.roles import roles_of
from accounts.sign_in import sign_in_link
from tests.backoffice.staff import Staff
from tests.world import text_of

PASSWORD, ANOTHER = "correct horse battery", "a different one entirely"
KIM = "kim@quay.example"
BUSINESS = {"name": "Quay Prints", "timezone": "Europe/London", "country": "GB", "currency": "GBP"}


class Person(Staff):
    """At the pages that belong to no merchant."""

    def url(self, page, thing=None):
        return reverse(page)

    def follow(self, text, **data):
        path = urlsplit(re.search(r"https?://\S+", text)[0]).path
        return self.request("post" if data else "get", path, data)

    def sign_up(self, email=KIM, password=PASSWORD):
        return self.post("account_signup", email=email, password1=password)

    def sign_in(self, email=KIM, password=PASSWORD):
        return self.post("account_login", login=email, password=password)

    def set_password(self):
        return self.post("account_set_password", password1=PASSWORD, password2=PASSWORD)

    def reset_password(self, mail_server, email=KIM):
        self.post("account_reset_password", email=email)
        form = self.follow(text_of(mail_server.messages.pop()))
        return self.request("post", form.path, {"password1": ANOTHER, "password2": ANOTHER})

    def turn_on_two_factor(self, world):
        """Returns the authenticator app, and the recovery codes."""
        key = re.search(r"this key: (\w+)", self.open("mfa_activate_totp").text)[1]
        app = TOTP(base64.b32decode(key), 6, SHA1(), 30)

        def code():
            return app.generate(world.now.timestamp()).decode()

        recovery = re.findall(r"\b\d{8}\b", self.post("mfa_activate_totp", code=code()).text)
        assert key not in str(Authenticator.objects.values_list("data"))
        world.wait(minutes=2)
        return code, recovery

    @property
    def is_signed_in(self):
        return self.open("mfa_index").path == reverse("mfa_index")


def code_in(message):
    return re.search(r"\b[A-Z0-9]{4}-[A-Z0-9]{4}\b|\b[A-Z0-9]{6,}\b", text_of(message))[0]


def test_a_stranger_signs_up_verifies_names_a_business_and_reaches_the_import(
    world, mail_server, settings
):
    settings.DUNWELL_MAIL_FROM = "Dunwell <hello@dunwell.example>"
    kim = Person()

    assert "Check your email" in kim.sign_up("Kim@Quay.example")
    [mail] = mail_server.messages
    assert "hello@dunwell.example" in mail["From"]
    assert "Incorrect code" in kim.post("account_email_verification_sent", code="WRONG")
    assert not kim.is_signed_in

    page = kim.post("account_email_verification_sent", code=code_in(mail))
    assert page.path == reverse("new-merchant")
    assert "valid choice" in kim.post("new-merchant", **BUSINESS | {"timezone": "Mars"})
    assert kim.post("new-merchant", **BUSINESS).path == "/m/quay-prints/import/"
    merchant = Merchant.objects.get(email=KIM, country="GB", currency="GBP")
    assert roles_of(User.objects.get(email=KIM).pk) == {merchant.pk: "owner"}


def test_a_private_install_with_no_mail_signs_up_unverified_and_says_so(world):
    kim = Person()
    assert "will not be verified" in kim.open("account_signup")
    assert kim.sign_up().path == reverse("new-merchant")
    kim.post("new-merchant", **BUSINESS)

    assert "Quay Prints" in Person().sign_in()
    assert "cannot be used" in Person().sign_up(world.owner_email)
    assert "no mail service" in Person().open("account_reset_password")


@pytest.mark.parametrize(
    ("setting", "value", "why"),
    [("DUNWELL_SIGN_UP", False, "has closed"), ("DUNWELL_HAS_PUBLIC_URL", True, "no mail service")],
)
def test_closed_sign_up_says_why_and_only_owners_add_merchants(
    world, settings, setting, value, why
):
    setattr(settings, setting, value)

    assert why in Person().sign_up()
    assert not User.objects.filter(email=KIM).exists()
    assert Person(world.member("approver")).post("new-merchant", **BUSINESS).status == 403
    assert "Quay Prints" in Person(world.member("owner")).post("new-merchant", **BUSINESS)


@pytest.mark.parametrize("page", ["account_signup", "account_login", "account_reset_password"])
def test_no_page_shows_whether_an_address_has_an_account(world, mail_server, page):
    def answer(email):
        shown = Person().post(page, email=email, login=email, password=ANOTHER, password1=ANOTHER)
        return shown.status, shown.path, shown.text.partition(">")[2].replace(email, "")

    assert answer(world.owner_email) == answer(KIM)


def test_a_mail_outage_is_explained_and_the_sign_up_can_be_finished(world, mail_server):
    mail_server.data_answers.append("451 Try later")
    kim = Person()

    page = kim.sign_up()
    assert (page.status, "could not be sent" in page) == (503, True)

    world.wait(minutes=1)
    kim.sign_in()
    kim.post("account_email_verification_sent", code=code_in(mail_server.messages.pop()))
    assert kim.is_signed_in


def test_a_member_from_the_command_line_claims_their_account_by_a_reset(world, mail_server):
    world.run("member", KIM, "--role", "viewer")

    assert "Northwind Supply" in Person().reset_password(mail_server)
    assert "Northwind Supply" in Person().sign_in(password=ANOTHER)


def test_whoever_signed_up_with_an_unproved_address_does_not_gain_its_membership(world):
    early = Person()
    early.sign_up()

    world.run("member", KIM, "--role", "owner")
    assert not early.is_signed_in
    assert "Northwind Supply" in Person(User.objects.get(email=KIM)).open("front-door")
    assert "do not match" in early.sign_in()


def test_a_full_two_factor_sign_in(world):
    kim = Person()
    kim.sign_up()
    code, recovery = kim.turn_on_two_factor(world)
    kim.post("account_logout")

    assert kim.sign_in().path == reverse("mfa_authenticate")
    assert "Incorrect code" in kim.post("mfa_authenticate", code="000000")
    assert not kim.is_signed_in
    kim.post("mfa_authenticate", code=code())
    assert kim.is_signed_in

    for given, works in [(code(), False), (recovery[0], True), (recovery[0], False)]:
        elsewhere = Person()
        elsewhere.sign_in()
        elsewhere.post("mfa_authenticate", code=given)
        assert elsewhere.is_signed_in == works


def test_a_link_and_a_reset_still_ask_for_the_second_factor(world, mail_server):
    member = Person(world.member("owner"))
    code, _ = member.turn_on_two_factor(world)
    member.user.refresh_from_db()
    link = sign_in_link(member.user)

    assert member.follow(link).path == reverse("mfa_authenticate")
    assert not member.is_signed_in
    assert Person().follow(link).status == 410
    assert "Northwind Supply" in member.post("mfa_authenticate", code=code())

    forgetful = Person()
    page = forgetful.reset_password(mail_server, member.user.email)
    assert page.path == reverse("mfa_authenticate")
    assert not forgetful.is_signed_in


def test_wrong_passwords_lock_the_address_for_five_minutes(world):
    Person().sign_up()
    for _ in range(5):
        Person().sign_in(password=ANOTHER)

    assert "Too many tries" in Person().sign_in()
    world.wait(minutes=6)
    assert Person().sign_in().path == reverse("new-merchant")


@pytest.mark.parametrize("header", ["", "X-Forwarded-For"])
def test_a_proxys_header_counts_only_where_it_is_named(world, settings, header):
    settings.DUNWELL_CLIENT_IP_HEADER = header

    def try_from(forwarded, n):
        person = Person()
        person.client.defaults["HTTP_X_FORWARDED_FOR"] = forwarded
        return person.sign_in(f"person{n}@quay.example")

    for n in range(10):
        try_from(f"198.51.100.{n}, 203.0.113.1", n)

    assert "Too many tries" in try_from("203.0.113.1", 10)
    assert ("do not match" in try_from("203.0.113.2", 11)) == bool(header)


@pytest.mark.parametrize(
    "page",
    [
        "account_change_password",
        "account_confirm_login_code",
        "account_confirm_reauthentication_code",
        "account_email",
        "account_email_verification_sent",
        "account_reauthenticate",
        "mfa_deactivate_totp",
        "mfa_generate_recovery_codes",
        "new-merchant",
    ],
)
def test_an_empty_form_is_never_a_server_error(world, page):
    for person in (Person(), Person(world.member("owner"))):
        assert person.open(page).status < 500
        assert person.post(page).status < 500


def test_a_lost_code_is_sent_again(world, mail_server):
    kim = Person()
    kim.sign_up()
    world.wait(minutes=1)

    kim.post("account_email_verification_sent", action="resend", code="")
    _, second = mail_server.messages
    kim.post("account_email_verification_sent", code=code_in(second))
    assert kim.is_signed_in


def test_a_form_without_its_token_is_explained(world):
    answer = Client(enforce_csrf_checks=True).post(reverse("account_login"))

    assert (answer.status_code, "That page had expired" in answer.text) == (403, True)
