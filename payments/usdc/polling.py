"""Keeps each wallet's scan going, and says when it is not."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import uuid4

from django.db.models import Q

from accounts.notices import page_members
from cases.models import WorkKind
from cases.worklist import ask_a_person, close_items_about
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.usdc.models import Address, Intent, Transfer, Wallet
from payments.usdc.recursion import keeping_the_recursion_limit
from payments.usdc.transfers import take_back_test_coins
from payments.usdc.values import ChainFault

logger = logging.getLogger(__name__)

_POLLER = Actor.rule("usdc")
_LEASE = timedelta(minutes=2)
_BEHIND_AFTER = timedelta(minutes=2)
_REST_AFTER_A_FAULT = timedelta(seconds=30)
_TELL_AFTER = timedelta(minutes=30)
_LATELY = timedelta(days=35)  # so that it covers someone who pays monthly


def catch_up(*, clock: Callable[[], datetime]) -> None:
    for wallet in Wallet.objects.filter(is_watched=True).select_related("merchant"):
        if wallet.network.is_test and wallet.merchant.is_live:
            take_back_test_coins(wallet, now=clock())
        else:
            _poll(wallet, clock)


def merchants_to_poll(now: datetime) -> set[int]:
    is_rested = Q(fault="") | Q(leased_at__lte=now - _REST_AFTER_A_FAULT)
    due = Wallet.objects.across_merchants().filter(_is_free(now), is_rested, is_watched=True)
    return set(due.values_list("merchant_id", flat=True))


def customers_in_doubt(now: datetime) -> set[int]:
    """Those who were lately shown an address, or paid one, that is not being read."""
    behind = [w for w in Wallet.objects.filter(is_watched=True) if is_behind(w, now)]
    if not behind:
        return set()
    since = now - _LATELY
    signs = (
        Address.objects.filter(wallet__in=behind, watched_since__gt=since),
        Intent.objects.filter(address__wallet__in=behind, noted_at__gt=since),
        Transfer.objects.filter(address__wallet__in=behind, seen_at__gt=since),
    )
    return {pk for rows in signs for pk in rows.values_list("customer_id", flat=True) if pk}


def is_behind(wallet: Wallet, now: datetime) -> bool:
    read_at = wallet.caught_up_at
    return bool(wallet.fault) or read_at is None or now - read_at > _BEHIND_AFTER


def _is_free(now: datetime) -> Q:
    # A lease from the future was taken under a rehearsed clock.
    return Q(lease=None) | ~Q(leased_at__range=(now - _LEASE, now + _LEASE))


def _poll(wallet: Wallet, clock: Callable[[], datetime]) -> None:
    began, lease = clock(), uuid4()
    if not Wallet.objects.filter(_is_free(began), pk=wallet.pk).update(
        lease=lease, leased_at=began
    ):
        return
    leased = Wallet.objects.filter(pk=wallet.pk, lease=lease)
    try:
        wallet.refresh_from_db()
        fault = _scan(wallet, clock)
        leased.update(fault=fault, caught_up_at=wallet.caught_up_at if fault else began)
        _report(wallet, fault, clock())
    finally:
        leased.update(lease=None)


def _scan(wallet: Wallet, clock: Callable[[], datetime]) -> str:
    """What kept it from the head of the chain, or nothing."""
    if not wallet.network.rpc_url:
        return f"{wallet.network.rpc_variable} is not set."
    with keeping_the_recursion_limit():
        from payments.usdc.scanning import Scan  # web3 is slow to import

    try:
        Scan(wallet, clock=clock).run()
    except ChainFault as fault:
        logger.info("Wallet %s: %s", wallet.pk, fault)
        return str(fault)
    except Exception:  # the tick must go on, and hold back only those who may have paid
        logger.exception("The scan of wallet %s failed", wallet.pk)
        return "The scan failed. The server's log says why."
    return ""


def _report(wallet: Wallet, fault: str, now: datetime) -> None:
    if wallet.is_fault_reported and not fault:
        _note_recovery(wallet, now)
    elif fault and not wallet.is_fault_reported:
        since = wallet.caught_up_at or wallet.confirmed_at or now
        if now - since >= _TELL_AFTER:
            _tell_a_person(wallet, fault, now)


@merchant_lock()
def _tell_a_person(wallet: Wallet, fault: str, now: datetime) -> None:
    subject = f"USDC payments on {wallet.network.name} cannot be seen"
    text = (
        f"{subject}. {fault} No payment is lost: the chain will be read from where it was left. "
        "Until then, reminders to customers who may have paid in USDC are held back."
    )
    Wallet.objects.filter(pk=wallet.pk).update(is_fault_reported=True)
    ask_a_person(WorkKind.FAILURE, subject=wallet.subject, summary=text, customer_id=None, now=now)
    page_members(subject=subject, text=text, now=now)
    record(Row("wallet.unreadable", _POLLER, facts={"wallet": wallet.pk}, reasoning=fault), now=now)


@merchant_lock()
def _note_recovery(wallet: Wallet, now: datetime) -> None:
    Wallet.objects.filter(pk=wallet.pk).update(is_fault_reported=False)
    close_items_about([wallet.subject], now=now)
    record(Row("wallet.readable", _POLLER, facts={"wallet": wallet.pk}), now=now)
