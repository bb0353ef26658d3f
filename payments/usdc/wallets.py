"""A merchant's wallet: proposed, then confirmed, and only then shown to customers."""

from datetime import datetime

from accounts.merchants import current_merchant
from accounts.models import Role
from accounts.payee import announce_new_payment_details
from accounts.roles import require_role
from accounts.secrets import encrypt
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from payments.usdc.keys import BadWallet, derive_address, fixed_address, refuse_secrets
from payments.usdc.models import Address, Wallet
from payments.usdc.networks import NETWORKS, Network


def accepts_usdc(currency: str) -> bool:
    return currency == "USD" and usable_wallet() is not None


def usable_wallet() -> Wallet | None:
    wallet = Wallet.objects.filter(is_current=True).first()
    return wallet if wallet and not obstacle_to(wallet.network) else None


def obstacle_to(network: Network) -> str:
    """Why this merchant cannot take USDC there, or nothing."""
    if network.is_test and current_merchant().is_live:
        return f"{network.name} is a test network, and test coins cannot pay a live invoice."
    if not network.rpc_url:
        return f"Payments on {network.name} cannot be seen until {network.rpc_variable} is set."
    return ""


@merchant_lock()
def propose_wallet(*, chain: str, key: str, actor: Actor, now: datetime) -> Wallet:
    """`key` is an account's xpub, or one fixed address. Customers see no change yet."""
    require_role(actor, Role.OWNER)
    refuse_secrets(key := key.strip())
    if chain not in NETWORKS:
        raise BadWallet(f"The network must be one of: {', '.join(NETWORKS)}.")
    is_fixed = key.lower().startswith("0x")
    first_address = fixed_address(key) if is_fixed else derive_address(key, 0)
    Wallet.objects.filter(confirmed_at=None).delete()
    Wallet.objects.update(is_proposed=False)
    # An earlier wallet comes back with its addresses and its cursor.
    wallet, _ = Wallet.objects.update_or_create(
        merchant_id=current_merchant_id(),
        chain=chain,
        first_address=first_address,
        is_fixed=is_fixed,
        defaults={"is_proposed": True, "xpub": "" if is_fixed else encrypt(key)},
    )
    if wallet.is_current:
        raise BadWallet("That is already where customers pay.")
    _check_usable(wallet)
    record(_row("wallet.proposed", wallet, actor), now=now)
    return wallet


@merchant_lock()
def confirm_wallet(*, first_address: str, actor: Actor, now: datetime) -> Wallet:
    """`first_address` is as the owner's own wallet shows it. The earlier wallet stays watched."""
    require_role(actor, Role.OWNER)
    refuse_secrets(first_address)
    wallet = Wallet.objects.filter(is_proposed=True).first()
    if wallet is None:
        raise BadWallet("No wallet is waiting to be confirmed.")
    if first_address.strip().lower() != wallet.first_address.lower():
        raise BadWallet(
            f"That is not {wallet.first_address}. If your wallet shows another address first, "
            "customers' money would not reach it: set up the wallet again."
        )
    _check_usable(wallet)
    announce_new_payment_details(what="the USDC wallet is new", actor=actor, now=now)
    Wallet.objects.update(is_current=False)
    wallet.is_proposed, wallet.is_current, wallet.is_watched = False, True, True
    wallet.confirmed_at = wallet.confirmed_at or now
    wallet.save(update_fields=["is_proposed", "is_current", "is_watched", "confirmed_at"])
    if wallet.is_fixed:
        Address.objects.get_or_create(
            merchant_id=wallet.merchant_id,
            wallet=wallet,
            chain=wallet.chain,
            address=wallet.first_address,
            defaults={"watched_since": now},
        )
    record(_row("wallet.confirmed", wallet, actor), now=now)
    return wallet


@merchant_lock()
def stop_taking_usdc(*, actor: Actor, now: datetime) -> None:
    """Addresses that were given out stay watched."""
    require_role(actor, Role.OWNER)
    wallet = Wallet.objects.filter(is_current=True).first()
    if wallet is None:
        raise BadWallet("No wallet is in use.")
    announce_new_payment_details(what="USDC is no longer offered", actor=actor, now=now)
    Wallet.objects.update(is_current=False)
    record(_row("wallet.stopped", wallet, actor), now=now)


def is_claimed(address: str, *, against: Wallet) -> bool:
    """Two watchers of one address would both count its money."""
    watched = Address.objects.across_merchants().filter(chain=against.chain, address=address)
    return watched.exclude(wallet=against).exists() or _is_anothers_wallet(address, against)


def _is_anothers_wallet(address: str, ours: Wallet) -> bool:
    same = Wallet.objects.across_merchants().filter(chain=ours.chain, first_address=address)
    return same.exclude(confirmed_at=None).exclude(merchant_id=ours.merchant_id).exists()


def _check_usable(wallet: Wallet) -> None:
    if obstacle := obstacle_to(wallet.network):
        raise BadWallet(obstacle)
    # An xpub's address 0 is not watched, so it may be the merchant's own earlier fixed address.
    if (
        is_claimed(wallet.first_address, against=wallet)
        if wallet.is_fixed
        else _is_anothers_wallet(wallet.first_address, wallet)
    ):
        raise BadWallet(
            f"That wallet is already in use on {wallet.network.name}, so its payments could not "
            "be told apart. Use another account of your wallet."
        )


def _row(action: str, wallet: Wallet, actor: Actor) -> Row:
    facts = {"wallet": wallet.pk, "chain": wallet.chain, "is_fixed": wallet.is_fixed}
    return Row(action, actor, facts=facts, personal={"first_address": wallet.first_address})
