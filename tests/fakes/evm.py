"""A real EVM (eth-tester's py-evm) behind JSON-RPC on loopback, with a provider's limits."""

import time
from collections.abc import Mapping
from contextlib import contextmanager
from decimal import Decimal, localcontext
from functools import cache
from pathlib import Path
from threading import RLock

from payments.usdc.networks import NETWORKS, SYSTEM_ADDRESS
from payments.usdc.recursion import keeping_the_recursion_limit
from tests.fakes.http import FakeService, Response

PAYER = "0x1111111111111111111111111111111111111111"
OTHER_TOKEN = "0x2222222222222222222222222222222222222222"
CONTRACTS = {SYSTEM_ADDRESS, OTHER_TOKEN, *(network.token for network in NETWORKS.values())}


@cache
def compiled_token():
    source = Path(__file__).with_name("evm_token.vy").read_text()
    with localcontext():  # importing vyper changes the precision of every Decimal
        import vyper

        return vyper.compile_code(source, output_formats=["abi", "bytecode_runtime"])


class Wallets:
    """What people do on a chain. Subclasses set `w3` and `network`."""

    def token(self, address=None):
        return self.w3.eth.contract(address or self.network.token, abi=compiled_token()["abi"])

    def transact(self, call):
        return call.transact({"from": self.w3.eth.accounts[0], "gas": 900_000}).to_0x_hex()

    def pay(self, recipient, *amounts, sender=PAYER, token=None):
        """In USDC. Several amounts are several transfers in one transaction."""
        units = [int(Decimal(amount) * 10**6) for amount in amounts]
        return self.transact(self.token(token).functions.pay(sender, recipient, units))

    def pay_natively(self, recipient, amount, *, sender=PAYER):
        """A plain send of the chain's own coin, which only the system address logs."""
        system = self.token(SYSTEM_ADDRESS)
        return self.transact(system.functions.log_native(sender, recipient, _wei(amount)))

    def fund(self, holder, amount):
        self.transact(self.token().functions.fund(holder, int(Decimal(amount) * 10**6)))

    def balance(self, holder):
        return Decimal(self.token().functions.balanceOf(holder).call()) / 10**6


def _wei(amount):
    whole, _, fraction = amount.partition(".")
    return int(whole + fraction.ljust(18, "0"))


@cache
def _started():
    """Once for the session. Each test goes back to the first block."""
    with keeping_the_recursion_limit():
        from eth_tester import EthereumTester, PyEVMBackend
        from web3 import EthereumTesterProvider, Web3

    code = bytes.fromhex(compiled_token()["bytecode_runtime"][2:])
    state = PyEVMBackend.generate_genesis_state(num_accounts=2)
    for address in CONTRACTS:
        state[bytes.fromhex(address[2:])] = {"balance": 0, "nonce": 1, "code": code, "storage": {}}
    genesis = PyEVMBackend.generate_genesis_params({"timestamp": 1_700_000_000})
    tester = EthereumTester(PyEVMBackend(genesis, state))
    return tester, Web3(EthereumTesterProvider(tester)), tester.take_snapshot()


class FakeNode(FakeService, Wallets):
    """eth-tester calls every block final, so here `finalized` is where `finalize` left it."""

    def __init__(self, chain="base"):
        self.network = NETWORKS[chain]
        self.tester, self.w3, genesis = _started()
        self._lock = RLock()
        type(self.tester.backend.chain).chain_id = self.chain_id = self.network.chain_id
        self.tester.revert_to_snapshot(genesis)
        self.finalized = 0
        self.widest_range = self.most_addresses = 10_000
        self.refuses = {}  # an HTTP status by method, or by "*"
        self.edit_logs = lambda logs: logs
        self.ranges = []
        self.mine()

    @property
    def head(self):
        return self.w3.eth.block_number

    @property
    def key(self):
        """Of an account with gas."""
        return self.tester.backend.account_keys[1].to_hex()

    def mine(self, blocks=1):
        self._keep_time()
        self.tester.mine_blocks(blocks)

    def finalize(self):
        self.mine()
        self.finalized = self.head

    def transact(self, call):
        self._keep_time()
        return super().transact(call)

    @contextmanager
    def fork(self):
        """What is mined inside is gone afterwards."""
        snapshot = self.tester.take_snapshot()
        yield
        self.tester.revert_to_snapshot(snapshot)

    def _keep_time(self):
        """py-evm stamps a block when it finishes the one before, but a test's clock jumps."""
        chain = self.tester.backend.chain
        chain.header = chain.header.copy(timestamp=max(chain.header.timestamp, int(time.time())))

    def respond(self, request):
        call = request.json
        if status := self.refuses.get(call["method"]) or self.refuses.get("*"):
            return Response(status, {"message": "Try again later."})
        try:
            with self._lock:
                answer = {"result": _for_the_wire(self._answer(call["method"], call["params"]))}
        except Exception as error:
            answer = {"error": {"code": -32602, "message": str(error)}}
        return Response(200, {"jsonrpc": "2.0", "id": call["id"], **answer})

    def _answer(self, method, params):
        if method == "eth_chainId":
            return self.chain_id
        if method == "eth_getBlockByNumber" and params[0] in ("finalized", "safe"):
            params = [hex(self.finalized), *params[1:]]
        if method == "eth_getLogs":
            return self._logs(params[0])
        if method == "eth_sendRawTransaction":
            self._keep_time()
        return self.w3.manager.request_blocking(method, params)

    def _logs(self, query):
        first, last = int(query["fromBlock"], 16), int(query["toBlock"], 16)
        event, _, recipients = query["topics"]
        if last - first >= self.widest_range:
            raise ValueError(f"eth_getLogs is limited to a {self.widest_range} range")
        if len(recipients) > self.most_addresses:
            raise ValueError("exceed max topics")
        self.ranges.append((first, last))
        # eth-tester reads a list of alternatives in a topic otherwise than nodes do.
        logs = self.w3.manager.request_blocking("eth_getLogs", [query | {"topics": [event]}])
        return self.edit_logs([dict(log) for log in logs if log["topics"][2] in recipients])


def _for_the_wire(value):
    if isinstance(value, Mapping):
        return {name: _for_the_wire(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_for_the_wire(part) for part in value]
    if isinstance(value, bytes):
        return f"0x{bytes(value).hex()}"
    return hex(value) if type(value) is int else value
