import hashlib
import logging
import re
import subprocess
import sys
from io import StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Notice
from accounts.roles import NotAllowed
from compliance.refusal import Refusal
from payments.usdc.models import Wallet
from payments.usdc.wallets import accepts_usdc, confirm_wallet, propose_wallet
from tests.backoffice.staff import Staff
from tests.fakes.http import free_port
from tests.payments.usdc.wallets import ADDRESSES, FIXED, XPUB, give_wallet, show_address
from tests.world import HARBOR, Bill

BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
SEED = "test " * 11 + "junk"


def altered(at, new):
    """XPUB with other bytes at an offset, and a checksum to suit."""
    number = sum(BASE58.index(letter) * 58**n for n, letter in enumerate(reversed(XPUB)))
    key = bytearray(number.to_bytes(82)[:78])
    for offset, part in zip(at, new, strict=True):
        key[offset : offset + len(part)] = part
    number = int.from_bytes(key + hashlib.sha256(hashlib.sha256(key).digest()).digest()[:4])
    return "".join(BASE58[number // 58**n % 58] for n in reversed(range(111)))


XPRV = altered([0, 45], [bytes.fromhex("0488ade4"), b"\0"])


@pytest.fixture(autouse=True)
def _books_and_rpc_urls(world, settings):
    nowhere = f"http://127.0.0.1:{free_port()}"
    settings.DUNWELL_RPC_URLS = dict.fromkeys(["base", "arc", "base_sepolia"], nowhere)
    world.import_books(Bill("INV-1001", "4800.00"), Bill("INV-2", "3900.50", customer="Alder"))


@pytest.fixture
def owner(world):
    return Staff(world.member("owner"))


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", StringIO(f"{text}\n"))


def test_the_owner_confirms_address_0_before_customers_see_anything(world, owner):
    viewer = world.member("viewer")
    page = owner.post("merchant-wallet", world.merchant, chain="base", key=XPUB)
    assert "0xf39Fd6e5…fFb92266, on Base" in page
    page = owner.post("merchant-wallet-confirm", world.merchant, first_address=ADDRESSES[1])
    assert "would not reach it" in page
    assert not accepts_usdc("USD")
    assert not Notice.objects.exists()

    owner.post("merchant-wallet-confirm", world.merchant, first_address=ADDRESSES[0])
    assert accepts_usdc("USD")
    assert not accepts_usdc("EUR")
    assert viewer.email in Notice.objects.get().to
    assert XPUB not in Wallet.objects.get().xpub

    show_address(world)
    page = Staff(viewer).open("merchant-payments", world.merchant)
    assert f"{HARBOR} {ADDRESSES[1]} on Base Index 1" in page

    owner.post("merchant-wallet-stop", world.merchant)
    assert not accepts_usdc("USD")
    assert Notice.objects.count() == 2
    assert Wallet.objects.get().is_watched


def test_a_change_needs_an_owner_who_has_just_signed_in(world, owner):
    propose_wallet(chain="base", key=XPUB, **world.by_operator)
    world.wait(minutes=6)
    page = owner.post("merchant-wallet-confirm", world.merchant, first_address=ADDRESSES[0])
    assert "Sign in again" in page
    for role in ("owner", "approver"):
        with pytest.raises(NotAllowed):
            confirm_wallet(first_address=ADDRESSES[0], **world.by(role))
    assert not accepts_usdc("USD")


def test_the_command_sets_up_lists_and_stops(world, typing):
    assert "not set up" in world.attempt("wallet").out
    typing(XPUB)
    assert ADDRESSES[0] in world.attempt("wallet", "--connect", "arc").out
    [wallet] = world.run("wallet", "--confirm", ADDRESSES[0].lower())["wallets"]
    assert (wallet["network"], wallet["kind"], wallet["status"]) == ("arc", "xpub", "current")
    show_address(world)
    assert world.run("wallet")["addresses"] == [
        {"customer": HARBOR, "network": "arc", "index": 1, "address": ADDRESSES[1]}
    ]
    assert world.run("wallet", "--stop")["wallets"][0]["status"] == "earlier"
    assert "No wallet is in use" in world.refusal("wallet", "--stop")


@pytest.mark.parametrize(
    "secret",
    [
        XPRV,
        altered([45], [b"\0"]),
        SEED,
        "\n".join(f"{n}. {word}" for n, word in enumerate(SEED.split(), 1)),
        "0x" + "5e" * 32,
    ],
    ids=["xprv", "xprv marked as public", "seed", "numbered seed", "raw key"],
)
def test_a_secret_is_refused_loudly_and_kept_nowhere(world, owner, typing, caplog, secret):
    caplog.set_level(logging.DEBUG)
    with CaptureQueriesContext(connection):  # which also logs every query
        page = owner.post("merchant-wallet", world.merchant, chain="base", key=secret)
        typing(secret)
        said = world.refusal("wallet", "--connect", "base")
    assert "can spend your money" in page
    assert "can spend your money" in said
    assert secret[-30:] not in page.html + said + caplog.text
    assert not Wallet.objects.exists()


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (altered([4], [b"\0"]), "depth 0"),
        (altered([4, 9], [b"\4", b"\0"]), "depth 4"),
        (altered([0], [bytes.fromhex("04b24746")]), "must begin with xpub"),
        (altered([46], [b"\xff" * 32]), "no valid public key"),
        (XPUB[:-1] + "Q", "checksum"),
        (XPUB[:-1], "neither an xpub"),
        ("", "neither an xpub"),
        (FIXED[:-1] + "1", "checksum"),
        (FIXED.lower(), "checksum"),
        (FIXED[:-1], "40 digits"),
        ("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "would be lost"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(world, typing, key, cause):
    typing(key)
    assert cause in world.refusal("wallet", "--connect", "base")
    assert not Wallet.objects.exists()


def test_a_chain_that_cannot_be_read_is_not_offered(world, settings, typing):
    typing(XPUB)
    assert "DUNWELL_RPC_ETHEREUM" in world.refusal("wallet", "--connect", "ethereum")
    assert not Wallet.objects.exists()
    give_wallet(world, settings)
    settings.DUNWELL_RPC_URLS = {}
    assert not accepts_usdc("USD")


def test_a_test_network_is_for_the_dry_run_only(world, settings, request, typing):
    give_wallet(world, settings, chain="base_sepolia")
    assert accepts_usdc("USD")
    request.getfixturevalue("live_by_smtp")
    assert not accepts_usdc("USD")
    typing(FIXED)
    assert "test network" in world.refusal("wallet", "--connect", "base_sepolia")


def test_instructions_name_the_token_the_chain_and_the_amount(world, settings):
    give_wallet(world, settings, chain="arc")
    shown = show_address(world, "Alder")
    assert (shown.network, shown.address, shown.amount) == ("Arc", ADDRESSES[1], "3900.50")
    assert shown.uri == (
        "ethereum:0x3600000000000000000000000000000000000000@5042/transfer"
        f"?address={ADDRESSES[1]}&uint256=3900500000"
    )
    assert shown.qr_svg.startswith("<svg")
    assert not re.search(r"style|script", shown.qr_svg)


def test_a_customer_keeps_their_index_through_every_change(world, settings):
    def addresses():
        return show_address(world).address, show_address(world, "Alder").address

    give_wallet(world, settings)
    show_address(world, "Alder")
    assert addresses() == (ADDRESSES[2], ADDRESSES[1])
    give_wallet(world, settings, chain="arc")
    assert addresses() == (ADDRESSES[2], ADDRESSES[1])
    give_wallet(world, settings, FIXED)
    give_wallet(world, settings)
    assert addresses() == (ADDRESSES[2], ADDRESSES[1])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (XPUB, XPUB),
        (XPUB, altered([5], [b"else"])),
        (XPUB, ADDRESSES[0]),
        (XPUB, ADDRESSES[1]),
        (ADDRESSES[0], XPUB),
        (FIXED, FIXED),
    ],
)
def test_two_merchants_cannot_share_a_wallet_on_one_chain(world, new_world, settings, ours, theirs):
    give_wallet(world, settings, ours)
    show_address(world)
    other = new_world(name="Southgate Timber")
    with other.scope():
        with pytest.raises(Refusal, match="already in use"):
            give_wallet(other, settings, theirs)
        assert give_wallet(other, settings, theirs, chain="arc").is_current


def test_an_address_that_is_watched_already_is_never_given_out(world, settings):
    give_wallet(world, settings, ADDRESSES[1])
    give_wallet(world, settings)
    assert show_address(world).address == ADDRESSES[2]


def test_the_web_server_and_the_worker_start_without_the_slow_sdks():
    program = (
        "import sys, django; django.setup(); import config.urls, payments.usdc.tasks;"
        "print(sorted({'web3', 'x402', 'eth_keys', 'segno'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
