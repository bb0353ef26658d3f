"""Foundry's anvil: a real node, with finality and reorgs of its own."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

from payments.usdc.networks import NETWORKS
from payments.usdc.recursion import keeping_the_recursion_limit
from tests.fakes.evm import CONTRACTS, Wallets, compiled_token
from tests.fakes.http import free_port


class Anvil(Wallets):
    """`finalized` is two blocks behind the head."""

    def __init__(self, chain, url):
        with keeping_the_recursion_limit():
            from web3 import HTTPProvider, Web3

        self.network, self.url = NETWORKS[chain], url
        self.w3 = Web3(HTTPProvider(url, exception_retry_configuration=None))

    def ask(self, method, *params):
        return self.w3.manager.request_blocking(method, list(params))

    def transact(self, call):
        transaction = super().transact(call)
        self.w3.eth.wait_for_transaction_receipt(transaction, poll_latency=0.01)
        return transaction

    def mine(self, blocks=1):
        for _ in range(blocks):
            self.ask("evm_mine")

    def finalize(self):
        self.mine(3)


@contextmanager
def running_anvil(chain):
    program = shutil.which("anvil")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("anvil is not installed")
    port = free_port()
    anvil = Anvil(chain, f"http://127.0.0.1:{port}")
    options = {
        "--port": port,
        "--chain-id": anvil.network.chain_id,
        "--slots-in-an-epoch": 1,
        "--timestamp": int(time.time()),
    }
    command = [program, *(str(part) for option in options.items() for part in option)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 30
            while not anvil.w3.is_connected():
                assert process.poll() is None, "anvil stopped"
                assert time.monotonic() < deadline, "anvil did not start"
                time.sleep(0.05)
            for address in CONTRACTS:
                anvil.ask("anvil_setCode", address, compiled_token()["bytecode_runtime"])
            anvil.finalize()
            yield anvil
        finally:
            process.kill()
