"""The same poller against a real node's own finality, reorgs and filters."""

import pytest

from payments.usdc.models import Transfer
from tests.fakes.evm import OTHER_TOKEN, PAYER
from tests.fakes.evm_anvil import running_anvil
from tests.payments.usdc.wallets import ADDRESSES, give_wallet, receipts, scan, show_address
from tests.world import Bill


@pytest.fixture
def anvil(world, settings, request):
    chain = getattr(request, "param", "base")
    world.import_books(Bill("INV-1001", "4800.00"), Bill("INV-2", "3900.00", customer="Alder"))
    with running_anvil(chain) as anvil:
        give_wallet(world, settings, chain=chain, rpc_url=anvil.url)
        yield anvil


@pytest.mark.parametrize("anvil", ["base", "ethereum"], indirect=True)
def test_payments_wait_for_finality(world, anvil):
    harbor, alder = show_address(world).address, show_address(world, "Alder").address
    anvil.pay(harbor, "4800", token=OTHER_TOKEN)
    anvil.pay(harbor, "4800")
    anvil.pay(alder, "900")
    assert scan(world) is None
    assert receipts() == [("4800.00", "pending"), ("900.00", "pending")]
    anvil.finalize()
    scan(world)
    assert (world.outstanding(), world.outstanding("Alder")) == (None, "3000.00")


def test_a_reorg_removes_a_transfer(world, anvil):
    anvil.pay(show_address(world).address, "4800")
    scan(world)
    anvil.ask("anvil_reorg", 1, [])
    anvil.finalize()
    scan(world)
    assert receipts() == [("4800.00", "failed")]
    assert world.case()["holds"] == []


def test_a_transfer_mined_again_at_another_log_index_counts_once(world, anvil):
    transaction = anvil.pay(show_address(world).address, "4800")
    scan(world)
    raw = anvil.w3.eth.get_raw_transaction(transaction).to_0x_hex()
    other = anvil.token().functions.pay(PAYER, ADDRESSES[3], [5])
    ahead = {"from": ADDRESSES[3], "to": other.address, "data": other._encode_transaction_data()}
    anvil.ask("anvil_reorg", 1, [[ahead | {"gas": hex(900_000)}, 0], [raw, 0]])
    assert anvil.w3.eth.get_transaction_receipt(transaction)["logs"][0]["logIndex"] == 1
    scan(world)
    anvil.finalize()
    scan(world)
    assert receipts() == [("4800.00", "cleared")]
    assert Transfer.objects.get().transaction == transaction


@pytest.mark.parametrize("anvil", ["arc"], indirect=True)
def test_arcs_doubled_logs_count_once(world, anvil):
    address = show_address(world).address
    anvil.pay(address, "4000")
    anvil.pay_natively(address, "800")
    scan(world)
    assert receipts() == [("4000.00", "cleared"), ("800.00", "cleared")]
