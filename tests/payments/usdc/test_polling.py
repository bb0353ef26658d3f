import logging
from uuid import uuid4

import pytest

from accounts.models import Notice
from payments.models import Receipt
from payments.usdc.keys import checksummed
from payments.usdc.models import Address, Transfer, Wallet
from payments.usdc.polling import catch_up, customers_in_doubt, merchants_to_poll
from payments.usdc.tasks import poll_usdc
from tests.fakes.evm import OTHER_TOKEN, FakeNode
from tests.payments.usdc.wallets import (
    ADDRESSES,
    FIXED,
    give_wallet,
    receipts,
    scan,
    show_address,
)
from tests.world import Bill

PAID = [("4800.00", "cleared")]


def test_a_transfer_holds_the_chase_at_once_and_pays_when_it_is_final(world, node):
    world.tick()
    assert len(world.drafts()) == 1
    transaction = node.pay(show_address(world).address, "4800")

    scan(world)
    assert world.drafts() == []
    assert (world.outstanding(), world.case()["holds"]) == ("4800.00", ["payment_pending"])

    node.finalize()
    scan(world)
    scan(world)
    assert world.case() is None
    assert receipts() == PAID
    assert transaction in Receipt.objects.get().reference
    assert world.run("verify")["ok"]


def test_beat_polls_each_merchant_that_has_a_wallet(world, new_world, node, tasks_run_at_once):
    new_world(name="Southgate Timber")
    assert merchants_to_poll(world.now) == {world.merchant.pk}
    node.pay(show_address(world).address, "4800")
    node.finalize()
    poll_usdc()
    assert receipts() == PAID


def test_an_approved_reminder_does_not_leave_once_the_chain_shows_a_payment(world, node):
    address = show_address(world).address
    world.tick()
    world.run("approve", "--all")
    node.pay(address, "4800")
    world.tick()
    assert world.sent() == []


def test_a_merchant_without_a_wallet_costs_one_query(world, django_assert_num_queries):
    with django_assert_num_queries(2):
        catch_up(clock=lambda: world.now)
        assert customers_in_doubt(world.now) == set()


@pytest.mark.parametrize("amount", ["3500", "3499"])
def test_a_transfer_goes_to_the_invoices_that_were_chosen(world, node, amount):
    world.import_books(Bill("OLD", "3500.00", due=-40), Bill("NEW", "3500.00"))
    node.pay(show_address(world, invoices=["NEW"]).address, amount)
    node.finalize()
    scan(world)
    assert world.invoice("OLD").outstanding == 350_000
    assert world.invoice("NEW").outstanding == 350_000 - int(amount) * 100


def test_twins_in_one_transaction_both_count(world, node):
    node.pay(show_address(world).address, "2400", "2400")
    scan(world)
    node.finalize()
    scan(world)
    assert receipts() == [("2400.00", "cleared")] * 2
    assert world.case() is None


def test_a_reorg_that_removes_a_transfer_resumes_the_chase_once_that_is_final(world, node):
    address = show_address(world).address
    with node.fork():
        node.pay(address, "4800")
        scan(world)
    node.mine(2)
    scan(world)
    assert world.case()["holds"] == ["payment_pending"]

    node.finalize()
    scan(world)
    assert receipts() == [("4800.00", "failed")]
    assert (world.outstanding(), world.case()["holds"]) == ("4800.00", [])
    assert "returned_payment" in world.worklist()

    node.pay(address, "4800")
    node.finalize()
    scan(world)
    assert receipts() == [("4800.00", "failed"), *PAID]


def test_a_transfer_mined_again_elsewhere_counts_once(world, node):
    address = show_address(world).address
    with node.fork():
        first = node.pay(address, "4800")
        scan(world)
    node.mine(2)
    node.edit_logs = lambda logs: [log | {"logIndex": 7} for log in logs]
    assert node.pay(address, "4800") == first
    node.finalize()
    scan(world)
    assert receipts() == PAID


def test_a_transfer_that_a_reorg_puts_in_a_block_already_read_is_seen(world, node):
    address = show_address(world).address
    with node.fork():
        node.mine(3)
        scan(world)
    node.pay(address, "4800")
    node.mine(3)
    scan(world)
    assert receipts() == [("4800.00", "pending")]


def test_a_node_that_leaves_out_a_log_does_not_undo_a_payment(world, node):
    node.pay(show_address(world).address, "4800")
    scan(world)
    node.edit_logs = lambda logs: []
    node.finalize()
    scan(world)
    assert receipts() == PAID


def test_what_is_not_a_customers_usdc_is_passed_over(world, node):
    address = show_address(world).address
    node.pay(address, "0", "0.000001", "0.99")
    node.pay(address, "4800", token=OTHER_TOKEN)
    node.pay_natively(address, "4800")  # ETH
    node.pay(address, "4800", sender=ADDRESSES[0])
    node.pay(ADDRESSES[0], "4800", sender=address)
    node.pay(address, "1e60")
    node.finalize()
    assert scan(world) is None
    node.pay(address, "4800")
    node.edit_logs = lambda logs: [log | {"removed": True} for log in logs]
    scan(world)
    assert receipts() == []


def test_a_few_cents_count_when_they_are_what_was_asked_for(world, node):
    world.import_books(Bill("INV-1001", "0.40"))
    node.pay(show_address(world).address, "0.40")
    node.finalize()
    scan(world)
    assert world.case() is None


def test_on_arc_each_movement_counts_once_and_at_once(world, connect):
    node = connect("arc")
    address = show_address(world).address
    doubled = node.pay(address, "1000")
    assert len(node.w3.eth.get_transaction_receipt(doubled)["logs"]) == 2
    node.pay_natively(address, "2000.009999999999999999")
    scan(world)
    scan(world)
    assert receipts() == [("1000.00", "cleared"), ("2000.00", "cleared")]
    assert Transfer.objects.latest("pk").value == "2000009999999999999999"
    assert "fraction of a cent" in Receipt.objects.latest("pk").reference
    assert world.outstanding() == "1800.00"


def test_on_arc_a_log_that_a_lagging_node_left_out_is_found_next_time(world, connect):
    node = connect("arc")
    node.pay(show_address(world).address, "4800")
    node.edit_logs = lambda logs: []
    scan(world)
    node.edit_logs = lambda logs: logs
    scan(world)
    assert receipts() == PAID


def test_history_is_left_alone_but_nothing_since_the_set_up_is_missed(world, settings):
    world.import_books(Bill("INV-1001", "4800.00"))
    with FakeNode() as node:
        node.pay(FIXED, "999")
        world.wait(hours=1)
        give_wallet(world, settings, FIXED, rpc_url=node.url)
        node.pay(show_address(world).address, "4800")
        world.wait(hours=1)
        node.mine(20)
        node.finalize()
        scan(world)
    assert receipts() == PAID


def test_ranges_narrow_to_a_providers_limit_and_widen_again(world, node):
    address = show_address(world).address
    node.widest_range = 3
    node.mine(10)
    node.pay(address, "4800")
    node.finalize()
    assert scan(world) is None
    assert receipts() == PAID
    assert [n for a, b in node.ranges for n in range(a, b + 1)] == list(range(1, node.head + 1))

    node.widest_range = 10_000
    node.ranges.clear()
    node.mine(21)
    scan(world)
    assert [last - first + 1 for first, last in node.ranges] == [3, 6, 12]


def test_many_addresses_are_asked_for_in_batches(world, node):
    wallet = Wallet.objects.get()
    shared = {"merchant": world.merchant, "wallet": wallet, "watched_since": world.now}
    Address.objects.bulk_create(
        Address(address=checksummed(f"0x{n + 1:040x}"), **shared) for n in range(450)
    )
    node.most_addresses = 200
    node.pay(show_address(world).address, "4800")
    node.finalize()
    scan(world)
    assert receipts() == PAID


@pytest.mark.parametrize("status", [429, 503])
def test_the_cursor_stays_where_it_was_until_the_logs_come(world, node, status):
    address = show_address(world).address
    scan(world)
    node.pay(address, "4800")
    node.finalize()
    node.refuses = {"eth_getLogs": status}
    assert f"HTTP {status}" in scan(world)
    assert Wallet.objects.get().final_block == 0
    assert merchants_to_poll(world.now) == set()

    node.refuses = {}
    world.wait(seconds=30)
    assert merchants_to_poll(world.now) == {world.merchant.pk}
    assert scan(world) is None
    assert receipts() == PAID


def test_an_rpc_url_of_another_chain_is_not_believed(world, node):
    node.pay(show_address(world).address, "4800")
    node.finalize()
    node.chain_id = 84532
    assert scan(world) == "DUNWELL_RPC_BASE leads to chain 84532, but Base is chain 8453."
    assert receipts() == []


def test_a_node_that_has_stopped_syncing_counts_as_down(world, node):
    show_address(world)
    world.wait(minutes=11)
    assert "no new block" in scan(world)
    assert customers_in_doubt(world.now) == {world.customer().pk}


def test_a_dead_workers_lease_runs_out(world, node):
    node.pay(show_address(world).address, "4800")
    node.finalize()
    Wallet.objects.update(lease=uuid4(), leased_at=world.now)
    scan(world)
    assert receipts() == []
    world.wait(minutes=3)
    scan(world)
    assert receipts() == PAID


def test_an_outage_holds_back_only_those_who_may_have_paid_and_a_person_is_told_once(
    world, node, settings, caplog
):
    caplog.set_level(logging.INFO)
    settings.DUNWELL_RPC_URLS = {"base": f"{node.url}/secret-key"}
    world.import_books(*world.books, Bill("INV-2", "4000.00", customer="Alder Books"))
    show_address(world)
    node.refuses = {"*": 503}
    world.chase()
    assert [message["To"] for message in world.mail()] == ["ap@alder.example"]
    assert "failure" not in world.worklist()

    for _ in range(2):
        world.wait(minutes=31)
        trouble = scan(world)
    [notice] = Notice.objects.filter(subject__contains="cannot be seen")
    assert "failure" in world.worklist()
    assert "secret-key" not in trouble + notice.text + caplog.text

    node.refuses = {}
    node.mine()
    world.tick()
    assert "failure" not in world.worklist()
    assert len(world.mail()) == 2


def test_addresses_of_an_earlier_wallet_stay_watched(world, node, settings):
    old = show_address(world).address
    give_wallet(world, settings, FIXED)
    assert show_address(world).address == FIXED
    node.pay(old, "4800")
    node.pay(FIXED, "4800", sender=old)  # the merchant sweeps it up
    node.finalize()
    scan(world)
    assert receipts() == PAID


def test_what_test_coins_paid_is_owed_again_once_the_merchant_is_live(world, connect, request):
    node = connect("base_sepolia")
    instructions = show_address(world)
    assert instructions.is_test_network
    node.pay(instructions.address, "4000")
    node.finalize()
    node.pay(instructions.address, "800")
    scan(world)
    assert world.outstanding() == "800.00"

    request.getfixturevalue("live_by_smtp")
    node.pay(instructions.address, "4800")
    node.finalize()
    world.tick()
    assert receipts() == [("4000.00", "reversed"), ("800.00", "failed")]
    assert (world.outstanding(), world.case()["holds"]) == ("4800.00", [])
