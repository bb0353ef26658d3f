from urllib.parse import urlsplit

from accounts.members import set_member
from accounts.sign_in import sign_in_link
from tests.backoffice.staff import Staff, url

PASSWORD = "correct horse battery"


def link_of(user):
    return urlsplit(sign_in_link(user)).path


def choose_password(person, password=PASSWORD, **more):
    return person.post("password", new_password1=password, new_password2=password, **more)


def test_a_link_signs_in_once_and_lands_on_the_queue(world):
    link, person = link_of(world.member("approver")), Staff()

    assert person.request("get", link).path == url("drafts")

    spent = Staff().request("get", link)
    assert spent.status == 410
    assert "dunwell sign-in" in spent
    assert person.request("get", link).path == url("drafts")


def test_a_spent_link_does_not_pass_for_someone_else_who_is_signed_in(world, owner):
    link = link_of(world.member("viewer"))
    world.wait(days=2)

    assert owner.request("get", link).status == 410


def test_a_link_preview_does_not_spend_the_link(world):
    link = link_of(world.member("viewer"))

    Staff().request("head", link)

    assert Staff().request("get", link).path == url("drafts")


def test_a_person_sets_a_password_signs_out_and_signs_in_with_it(approver):
    assert "too short" in choose_password(approver, "short")
    assert "Your password is saved" in choose_password(approver)
    assert approver.post("logout").path == url("login")
    assert approver.open("cases").path == url("login")

    email = approver.user.email.upper()
    assert "do not match" in approver.post("login", username=email, password="another one")
    assert approver.post("login", username=email, password=PASSWORD).path == url("index")


def test_changing_a_password_takes_the_old_one_or_a_fresh_link(approver):
    choose_password(approver)
    assert "is saved" not in choose_password(approver, "a different one entirely")

    approver.user.refresh_from_db()
    forgetful = Staff()
    forgetful.request("get", link_of(approver.user))
    assert "is saved" in choose_password(forgetful, "a different one entirely")


def test_a_former_member_is_out_at_once_and_cannot_sign_in_again(world, approver):
    choose_password(approver)
    email = approver.user.email
    set_member(email=email, role=None, **world.by_operator)

    assert approver.open("cases").path == url("login")
    assert "not a member" in Staff().post("login", username=email, password=PASSWORD)
