from datetime import date

import pytest
from aiosmtpd.smtp import AuthResult

from outreach.models import Delivery
from tests.fakes.http import free_port
from tests.fakes.smtp import FakeMailServer
from tests.outreach.test_outbox import approve, customers
from tests.world import Bill, text_of


def test_the_customer_gets_exactly_the_text_that_was_approved(world, live_by_smtp):
    approve(world, Bill("1001", "500.00", customer="Café Zoë", email="ap@zoe.example"))
    body = world.draft().body

    world.tick()

    [message] = live_by_smtp.messages
    assert (text_of(message), message.recipients) == (body, ["ap@zoe.example"])


def test_a_passing_refusal_is_tried_again(world, live_by_smtp):
    live_by_smtp.data_answers = ["451 4.3.0 Try later"]
    approve(world)

    assert world.tick()["sent"] == world.tick()["sent"] == 0
    world.wait(minutes=5)

    assert world.tick()["sent"] == len(live_by_smtp.messages) == 1


def test_a_lost_answer_is_never_sent_again(world, live_by_smtp):
    live_by_smtp.answers_to_lose = 1
    approve(world)

    world.tick()
    world.live_until(date(2026, 3, 20))

    assert len(live_by_smtp.messages) == 1
    assert (Delivery.objects.get().status, world.worklist()) == ("unknown", ["delivery"])


@pytest.mark.parametrize(
    ("answer", "holds"),
    [("550 5.1.1 No such user", ["hard_bounce"]), ("550 5.7.1 Relay denied", [])],
)
def test_only_a_missing_mailbox_stops_the_address(world, live_by_smtp, answer, holds):
    live_by_smtp.recipient_answers["ap@harbor.example"] = answer
    approve(world)

    world.tick()

    assert (Delivery.objects.get().status, world.case()["holds"]) == ("failed", holds)
    assert "delivery" in world.worklist()
    assert world.case()["invoices"][0]["stage"] is None


def test_while_the_server_is_down_nothing_is_lost(world, live_by_smtp, settings):
    server, settings.DUNWELL_SMTP = (
        settings.DUNWELL_SMTP,
        {"host": "127.0.0.1", "port": free_port()},
    )
    approve(world, *customers(6))
    assert world.tick()["failed"] == 3

    settings.DUNWELL_SMTP = server
    world.wait(minutes=5)

    assert world.tick()["sent"] == len(live_by_smtp.messages) == 6


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize(("password", "status"), [("right", 0), ("wrong", 1)])
def test_it_signs_in_to_a_server_that_asks(world, settings, password, status):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    with FakeMailServer(authenticator=check, auth_required=True, auth_require_tls=False) as server:
        login = {"user": "me", "password": password}
        settings.DUNWELL_SMTP = {"host": "127.0.0.1", "port": server.port, **login}

        assert world.attempt("verify-sender").status == status
        assert len(server.messages) == 1 - status


def test_a_password_is_never_sent_in_the_clear_when_tls_was_asked_for(world, mail_server, settings):
    settings.DUNWELL_SMTP |= {"security": "starttls", "user": "me", "password": "secret"}

    assert "STARTTLS" in world.refusal("verify-sender")


def test_a_refused_message_does_not_go_again_without_a_person(world, live_by_smtp):
    world.run("policy", "auto_send=friendly")
    live_by_smtp.data_answers = ["550 5.7.1 Rejected as spam"] * 5
    world.import_books(Bill("1001", "900.00"))

    for _ in range(4):
        world.tick()

    assert Delivery.objects.count() == 1
    assert "Rejected as spam" in world.drafts()[0]["changes"][0]
