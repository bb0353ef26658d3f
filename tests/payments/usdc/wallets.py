"""Gives a test's merchant a wallet. The keys are Foundry's public test vector: never fund them."""

from cases.snapshot import load_snapshot
from payments.models import Receipt
from payments.payable import payable
from payments.usdc.instructions import instructions_for
from payments.usdc.wallets import confirm_wallet, propose_wallet
from tests.fakes.http import free_port
from tests.world import HARBOR

XPUB = (
    "xpub6Ce9NcJvTk36xtLSrJLZqE7wtgA5deCeYs7rSQtreh4cj6ByPtrg9sD7V2FNFLPnf8heNP3FGkeV9qwfzvZNSd54"
    "JoNXVsXFYSYwHsnJxqP"
)
ADDRESSES = (
    "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266",
    "0x70997970C51812dc3A010C7d01b50e0d17dc79C8",
    "0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC",
    "0x90F79bf6EB2c4f870365E785982E1f101E93b906",
)
FIXED = "0xa0Ee7A142d267C1f36714E4a8F75612F20a79720"


def give_wallet(world, settings, key=XPUB, *, chain="base", rpc_url=None):
    """The first customer to ask gets ADDRESSES[1]. Nothing answers at the default RPC URL."""
    url = rpc_url or settings.DUNWELL_RPC_URLS.get(chain) or f"http://127.0.0.1:{free_port()}"
    settings.DUNWELL_RPC_URLS = settings.DUNWELL_RPC_URLS | {chain: url}
    proposed = propose_wallet(chain=chain, key=key, **world.by_operator)
    return confirm_wallet(first_address=proposed.first_address, **world.by_operator)


def show_address(world, customer=HARBOR, *, invoices=()):
    """As when the customer chooses USDC at their pay link."""
    snapshot = load_snapshot(world.stored_case(customer).pk, now=world.now)
    paying = payable(snapshot, invoice_ids=[world.invoice(number).pk for number in invoices])
    return instructions_for(payable=paying, now=world.now)


def scan(world):
    """Returns what troubles the wallet in use, or None."""
    return world.run("wallet", "--scan")["wallets"][0]["trouble"]


def receipts():
    return [(r.money.plain, r.status) for r in Receipt.objects.order_by("pk")]
