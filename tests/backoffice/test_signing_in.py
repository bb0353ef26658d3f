from urllib.parse import urlsplit

from django.urls import reverse

from accounts.members import set_member
from accounts.sign_in import sign_in_link
from tests.backoffice.staff import Staff, url
from tests.portal.test_account import ANOTHER, PASSWORD, Person


def link_of(user):
    user.refresh_from_db()
    return urlsplit(sign_in_link(user)).path


def portal_of(world):
    return reverse("portal:index", args=[world.merchant.slug])


def test_a_link_signs_in_once_and_lands_on_the_portal(world):
    link, person = link_of(world.member("approver")), Staff()

    assert person.request("get", link).path.startswith(portal_of(world))

    spent = Staff().request("get", link)
    assert spent.status == 410
    assert "dunwell sign-in" in spent
    assert person.request("get", link).path.startswith(portal_of(world))


def test_a_spent_link_does_not_pass_for_someone_else_who_is_signed_in(world, owner):
    link = link_of(world.member("viewer"))
    world.wait(days=2)

    assert owner.request("get", link).status == 410


def test_a_link_preview_does_not_spend_the_link(world):
    link = link_of(world.member("viewer"))

    Staff().request("head", link)

    assert Staff().request("get", link).status == 200


def test_the_admin_has_no_way_in_of_its_own(world):
    person = Person(world.member("approver"))
    person.set_password()
    person.post("account_logout")
    email = person.user.email.upper()

    person.request("post", url("login"), {"username": email, "password": PASSWORD})
    form = person.request("get", url("cases"))
    assert form.path == reverse("account_login")

    filled = form.inputs | {"login": email, "password": PASSWORD}
    assert person.post("account_login", **filled).path == url("cases")


def test_changing_a_password_takes_the_old_one_or_a_fresh_link(world):
    def change(person, **old):
        page = person.post("account_change_password", password1=ANOTHER, password2=ANOTHER, **old)
        return page.path == reverse("mfa_index")

    person = Person(world.member("approver"))
    person.set_password()
    world.wait(minutes=6)
    assert not change(person)
    assert change(person, oldpassword=PASSWORD)

    assert change(Person(person.user))


def test_a_former_member_is_out_at_once(world, approver):
    set_member(email=approver.user.email, role=None, **world.by_operator)

    assert approver.open("cases").path == reverse("new-merchant")
