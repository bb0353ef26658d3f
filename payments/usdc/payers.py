"""Whose a transfer is, and what it was meant to pay."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q

from cases.models import Case
from cases.names import plain_name
from payments.models import KnownPayer
from payments.usdc.models import Address, Intent, Transfer, TransferStatus

_INTENT_LASTS = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Attribution:
    customer_id: int | None
    intent: Intent | None = None
    possible_payer_ids: tuple[int, ...] = ()


def open_intents(address: Address, *, at: datetime) -> list[Intent]:
    """Newest first. An intent whose transfer was dropped is open again."""
    unmet = Q(met_by=None) | Q(met_by__status=TransferStatus.DROPPED)
    fresh = Intent.objects.filter(unmet, address=address, noted_at__gt=at - _INTENT_LASTS)
    return list(fresh.order_by("-noted_at", "-pk"))


def attribute(address: Address, *, sender: str, cents: int, at: datetime) -> Attribution:
    intents = open_intents(address, at=at)
    if address.customer_id:
        return _to(address.customer_id, cents, intents)
    known = known_to_send_from(sender)
    announced = {intent.customer_id for intent in intents if intent.amount == cents}
    by_amount = announced | _owing_exactly(cents, address)
    # An exchange sends for many people, so a known sender does not outweigh another's amount.
    fitting = (known & by_amount if by_amount else known) if known else by_amount
    if len(fitting) == 1 and (known or announced):
        return _to(fitting.pop(), cents, intents)
    possible = fitting or known | by_amount or {intent.customer_id for intent in intents}
    return Attribution(None, possible_payer_ids=tuple(sorted(possible)))


def _to(customer_id: int, cents: int, intents: list[Intent]) -> Attribution:
    """A little less than was meant, as after an exchange's fee, still goes to those invoices."""
    theirs = [intent for intent in intents if intent.customer_id == customer_id]
    exact = [intent for intent in theirs if intent.amount == cents]
    nearly = [intent for intent in theirs if 0 < intent.amount - cents <= intent.amount // 20]
    return Attribution(customer_id, next(iter(exact or nearly), None))


def known_to_send_from(sender: str) -> set[int]:
    """On a person's word, or by the sender's own signature at a customer's pay link."""
    confirmed = KnownPayer.objects.filter(name=plain_name(sender))
    signed = Transfer.objects.filter(sender=sender, status=TransferStatus.FINAL).exclude(nonce="")
    return {
        *confirmed.values_list("customer_id", flat=True),
        *signed.exclude(receipt__customer=None).values_list("receipt__customer_id", flat=True),
    }


def _owing_exactly(cents: int, address: Address) -> set[int]:
    """Of those who were ever shown the address, and may have saved it."""
    shown = Intent.objects.filter(address=address).values("customer_id")
    cases = Case.objects.filter(customer_id__in=shown, currency="USD")
    owing = cases.filter(Q(outstanding=cents) | Q(invoices__outstanding=cents))
    return set(owing.values_list("customer_id", flat=True))
