"""The x402 SDK's client pays a link, through the SDK's facilitator, on a real EVM."""

import json
from base64 import b64decode, b64encode
from contextlib import ExitStack
from contextvars import Context

import pytest
import requests
from django.db import connection
from django.test import Client

from ledger.models import Decision
from payments.usdc.models import Intent, Transfer
from payments.usdc.polling import catch_up
from tests.fakes.evm import FakeNode
from tests.fakes.x402 import FakeFacilitator
from tests.payments.usdc.wallets import ADDRESSES, FIXED, XPUB, give_wallet, receipts, scan
from tests.world import HARBOR, Bill

PAID = [("4800.00", "cleared")]


class Agent:
    """A customer's software, with $10,000 in its wallet."""

    def __init__(self, world, node, facilitator):
        from eth_account import Account
        from x402 import x402ClientSync
        from x402.mechanisms.evm.exact import ExactEvmScheme
        from x402.mechanisms.evm.signers import EthAccountSigner

        self.world, self.node, self.facilitator = world, node, facilitator
        self.account = Account.create()
        self.sdk = x402ClientSync().set_spend_controls(False)  # its own limit is $1
        self.sdk.register("eip155:*", ExactEvmScheme(EthAccountSigner(self.account)))
        node.fund(self.account.address, "10000")

    def open(self, signature=None, *, customer=HARBOR, path="", method="get", **headers):
        headers = {"Accept": "*/*", "User-Agent": "python-httpx/0.28"} | headers
        headers |= {"PAYMENT-SIGNATURE": signature} if signature else {}
        link = f"/p/{self.world.stored_case(customer).pay_token}{path}"
        send = getattr(Client(enforce_csrf_checks=True), method)
        return Context().run(send, link, headers=headers)

    def sign(self, **changes):
        from x402.http.utils import decode_payment_required_header, encode_payment_signature_header

        asked = decode_payment_required_header(self.open()["PAYMENT-REQUIRED"])
        asked.accepts = [asked.accepts[0].model_copy(update=changes)]
        return encode_payment_signature_header(self.sdk.create_payment_payload(asked))

    def pay(self):
        return self.open(self.sign())


@pytest.fixture
def new_agent(world, settings):
    def new_agent(chain="base", key=XPUB):
        node = servers.enter_context(FakeNode(chain))
        facilitator = servers.enter_context(FakeFacilitator(node))
        settings.X402_FACILITATOR_URL = facilitator.url
        give_wallet(world, settings, key, chain=chain, rpc_url=node.url)
        return Agent(world, node, facilitator)

    world.import_books(Bill("INV-1001", "4800.00"), Bill("INV-2", "4800.00", customer="Alder"))
    with ExitStack() as servers:
        yield new_agent


@pytest.fixture
def agent(new_agent):
    return new_agent()


def finalize(agent):
    agent.node.finalize()
    scan(agent.world)


def edited(signature, edit):
    payment = json.loads(b64decode(signature))
    edit(payment)
    return b64encode(json.dumps(payment).encode()).decode()


def test_the_sdks_own_session_pays_the_link(live_server, world, agent):
    from x402.http.clients import wrapRequestsWithPayment
    from x402.http.utils import decode_payment_response_header

    token = world.stored_case().pay_token
    with wrapRequestsWithPayment(requests.Session(), agent.sdk) as session:
        response = session.get(f"{live_server.url}/p/{token}", timeout=60)
    result = decode_payment_response_header(response.headers["PAYMENT-RESPONSE"])
    assert (response.status_code, result.success) == (200, True)
    assert agent.node.balance(ADDRESSES[1]) == 4800
    assert world.case()["holds"] == ["payment_pending"]
    assert not any(token.encode() in request.body for request in agent.facilitator.requests)

    scan(world)
    finalize(agent)
    assert receipts() == PAID
    assert world.case() is None
    assert Transfer.objects.get().transaction == result.transaction


def test_on_arc_the_offer_has_6_decimals_and_the_logs_18(world, new_agent):
    agent = new_agent("arc")
    assert agent.open().json()["accepts"][0]["amount"] == "4800000000"
    assert agent.open(agent.sign(), method="post").status_code == 200
    scan(world)
    assert receipts() == PAID


def test_asking_the_price_stores_only_the_address(world, agent):
    world.tick()
    assert agent.open().status_code == 402
    rows = Decision.objects.count()
    assert agent.open(path="/x402", Accept="text/html").status_code == 402
    assert Decision.objects.count() == rows
    assert (Intent.objects.count(), receipts(), len(world.drafts())) == (0, [], 2)


@pytest.mark.parametrize(
    ("accept", "agent_name", "status"),
    [
        ("*/*", "node", 402),
        ("application/json, text/plain, */*", "axios/1.7", 402),
        ("application/json", "Anything", 402),
        ("text/html,*/*;q=0.8", "Mozilla/5.0", 200),
        ("*/*", "Mozilla/5.0 (compatible; a link scanner)", 200),
        ("*/*", "Slackbot-LinkExpanding 1.0", 200),
    ],
)
def test_software_gets_the_offer_and_others_the_page(agent, accept, agent_name, status):
    assert agent.open(Accept=accept, **{"User-Agent": agent_name}).status_code == status


def test_nothing_is_offered_without_a_facilitator_or_on_the_lite_route(world, agent, settings):
    signature = agent.sign()
    world.import_books(Bill("INV-1001", "480.00"), world.books[1])
    assert (agent.open().status_code, agent.open(path="/x402").status_code) == (200, 404)
    assert agent.open(signature).status_code == 409
    settings.X402_FACILITATOR_URL = ""
    assert agent.open(customer="Alder", path="/x402").status_code == 404


def test_a_bankrupt_customers_payment_is_not_taken(world, agent):
    signature = agent.sign()
    world.hold("bankruptcy")
    assert "PAYMENT-RESPONSE" not in agent.open(signature)
    assert (agent.facilitator.paths, receipts()) == ([], [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"amount": "1000000"}, "amount"),
        ({"pay_to": FIXED}, "another address"),
        ({"network": "eip155:84532"}, "another network"),
        ({"asset": ADDRESSES[3]}, "another token"),
        ({"max_timeout_seconds": 10**9}, "stays valid"),
    ],
)
def test_a_payment_is_checked_against_our_own_terms(agent, changes, cause):
    response = agent.open(agent.sign(**changes))
    assert response.status_code == 402
    assert cause in response.json()["error"]
    assert (agent.facilitator.paths, receipts()) == ([], [])


def test_a_damaged_header_is_refused_with_the_offer(agent):
    signature = agent.sign()
    for damaged in (
        "not base64 ☃",
        b64encode(b"[]").decode(),
        b64encode(b"[" * 90_000).decode(),
        edited(signature, lambda payment: payment.update(x402Version=1)),
        edited(signature, lambda payment: payment.update(payload={})),
        edited(signature, lambda payment: payment["payload"]["authorization"].update(value="-1")),
    ):
        response = agent.open(damaged)
        assert (response.status_code, "PAYMENT-REQUIRED" in response) == (402, True)
    assert agent.facilitator.paths == []


def test_a_signature_that_is_not_the_senders_holds_nothing(world, agent):
    forged = edited(agent.sign(), lambda p: p["payload"]["authorization"].update({"from": FIXED}))
    response = agent.open(forged)
    assert (response.status_code, agent.facilitator.paths) == (402, ["/verify"])
    assert "signature" in response.json()["error"]
    assert (receipts(), world.case()["holds"]) == ([], [])


def test_neither_a_replay_nor_a_second_payment_is_taken(agent):
    first, second = agent.sign(), agent.sign()
    answer = agent.open(first).json()
    assert agent.open(first).status_code == 202  # until the chain shows it
    assert agent.open(second).status_code == 409
    finalize(agent)
    assert agent.open(first).json() == answer
    assert agent.open(second).status_code == 409
    assert agent.facilitator.paths == ["/verify", "/settle"]
    assert receipts() == PAID


def test_at_a_fixed_address_one_signature_pays_one_customer(world, new_agent):
    agent = new_agent(key=FIXED)
    signature = agent.sign()
    agent.open(signature)
    assert agent.open(signature, customer="Alder").status_code == 402
    finalize(agent)
    assert (world.outstanding(), world.outstanding("Alder")) == (None, "4800.00")

    world.import_books(Bill("INV-3", "700.00"))
    agent.node.pay(FIXED, "700", sender=agent.account.address)  # now a known sender
    finalize(agent)
    assert world.case() is None


@pytest.mark.parametrize("mishap", ["says_pending", "settles_and_hangs_up"])
def test_an_unknown_outcome_holds_the_chase_until_the_chain_tells(world, agent, mishap):
    agent.facilitator.on_settle = getattr(agent.facilitator, mishap)
    response = agent.pay()
    assert (response.status_code, response.json()["errorReason"]) == (202, "settlement_pending")
    assert world.case()["holds"] == ["payment_pending"]
    finalize(agent)
    assert receipts() == PAID


@pytest.mark.parametrize(("mishap", "status"), [("never_answers", 202), ("lies", 200)])
def test_money_that_never_moves_pays_nothing(world, agent, monkeypatch, mishap, status):
    agent.facilitator.on_settle = getattr(agent.facilitator, mishap)
    if mishap == "never_answers":
        monkeypatch.setattr("payments.usdc.facilitator.SECONDS_TO_SETTLE", 0.2)
    assert agent.pay().status_code == status
    finalize(agent)
    assert world.case()["holds"] == ["payment_pending"]
    world.wait(minutes=6)
    finalize(agent)
    assert receipts() == [("4800.00", "failed")]
    assert (world.outstanding(), world.case()["holds"]) == ("4800.00", [])


def test_a_refused_settlement_can_be_tried_again(world, agent):
    signature, settles = agent.sign(), agent.facilitator.on_settle
    agent.facilitator.on_settle = agent.facilitator.refuses
    response = agent.open(signature)
    assert (response.status_code, response.json()["error"]) == (402, "insufficient_funds")
    assert world.case()["holds"] == []
    agent.facilitator.on_settle = settles
    assert agent.open(signature).status_code == 200
    finalize(agent)
    assert receipts() == [("4800.00", "failed"), *PAID]


def test_a_facilitator_that_is_down_takes_nothing(agent):
    agent.facilitator.is_down = True
    assert agent.pay().status_code == 503
    assert receipts() == []


def test_the_poller_may_see_the_transfer_before_the_facilitator_answers(
    transactional_db, world, agent
):
    def settle_then_poll(settle):
        answer = agent.facilitator.says_pending(settle)
        with world.scope():
            agent.node.finalize()
            catch_up(clock=lambda: world.now)
        connection.close()
        return answer

    agent.facilitator.on_settle = settle_then_poll
    assert agent.pay().status_code == 200
    scan(world)
    assert receipts() == PAID
