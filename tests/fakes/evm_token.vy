# pragma version ^0.4.3
# Enough of USDC: transfers and EIP-3009. The same code stands in for Arc's system address.

event Transfer:
    sender: indexed(address)
    receiver: indexed(address)
    value: uint256

interface System:
    def log_native(sender: address, receiver: address, amount: uint256): nonpayable

ON_ARC: constant(address) = 0x3600000000000000000000000000000000000000
ON_BASE: constant(address) = 0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913
SYSTEM: constant(address) = 0xffffFFFfFFffffffffffffffFfFFFfffFFFfFFfE
DOMAIN: constant(bytes32) = keccak256(
    "EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"
)
AUTHORIZATION: constant(bytes32) = keccak256(
    "TransferWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"
)

balanceOf: public(HashMap[address, uint256])
authorizationState: public(HashMap[address, HashMap[bytes32, bool]])


# vyper 0.4.3 cannot compare `self` with a constant.
@internal
@view
def _is_at(place: address) -> bool:
    return place == self


@internal
def _move(sender: address, receiver: address, amount: uint256):
    assert self.balanceOf[sender] >= amount, "ERC20: transfer amount exceeds balance"
    self.balanceOf[sender] -= amount
    self.balanceOf[receiver] += amount
    if self._is_at(ON_ARC):
        extcall System(SYSTEM).log_native(sender, receiver, amount * 10**12)
    log Transfer(sender=sender, receiver=receiver, value=amount)


@external
def log_native(sender: address, receiver: address, amount: uint256):
    log Transfer(sender=sender, receiver=receiver, value=amount)


@external
def fund(receiver: address, amount: uint256):
    self.balanceOf[receiver] += amount


# Funds any sender and pays from it, so that a test needs no key for it.
@external
def pay(sender: address, receiver: address, amounts: DynArray[uint256, 8]):
    for amount: uint256 in amounts:
        self.balanceOf[sender] += amount
        self._move(sender, receiver, amount)


@external
def transferWithAuthorization(
    sender: address,
    receiver: address,
    amount: uint256,
    valid_after: uint256,
    valid_before: uint256,
    nonce: bytes32,
    v: uint8,
    r: bytes32,
    s: bytes32,
):
    assert block.timestamp > valid_after, "FiatTokenV2: authorization is not yet valid"
    assert block.timestamp < valid_before, "FiatTokenV2: authorization is expired"
    assert not self.authorizationState[sender][nonce], "FiatTokenV2: authorization is used or canceled"
    name: bytes32 = keccak256("USD Coin") if self._is_at(ON_BASE) else keccak256("USDC")
    domain: bytes32 = keccak256(abi_encode(DOMAIN, name, keccak256("2"), chain.id, self))
    message: bytes32 = keccak256(
        abi_encode(AUTHORIZATION, sender, receiver, amount, valid_after, valid_before, nonce)
    )
    digest: bytes32 = keccak256(concat(b"\x19\x01", domain, message))
    assert ecrecover(digest, v, r, s) == sender, "FiatTokenV2: invalid signature"
    self.authorizationState[sender][nonce] = True
    self._move(sender, receiver, amount)
