"""Public keys and addresses. No refusal repeats what was typed, as that may be a secret."""

import hashlib
import hmac
import re

from compliance.refusal import Refusal
from payments.usdc.networks import NETWORKS, SYSTEM_ADDRESS, ZERO_ADDRESS

ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_XPUB_VERSION = bytes.fromhex("0488b21e")
_ACCOUNT_DEPTH = 3
_PRIVATE_KEY = re.compile(r"(?<![^\W_])[a-zA-Z]prv\w{20}|[0-9a-fA-F]{64}")
_WORDS_IN_A_SEED = 12
_NO_ONES = {ZERO_ADDRESS, SYSTEM_ADDRESS, *(network.token for network in NETWORKS.values())}

Point = tuple[int, int]


class BadWallet(Refusal):
    pass


def refuse_secrets(text: str) -> None:
    if _PRIVATE_KEY.search(text):
        raise _secret("a private key")
    if len(re.findall(r"\b[^\W\d_]+\b", text)) >= _WORDS_IN_A_SEED:
        raise _secret("a seed phrase")


def _secret(what: str) -> BadWallet:
    return BadWallet(
        f"Stop: that looks like {what}, and whoever has it can spend your money. Dunwell has not "
        "kept it, and needs only an xpub or an address. To be safe, move your funds to a new "
        "wallet."
    )


def checksummed(address: str) -> str:
    from eth_utils.address import to_checksum_address

    return to_checksum_address(address)


def fixed_address(text: str) -> str:
    if not ADDRESS.fullmatch(text):
        raise BadWallet("An address is 0x and then 40 digits and letters from a to f.")
    if checksummed(text) != text:
        raise BadWallet(
            "That address fails its checksum, so it may hold a typo. Copy it again from your "
            "wallet, with its mix of capital and small letters."
        )
    if text in _NO_ONES:
        raise BadWallet("That address is not a wallet's. Money sent to it would be lost.")
    return text


def derive_address(xpub: str, index: int) -> str:
    """The address at 0/index below an account's key (BIP 32 and BIP 44)."""
    from eth_keys.datatypes import PublicKey

    point, chain_code = _account_key(xpub)
    for step in (0, index):
        point, chain_code = _child(point, chain_code, step)
    return PublicKey(point[0].to_bytes(32) + point[1].to_bytes(32)).to_checksum_address()


def _account_key(xpub: str) -> tuple[Point, bytes]:
    from eth_keys.constants import SECPK1_P as P

    key = _decode(xpub)
    if key[45] == 0:
        raise _secret("a private key")
    if key[:4] != _XPUB_VERSION:
        raise BadWallet("That key is for another kind of wallet. It must begin with xpub.")
    is_hardened = key[9] >= 0x80
    if key[4] != _ACCOUNT_DEPTH or not is_hardened:
        raise BadWallet(
            f"That xpub (of depth {key[4]}) is not an account's, so your wallet would not show "
            "its addresses. Export the xpub of the account, at m/44'/60'/0'."
        )
    x = int.from_bytes(key[46:])
    y = pow(x**3 + 7, (P + 1) // 4, P)
    if key[45] not in (2, 3) or x >= P or (y * y - x**3 - 7) % P:
        raise BadWallet("That xpub holds no valid public key.")
    return (x, y if y % 2 == key[45] % 2 else P - y), key[13:45]


def _decode(xpub: str) -> bytes:
    if len(xpub) != 111 or not set(xpub) <= set(_BASE58):
        raise BadWallet("That is neither an xpub (111 characters) nor an address (0x and 40 more).")
    number = 0
    for letter in xpub:
        number = number * 58 + _BASE58.index(letter)
    key, checksum = (raw := number.to_bytes(82))[:78], raw[78:]
    if hashlib.sha256(hashlib.sha256(key).digest()).digest()[:4] != checksum:
        raise BadWallet("That xpub fails its checksum, so it holds a typo. Copy it again.")
    return key


def _child(parent: Point, chain_code: bytes, index: int) -> tuple[Point, bytes]:
    from eth_keys.backends.native.jacobian import fast_add, fast_multiply
    from eth_keys.constants import SECPK1_G

    compressed = bytes([2 + parent[1] % 2]) + parent[0].to_bytes(32)
    digest = hmac.digest(chain_code, compressed + index.to_bytes(4), "sha512")
    return fast_add(fast_multiply(SECPK1_G, int.from_bytes(digest[:32])), parent), digest[32:]
