"""Webhooks that we send, and the portal's page for them and for keys."""

import re
from contextvars import Context
from threading import Event

import pytest

from accounts.models import Notice
from api.models import ApiKey, Endpoint, Webhook
from api.outgoing import posting
from api.tasks import sweep_webhooks
from tests.api.caller import Caller
from tests.fakes.http import Response
from tests.fakes.receiver import FakeReceiver, endless_answer
from tests.portal.member import Member
from tests.world import Bill


def sweep():
    Context().run(sweep_webhooks)


@pytest.fixture
def owner(world, settings):
    settings.DUNWELL_ALLOW_PRIVATE_HOSTS = True
    world.import_books(Bill("1001", "500.00"))
    return Member(world)


def listen(owner, receiver, **options):
    page = owner.post("api-endpoint", url=f"{receiver.url}/hook?token=t0ken", **options)
    receiver.secret = re.search(r"whsec_\S+", page.text)[0]


@pytest.fixture
def receiver(owner):
    with FakeReceiver() as receiver:
        listen(owner, receiver)
        yield receiver


def test_events_are_signed_and_sent_once_to_their_own_merchant(world, new_world, receiver):
    world.chase()
    receipt = world.pay("500.00", reference="invoice 1001")
    other = new_world(name="Other Trading")
    with other.scope():
        other.import_books(Bill("1", "5.00"))
    sweep()
    sweep()
    types = ["draft.created", "draft.approved", "draft.sent", "receipt.cleared"]
    assert [event["type"] for event in receiver.events] == types
    assert len({event["data"]["draft_id"] for event in receiver.events[:3]} - {None}) == 1
    assert receiver.events[-1]["data"]["receipt_id"] == receipt["id"]
    assert receiver.events[-1]["data"]["dry_run"]
    assert receiver.requests[0].path == "/hook?token=t0ken"
    assert receiver.secret not in Endpoint.objects.get().encrypted_secret


def test_a_dead_endpoint_is_retried_then_turned_off_and_can_catch_up(world, owner, receiver):
    receiver.answer = Response(500, {})
    world.hold("paused")
    for _ in range(100):
        sweep()
        world.wait(hours=1)
    assert len(receiver.requests) == 10
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    assert Notice.objects.filter(subject__contains="turned off").count() == 1
    assert "Answered 500. 10 tries" in owner.open("api")

    world.hold("dispute")
    sweep()
    assert len(receiver.requests) == 10
    receiver.answer = Response(200, {})
    owner.post("api-endpoint-enable", Endpoint.objects.get())
    owner.post("api-webhook-resend", Webhook.objects.get())
    sweep()
    assert list(Webhook.objects.values_list("status", flat=True)) == ["delivered"] * 2
    world.wait(days=31)
    sweep()
    assert not Webhook.objects.exists()


def test_a_redirect_is_not_followed_and_gone_means_off(world, owner, receiver):
    receiver.answer = Response(307, {}, {"Location": f"{receiver.url}/elsewhere"})
    world.hold("paused")
    sweep()
    assert (len(receiver.requests), Webhook.objects.get().status) == (1, "waiting")
    receiver.answer = Response(410, {})
    world.wait(minutes=1)
    sweep()
    assert "it is gone" in owner.open("api")


def test_a_private_address_is_refused_when_added_and_when_sending(world, owner, receiver, settings):
    settings.DUNWELL_ALLOW_PRIVATE_HOSTS = False
    assert "private address" in owner.post("api-endpoint", url=receiver.url.replace("p:", "ps:"))
    assert "begins with https" in owner.post("api-endpoint", url=receiver.url)
    assert "not a web address" in owner.post("api-endpoint", url="https://[")
    world.hold("paused")
    sweep()
    assert receiver.requests == []
    assert "private address" in Webhook.objects.get().outcome


def test_tls_is_verified_against_the_host_name(world, owner, tmp_path, monkeypatch):
    with FakeReceiver() as receiver:
        certificate = receiver.use_tls(tmp_path)
        listen(owner, receiver)
        owner.post("api-endpoint", url=receiver.url.replace("localhost", "127.0.0.1"))
        world.hold("paused")
        sweep()
        assert receiver.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        world.wait(minutes=1)
        sweep()
    named, unnamed = Webhook.objects.order_by("endpoint").values_list("outcome", flat=True)
    assert (named, "mismatch" in unnamed) == ("Answered 200", True)


def test_an_answer_that_never_ends_is_cut_off(world, owner, monkeypatch):
    monkeypatch.setattr(posting, "SECONDS_ALLOWED", 0.5)
    with endless_answer() as (url, hung_up):
        owner.post("api-endpoint", url=url)
        world.hold("paused")
        sweep()
        assert hung_up.wait(10)
    assert "No answer" in Webhook.objects.get().outcome


def test_a_slow_endpoint_holds_up_no_other(world, owner, receiver):
    reached, waits = Event(), []
    receiver.on_request = lambda: waits.append(reached.wait(8))
    with FakeReceiver() as quick:
        listen(owner, quick, event_types=["hold.placed"])
        quick.on_request = reached.set
        world.run("policy", "daily_cap=5")
        world.hold("paused")
        sweep()
    assert waits[0]
    assert [event["type"] for event in quick.events] == ["hold.placed"]


def test_an_owner_sees_a_key_once_and_others_change_nothing(world, owner, receiver):
    api = Caller()
    made = owner.post("api-key", name="Shop", scopes=["invoices:write"])
    api.key = re.search(r"dw_\w+", made.text)[0]
    assert api.all("invoices/")
    assert api.send("get", "ledger/").status_code == 403
    assert api.key not in owner.open("api").html

    approver, key = Member(world, "approver"), ApiKey.objects.get()
    assert "t0ken" not in approver.open("api").html
    assert approver.post("api-key", name="Mine", scopes=["read"]).status == 403
    assert approver.post("api-key-revoke", key).status == 403
    owner.post("api-key-revoke", key)
    assert api.send("get", "invoices/").status_code == 401
    assert "No endpoints yet" in owner.post("api-endpoint-remove", Endpoint.objects.get())
