import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.policies import current_policies
from cases.consumers import switch_consumers
from outreach.models import Delivery, Mailbox, Reply, SendingDomain, SendingMailbox
from outreach.replies.mailbox import set_mailbox
from tests.fakes.imap import FakeImap
from tests.fakes.resend import error
from tests.fakes.smtp import FakeMailServer, taking_only
from tests.portal.member import Member
from tests.world import HARBOR, Bill, text_of

MILL = "Mill Bakery"
PAGES = "addresses customers week test sender replies payments live".split()


@pytest.fixture
def own_server(settings):
    settings.DUNWELL_ALLOW_PRIVATE_HOSTS = True
    with FakeMailServer(**taking_only("s3cret")) as server:
        yield server


def shown(page):
    return page.inputs["shown"]


def connect(owner, page, port, **details):
    login = {"host": "127.0.0.1", "security": "none", "user": "me", "password": "s3cret"}
    return owner.post(page, port=port, folder="INBOX", **login | details)


def enter_code(owner, text):
    return owner.post("merchant-verify", code=re.search(r"code is (\w+)", text)[1])


def take_live(owner, server, settings):
    settings.DUNWELL_HAS_PUBLIC_URL = True
    owner.post("setup-identity", email=owner.merchant.email, postal_address="1 Quay Street")
    connect(owner, "setup-mailbox", server.port)
    owner.post("setup-code")
    enter_code(owner, text_of(server.messages.pop()))
    assert "You are live" in owner.post("setup-live", understood="on")


def test_every_step_opens_before_there_is_anything_and_a_viewer_gets_no_form(world, owner):
    assert "0 of 9 done" in owner.open("setup")
    assert {owner.open(f"setup-{page}").status for page in PAGES} == {200}

    viewer = Member(world, "viewer")
    open_to_them = [page for page in PAGES if viewer.open(f"setup-{page}").status == 200]
    offered = [page for page in PAGES if viewer.url(f"setup-{page}") in viewer.open("setup").html]
    assert open_to_them == offered == ["week", "payments"]


def test_addresses_are_saved_together_or_not_at_all(world, owner):
    world.import_books(Bill("1", "100.00", email=""), Bill("2", "50.00", customer=MILL, email=""))
    harbor, mill = (f"email-{world.customer(name).pk}" for name in (HARBOR, MILL))
    typed = {"shown": shown(owner.open("setup-addresses")), harbor: "ap@harbor.example"}

    refused = owner.post("setup-addresses", **typed, **{mill: "not one"})
    assert ("Nothing was saved" in refused, refused.inputs[harbor]) == (True, "ap@harbor.example")
    assert not world.customer().contacts.exists()

    assert "Saved 2 addresses" in owner.post("setup-addresses", **typed, **{mill: "a@m.example"})
    assert "2 of 9 done" in owner.open("setup")


def test_customers_are_left_out_in_one_policy_version_and_out_of_the_first_week(world, owner):
    names = [HARBOR, MILL, "Oak Joinery"]
    world.import_books(*(Bill(str(n), "100.00", customer=name) for n, name in enumerate(names)))
    harbor, mill, oak = (world.customer(name).pk for name in names)
    ticks = {f"never-{harbor}": "on", f"never-{mill}": "on", f"kind-{oak}": "consumer"}

    week = owner.post("setup-customers", shown=shown(owner.open("setup-customers")), **ticks)

    assert (current_policies().version, world.customer("Oak Joinery").kind) == (1, "consumer")
    assert "Consumers and sole traders wait until you switch them on" in week
    switch_consumers(on=True, **world.by("owner"))
    week = owner.open("setup-week")
    assert [name in week for name in names] == [False, False, True]
    assert "Oak Joinery Friendly reminder $100.00" in week

    owner.post("setup-customers", shown=shown(owner.open("setup-customers", q="mill")))
    assert list(current_policies().exceptions) == [str(harbor)]


@pytest.mark.parametrize("page", ["setup", "setup-addresses", "setup-customers", "setup-week"])
def test_queries_do_not_grow_with_the_customers(world, owner, page):
    def queries(count):
        bills = (Bill(str(n), "100.00", customer=f"Shop {n}", email="") for n in range(count))
        world.import_books(*bills)
        owner.open(page)
        with CaptureQueriesContext(connection) as captured:
            owner.open(page)
        return len(captured)

    assert queries(2) == queries(30)


def test_a_test_goes_to_the_member_alone_five_times_an_hour_and_is_no_contact(
    world, approver, mail_server
):
    world.import_books(Bill("INV-1001", "100.00"))
    world.tick()

    pages = [approver.post("setup-test", to="else@where.example") for _ in range(6)]

    assert [message.recipients for message in mail_server.messages] == [[approver.user.email]] * 5
    assert text_of(mail_server.messages[0]) == world.draft().body
    assert "more than 5 tests in an hour" in pages[-1]
    assert (Delivery.objects.count(), world.draft().status) == (0, "pending")

    with FakeImap() as imap:
        imap.messages.append(mail_server.messages[0].as_bytes())
        from_the_command_line(world, imap)
        world.tick()
    assert (imap.fetches, Reply.objects.count()) == (1, 0)


def from_the_command_line(world, imap):
    set_mailbox(url=imap.url, **world.by_operator)


def test_reminders_leave_by_the_merchants_own_mailbox(world, owner, own_server, settings):
    world.import_books(Bill("1", "100.00"))
    blocked = owner.post("setup-live", understood="on")
    assert "Add your postal address" in blocked
    assert "RESEND_API_KEY" not in blocked
    wrong = connect(owner, "setup-mailbox", own_server.port, password="wrong")
    assert "refused that user name and password" in wrong

    take_live(owner, own_server, settings)

    assert world.chase() == 1
    assert own_server.messages.pop().recipients == ["ap@harbor.example"]
    assert "s3cret" not in SendingMailbox.objects.get().encrypted_password


def test_with_no_other_mail_service_an_urgent_page_leaves_by_that_mailbox_too(
    world, owner, own_server, settings
):
    world.import_books(Bill("1", "90.00"))
    take_live(owner, own_server, settings)

    world.reply("I cannot go on. I want to kill myself.")

    assert own_server.messages[-1]["Subject"].startswith("Urgent")


def test_a_private_mail_server_is_refused_when_connecting_and_when_sending(
    world, owner, own_server, settings
):
    world.import_books(Bill("1", "100.00"))
    take_live(owner, own_server, settings)
    settings.DUNWELL_ALLOW_PRIVATE_HOSTS = False

    for security in ("tls", "starttls"):
        refused = connect(owner, "setup-mailbox", own_server.port, security=security)
        assert "is a private address" in refused
    assert (world.chase(), own_server.messages) == (0, [])
    assert "is a private address" in Delivery.objects.get().note


def test_a_code_from_ones_own_server_does_not_open_the_operators(
    world, owner, own_server, mail_server
):
    connect(owner, "setup-mailbox", own_server.port)
    owner.post("setup-code")
    code = text_of(own_server.messages.pop())
    enter_code(owner, code)

    owner.post("setup-mailbox-off")

    assert "That is not the code" in enter_code(owner, code)
    assert not world.run("merchant")["sender_verified"]


def test_the_operator_mails_the_code_where_it_can(owner, own_server, mail_server, settings):
    settings.DUNWELL_MAIL_FROM = "Dunwell <hello@dunwell.example>"
    connect(owner, "setup-mailbox", own_server.port)

    owner.post("setup-code")

    assert own_server.messages == []
    assert "is verified" in enter_code(owner, text_of(mail_server.messages.pop()))


def test_a_domain_is_verified_by_its_records_and_the_address_by_a_code(world, owner, resend_api):
    resend_api.domains.clear()
    resend_api.refusals.append(error(500, "internal_server_error"))
    assert "did not answer" in owner.post("setup-domain")
    assert "resend._domainkey" in owner.post("setup-domain")
    assert "not been found yet" in owner.post("setup-domain-check")

    resend_api.published.add("northwind.example")

    assert "Your domain is verified" in owner.post("setup-domain-check")
    assert not world.run("merchant")["sender_verified"]
    owner.post("setup-code")
    assert "address is verified" in enter_code(owner, resend_api.emails.pop()["text"])


@pytest.mark.parametrize("is_proven", [True, False])
def test_another_merchants_domain_is_not_theirs_unless_it_was_never_proven(
    world, owner, new_world, resend_api, is_proven
):
    resend_api.domains.clear()
    other = new_world(name="Northwind Rival")
    with other.scope():
        rival = Member(other)
    resend_api.published.update(["northwind.example"] * is_proven)
    rival.post("setup-domain")
    rival.post("setup-domain-check")

    for page in ("setup-domain", "setup-code"):
        assert "Another business here holds" in owner.post(page)
    world.wait(days=4)
    page = owner.post("setup-domain")

    assert ("Another business here holds" in page) == is_proven
    assert (SendingDomain.objects.exists(), len(resend_api.added)) == (not is_proven, 1)


def test_a_private_mailbox_is_read_only_with_the_operators_leave(world, owner, settings):
    with FakeImap() as imap:
        refused = connect(owner, "setup-replies", imap.port, security="tls")
        assert "is a private address" in refused

        settings.DUNWELL_ALLOW_PRIVATE_HOSTS = True
        assert "is connected" in connect(owner, "setup-replies", imap.port, password=imap.password)
        settings.DUNWELL_ALLOW_PRIVATE_HOSTS = False
        world.tick()
        assert (Mailbox.objects.get().read_at, world.worklist()) == (None, ["failure"])

        from_the_command_line(world, imap)
        world.tick()
        assert Mailbox.objects.get().read_at == world.now
