"""Reads a chain through web3, which is slow to import: load this only when there is a wallet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from web3 import HTTPProvider, Web3
from web3.exceptions import TransactionNotFound
from web3.middleware import ExtraDataToPOAMiddleware

from payments.usdc.networks import Network
from payments.usdc.values import Arrival, Block, ChainFault

TIMEOUT = 10
_TRANSFER = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef"


@contextmanager
def _asking(what: str) -> Iterator[None]:
    """An error's own words can hold the URL, and that often holds an API key."""
    try:
        yield
    except Exception as error:  # a provider's odd answer can raise nearly anything inside web3
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise ChainFault(
            f"The RPC service did not give {what} ({cause}).",
            is_throttled=status == 429,
        ) from None


class Chain:
    def __init__(self, network: Network) -> None:
        self.network = network
        provider = HTTPProvider(
            network.rpc_url,
            request_kwargs={"timeout": TIMEOUT},
            exception_retry_configuration=None,  # the next poll is the retry
        )
        self._eth: Any = Web3(provider, middleware=[ExtraDataToPOAMiddleware]).eth
        self._blocks: dict[int, Block] = {}

    def check_identity(self) -> None:
        with _asking("its chain id"):
            found = self._eth.chain_id
        if found != self.network.chain_id:
            raise ChainFault(
                f"{self.network.rpc_variable} leads to chain {found}, "
                f"but {self.network.name} is chain {self.network.chain_id}."
            )

    def final_and_head(self) -> tuple[Block, Block]:
        if self.network.is_arc:  # its blocks are final as soon as they are made
            head = self._fetch("latest")
            return head, head
        final, head = self._fetch("finalized"), self._fetch("latest")
        return final, head if head.number >= final.number else final

    def block(self, number: int) -> Block:
        return self._blocks.get(number) or self._fetch(number)

    def arrivals(self, recipients: Sequence[str], first: int, last: int) -> list[Arrival]:
        topics = [_TRANSFER, None, [f"0x{address[2:].lower():0>64}" for address in recipients]]
        query = {"address": self.network.emitter, "topics": topics}
        with _asking("its logs"):
            return self._read(self._eth.get_logs(query | {"fromBlock": first, "toBlock": last}))

    def arrivals_in(self, transaction: str) -> list[Arrival]:
        with _asking("a transaction's receipt"):
            try:
                return self._read(self._eth.get_transaction_receipt(transaction)["logs"])
            except TransactionNotFound:
                return []

    def _fetch(self, which: int | str) -> Block:
        with _asking(f"block {which}"):
            found = self._eth.get_block(which)
            made_at = datetime.fromtimestamp(found["timestamp"], UTC)
            block = Block(found["number"], found["hash"].to_0x_hex(), made_at)
        self._blocks[block.number] = block
        return block

    def _read(self, logs: Iterable[Any]) -> list[Arrival]:
        distinct = {(log["blockNumber"], log["logIndex"]): log for log in logs if self._counts(log)}
        arrivals = []
        twins: Counter[tuple[str, str, str, int]] = Counter()
        for (block, _), log in sorted(distinct.items()):
            sender, recipient = (Web3.to_checksum_address(t[-20:]) for t in log["topics"][1:])
            key = log["transactionHash"].to_0x_hex(), sender, recipient, int.from_bytes(log["data"])
            arrivals.append(Arrival(*key, twin=twins[key], block=block))
            twins[key] += 1
        return arrivals

    def _counts(self, log: Any) -> bool:
        return (
            not log.get("removed")
            and log["address"] == self.network.emitter
            and len(log["topics"]) == 3
            and log["topics"][0].to_0x_hex() == _TRANSFER
        )
