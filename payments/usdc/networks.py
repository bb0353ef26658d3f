"""The chains that USDC is taken on."""

from dataclasses import dataclass

from django.conf import settings

TOKEN_DECIMALS = 6
UNITS_PER_CENT = 10 ** (TOKEN_DECIMALS - 2)
# Logs movements of a chain's native coin (EIP-7708): USDC on Arc, but ETH elsewhere.
SYSTEM_ADDRESS = "0xffffFFFfFFffffffffffffffFfFFFfffFFFfFFfE"
ZERO_ADDRESS = "0x" + "0" * 40
_ON_ARC = "0x3600000000000000000000000000000000000000"


@dataclass(frozen=True, slots=True)
class Network:
    key: str
    name: str
    chain_id: int
    token: str
    signing_name: str = "USDC"  # the token's name in EIP-712 signatures
    is_test: bool = False

    @property
    def is_arc(self) -> bool:
        return self.token == _ON_ARC

    @property
    def caip2(self) -> str:
        return f"eip155:{self.chain_id}"

    @property
    def emitter(self) -> str:
        """Arc's contract repeats some of the system address's logs, and misses the others."""
        return SYSTEM_ADDRESS if self.is_arc else self.token

    @property
    def log_decimals(self) -> int:
        return 18 if self.is_arc else TOKEN_DECIMALS

    @property
    def logged_per_cent(self) -> int:
        return int(10 ** (self.log_decimals - 2))

    @property
    def rpc_url(self) -> str:
        return str(settings.DUNWELL_RPC_URLS.get(self.key, ""))

    @property
    def rpc_variable(self) -> str:
        return f"DUNWELL_RPC_{self.key.upper()}"


NETWORKS = {
    network.key: network
    for network in (
        Network("arc", "Arc", 5042, _ON_ARC),
        Network("base", "Base", 8453, "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin"),
        Network(
            "ethereum", "Ethereum", 1, "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "USD Coin"
        ),
        Network("arc_testnet", "Arc Testnet", 5042002, _ON_ARC, is_test=True),
        Network(
            "base_sepolia",
            "Base Sepolia",
            84532,
            "0x036CbD53842c5426634e7929541eC2318f3dCF7e",
            is_test=True,
        ),
        Network(
            "sepolia",
            "Ethereum Sepolia",
            11155111,
            "0x1c7D4B196Cb0C7B01d743Fbc6116a902379C7238",
            is_test=True,
        ),
    )
}
