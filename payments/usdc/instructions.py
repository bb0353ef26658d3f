"""Where a customer should send USDC, and how much."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count

from django.db.models import Max

from accounts.secrets import decrypt
from compliance.refusal import Refusal
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.payable import Payable, last_entry_of
from payments.usdc.keys import derive_address
from payments.usdc.models import Address, Intent, Wallet
from payments.usdc.networks import UNITS_PER_CENT
from payments.usdc.wallets import is_claimed, usable_wallet


@dataclass(frozen=True, slots=True)
class Instructions:
    network: str
    is_test_network: bool
    address: str
    amount: str
    uri: str  # EIP-681

    @property
    def qr_svg(self) -> str:
        import segno

        code = segno.make(self.uri, error="m", micro=False)
        title = f"Pay {self.amount} USDC on {self.network}"
        return code.svg_inline(scale=4, light="#fff", title=title, omitsize=True, svgclass="qr")


def instructions_for(*, payable: Payable, now: datetime) -> Instructions:
    """Also notes what the customer means to pay, so that their transfer can be matched."""
    with merchant_lock():
        address = address_for(payable, now=now)
        Intent.objects.update_or_create(
            merchant_id=address.merchant_id,
            address=address,
            customer_id=payable.case.customer_id,
            amount=payable.amount.minor,
            met_by=None,
            defaults={
                "invoice_ids": list(payable.invoice_ids),
                "last_entry_id": last_entry_of(payable.case),
                "noted_at": now,
            },
        )
    network, units = address.wallet.network, payable.amount.minor * UNITS_PER_CENT
    return Instructions(
        network=network.name,
        is_test_network=network.is_test,
        address=address.address,
        amount=payable.amount.plain,
        uri=f"ethereum:{network.token}@{network.chain_id}/transfer"
        f"?address={address.address}&uint256={units}",
    )


@merchant_lock()
def address_for(payable: Payable, *, now: datetime) -> Address:
    """Indexes are given out on demand, as wallets stop looking after about 20 unused ones."""
    wallet, customer_id = usable_wallet(), payable.case.customer_id
    if wallet is None or payable.amount.currency != "USD":
        raise Refusal("This cannot be paid in USDC.")
    given = Address.objects.filter(wallet=wallet).select_related("wallet")
    if wallet.is_fixed:
        return given.get()
    if theirs := given.filter(customer_id=customer_id).first():
        return theirs
    index, address = _free_address(wallet, customer_id)
    output = {"wallet": wallet.pk, "index": index}
    record(Row("wallet.address_given", CUSTOMER, customer_id, output=output), now=now)
    return Address.objects.create(
        merchant_id=wallet.merchant_id,
        wallet=wallet,
        chain=wallet.chain,
        address=address,
        customer_id=customer_id,
        index=index,
        watched_since=now,
    )


def _free_address(wallet: Wallet, customer_id: int) -> tuple[int, str]:
    """A customer keeps their index on every chain. Address 0 stays the merchant's own."""
    xpub = decrypt(wallet.xpub)
    on_any_chain = Address.objects.filter(wallet__first_address=wallet.first_address)
    for theirs in on_any_chain.filter(customer_id=customer_id):
        if theirs.index and not is_claimed(theirs.address, against=wallet):
            return theirs.index, theirs.address
    last = on_any_chain.aggregate(last=Max("index"))["last"] or 0
    derived = ((index, derive_address(xpub, index)) for index in count(last + 1))
    return next(pair for pair in derived if not is_claimed(pair[1], against=wallet))
