import pytest

from accounts.invitations import MOST_A_DAY
from accounts.models import Invitation, Member, User
from accounts.roles import roles_of
from accounts.sign_in import has_proved_address
from ledger.models import Decision
from tests.portal.test_account import ANOTHER, KIM, PASSWORD, Person
from tests.world import text_of


def invite(owner, email=KIM, role="approver"):
    return owner.post("team-invite", email=email, role=role)


def role_of(email):
    return Member.objects.filter(user__email=email).values_list("role", flat=True).first()


@pytest.fixture
def letter(owner, mail_server):
    assert "/invitation/" not in invite(owner)
    return text_of(mail_server.messages.pop())


def test_an_invitation_works_once_even_while_sign_up_is_closed(owner, letter, settings):
    settings.DUNWELL_SIGN_UP = False
    kim = Person()
    assert "Join Northwind Supply" in kim.follow(letter)
    assert "too short" in kim.follow(letter, password="short")
    assert role_of(KIM) is None

    assert "You have joined Northwind Supply" in kim.follow(letter, password=PASSWORD)
    assert role_of(KIM) == "approver"
    assert Person().follow(letter, password=ANOTHER).status == 410
    assert "Northwind Supply" in Person().sign_in()
    assert f"{KIM} Approver Two-factor off" in owner.open("team")
    assert Decision.objects.filter(action__startswith="invitation.").count() == 2


def test_an_invitation_is_only_for_its_address(world, letter):
    other = Person(world.member("viewer"))

    assert "for another address" in other.follow(letter, accept="")
    assert role_of(other.user.email) == "viewer"
    assert Person().follow(letter).status == 200


def test_an_invitation_expires_and_is_replaced_or_revoked(world, owner, letter, mail_server):
    world.wait(days=8)
    assert Person().follow(letter).status == 410
    assert "expired on" in owner.open("team")

    owner.post("invitation-resend", Invitation.objects.get())
    second = text_of(mail_server.messages.pop())
    owner.post("invitation-resend", Invitation.objects.latest("pk"))
    third = text_of(mail_server.messages.pop())
    assert [Person().follow(text).status for text in (second, third)] == [410, 200]

    owner.post("invitation-revoke", Invitation.objects.latest("pk"))
    assert Person().follow(third).status == 410


def test_an_accountant_joins_a_second_merchant_and_switches(new_world, owner, mail_server):
    other = new_world(name="Southgate Timber")
    with other.scope():
        accountant = Person(other.member("approver"))
    invite(owner, accountant.user.email, "viewer")
    letter = text_of(mail_server.messages.pop())

    assert "Sign in to accept" in Person().follow(letter, password=ANOTHER)
    assert len(roles_of(accountant.user.pk)) == 1
    assert f"/m/{other.merchant.slug}/" in accountant.follow(letter, accept="").targets
    assert sorted(roles_of(accountant.user.pk).values()) == ["approver", "viewer"]


def test_the_real_holder_takes_over_an_unverified_sign_up(letter):
    Person().sign_up()

    assert "You have joined" in Person().follow(letter, password=ANOTHER)
    assert "do not match" in Person().sign_in()


def test_with_no_mail_the_owner_gets_a_link_that_proves_nothing(new_world, owner):
    assert "You have joined" in Person().follow(invite(owner).text, password=PASSWORD)
    assert not has_proved_address(User.objects.get(email=KIM))

    theirs = new_world(name="Southgate Timber").owner_email
    assert "cannot be chosen here" in Person().follow(invite(owner, theirs).text, password=PASSWORD)
    assert not User.objects.get(email=theirs).has_usable_password()


def test_a_mail_outage_leaves_the_invitation_to_send_again(owner, mail_server):
    mail_server.data_answers.append("451 Try later")

    assert "could not be sent" in invite(owner)
    assert "on its way" in owner.post("invitation-resend", Invitation.objects.get())


def test_invitations_are_capped_each_day(world, owner):
    for _ in range(MOST_A_DAY):
        invite(owner)

    assert "Try again tomorrow" in invite(owner)
    world.wait(days=1)
    assert "/invitation/" in invite(owner)


def test_roles_change_but_an_owner_always_remains(world, owner):
    first, own = Member.objects.order_by("pk")
    assert "has the viewer role" in owner.post("member-role", first, role="viewer")
    assert "needs an owner" in owner.post("member-role", own, role="viewer")
    assert "needs an owner" in owner.post("member-remove", own)
    assert role_of(own.user.email) == "owner"


def test_an_owner_who_leaves_takes_their_invitations_with_them(owner, letter):
    owner.post("member-remove", Member.objects.get(user=owner.user))

    assert Person().follow(letter).status == 410


def test_an_old_session_cannot_make_an_owner(world, owner, approver):
    world.wait(minutes=6)

    assert "Sign in again" in invite(owner, role="owner")
    member = Member.objects.get(user=approver.user)
    assert "Sign in again" in owner.post("member-role", member, role="owner")
    assert (Invitation.objects.count(), role_of(approver.user.email)) == (0, "approver")


def test_only_an_owner_manages_the_team(approver, letter):
    assert KIM in approver.open("team")
    assert "Revoke" not in approver.open("team")
    assert invite(approver).status == 403
    assert approver.post("invitation-revoke", Invitation.objects.get()).status == 403
