from contextlib import ExitStack

import pytest

from tests.fakes.evm import FakeNode
from tests.payments.usdc.wallets import XPUB, give_wallet
from tests.world import Bill


@pytest.fixture
def connect(world, settings):
    """Starts a chain, and gives the merchant a wallet on it. Harbor Cafe owes $4,800."""

    def connect(chain="base", key=XPUB):
        node = servers.enter_context(FakeNode(chain))
        give_wallet(world, settings, key, chain=chain, rpc_url=node.url)
        return node

    world.import_books(Bill("INV-1001", "4800.00"))
    with ExitStack() as servers:
        yield connect


@pytest.fixture
def node(connect):
    return connect()
