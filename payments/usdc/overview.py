"""What the admin and the command line show of the wallets."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from payments.usdc.models import Address, Transfer, TransferStatus, Wallet
from payments.usdc.polling import is_behind
from payments.usdc.wallets import obstacle_to

_LABELS = {
    "proposed": "Waiting for confirmation",
    "current": "In use",
    "earlier": "No longer shown, but watched",
}


@dataclass(frozen=True, slots=True)
class WalletState:
    wallet: Wallet
    status: str
    trouble: str

    @property
    def label(self) -> str:
        return _LABELS[self.status]


def wallet_states(now: datetime) -> list[WalletState]:
    wallets = Wallet.objects.filter(Q(is_proposed=True) | Q(is_watched=True))
    return [
        WalletState(wallet, _status(wallet), _trouble(wallet, now))
        for wallet in wallets.order_by("-is_proposed", "-is_current", "-pk")
    ]


def given_addresses() -> QuerySet[Address]:
    paid = Transfer.objects.filter(address=OuterRef("pk"), status=TransferStatus.FINAL)
    given = Address.objects.filter(wallet__is_watched=True).exclude(customer=None)
    listed = given.select_related("customer", "wallet").annotate(is_used=Exists(paid))
    return listed.order_by("-wallet__is_current", "-wallet_id", "index")


def _status(wallet: Wallet) -> str:
    return "proposed" if wallet.is_proposed else "current" if wallet.is_current else "earlier"


def _trouble(wallet: Wallet, now: datetime) -> str:
    is_late = wallet.is_watched and wallet.caught_up_at is not None and is_behind(wallet, now)
    late = "The chain has not been read in the last two minutes." if is_late else ""
    return obstacle_to(wallet.network) or wallet.fault or late
