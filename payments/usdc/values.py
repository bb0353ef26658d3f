from dataclasses import dataclass
from datetime import datetime


class ChainFault(Exception):
    """The chain could not be read. The words are fit to show."""

    def __init__(self, cause: str, *, is_throttled: bool = False) -> None:
        super().__init__(cause)
        self.is_throttled = is_throttled


@dataclass(frozen=True, slots=True)
class Block:
    number: int
    hash: str
    made_at: datetime


@dataclass(frozen=True, slots=True)
class Arrival:
    """A Transfer log."""

    transaction: str
    sender: str
    recipient: str
    value: int
    twin: int  # how many logs just like it come before it in its transaction
    block: int


@dataclass(frozen=True, slots=True)
class Authorization:
    """A payer's signed leave to move their USDC (EIP-3009). Its signature is not checked here."""

    sender: str
    recipient: str
    units: int
    nonce: str
    valid_before: int  # in seconds since 1970
