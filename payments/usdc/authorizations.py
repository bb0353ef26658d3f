"""x402 payments. A facilitator's word only holds the chase: the chain's log pays the invoice."""

from datetime import UTC, datetime

from cases.snapshot import load_snapshot
from compliance.refusal import Refusal
from ledger.lock import merchant_lock
from payments.payable import Payable, last_entry_of, payable
from payments.usdc.models import Address, Transfer, TransferStatus
from payments.usdc.networks import UNITS_PER_CENT
from payments.usdc.transfers import collect
from payments.usdc.values import Authorization


class BadAuthorization(Refusal):
    pass


def transfer_under(authorization: Authorization) -> Transfer | None:
    used = Transfer.objects.filter(
        nonce=authorization.nonce,
        sender=authorization.sender,
        address__address=authorization.recipient,
    )
    return used.exclude(status=TransferStatus.DROPPED).select_related("address__wallet").first()


@merchant_lock()
def announce(
    authorization: Authorization, *, paying: Payable, address: Address, now: datetime
) -> Transfer:
    """Commits before the facilitator settles, so that a lost answer cannot lose the payment."""
    if transfer_under(authorization):
        raise BadAuthorization("This authorization has been used.")
    if payable(load_snapshot(paying.case.pk, now=now)) != paying:
        raise BadAuthorization("What is owed has changed.")
    cents = authorization.units // UNITS_PER_CENT
    transfer = Transfer.objects.create(
        merchant_id=address.merchant_id,
        address=address,
        sender=authorization.sender,
        value=str(cents * address.wallet.network.logged_per_cent),
        seen_at=now,
        customer_id=paying.case.customer_id,
        invoice_ids=list(paying.invoice_ids),
        last_entry_id=last_entry_of(paying.case),
        nonce=authorization.nonce,
        expires_at=datetime.fromtimestamp(authorization.valid_before, UTC),
    )
    collect(transfer, at=now, now=now)
    return transfer


@merchant_lock()
def note_transaction(transfer: Transfer, transaction: str) -> None:
    """Unless the poller has seen the transfer meanwhile, and knows better."""
    Transfer.objects.filter(pk=transfer.pk, block=None).update(transaction=transaction)
