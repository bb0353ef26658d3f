"""Creating a merchant, and changing its settings."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count

from babel.core import get_global
from babel.numbers import get_territory_currencies
from django.db import transaction
from django.db.models import F
from django.utils.text import slugify

from accounts.members import set_member
from accounts.models import Merchant, Role
from accounts.payee import announce_new_payment_details
from accounts.roles import require_role
from accounts.validation import assign, is_country
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id, merchant_scope

SETTINGS = (
    "name",
    "email",
    "phone",
    "postal_address",
    "bank_details",
    "swift_details",
    "cheque_address",
    "timezone",
    "country",
    "region",
    "currency",
)
PAYMENT_DETAILS = ("bank_details", "swift_details", "cheque_address")


def current_merchant() -> Merchant:
    return Merchant.objects.get(pk=current_merchant_id())


@transaction.atomic
def create_merchant(
    *,
    name: str,
    email: str,
    timezone: str,
    currency: str,
    country: str = "",
    actor: Actor,
    now: datetime,
) -> Merchant:
    """Creates a merchant in a dry run, with the holder of `email` as its owner."""
    merchant = Merchant(created_at=now)
    values = {"name": name, "email": email, "timezone": timezone, "currency": currency}
    assign(merchant, values, editable=SETTINGS)
    assign(merchant, {"country": country or _likely_country(merchant)}, editable=SETTINGS)
    merchant.slug = _free_slug(merchant.name)
    merchant.save()
    with merchant_scope(merchant.pk):
        record(Row("merchant.created", actor, personal=values), now=now)
        set_member(email=email, role=Role.OWNER, actor=actor, now=now)
    return merchant


@merchant_lock()
def change_settings(*, values: Mapping[str, str], actor: Actor, now: datetime) -> Merchant:
    require_role(actor, Role.OWNER)
    merchant = current_merchant()
    had_an_address = bool(merchant.postal_address)
    changed = assign(merchant, values, editable=SETTINGS)
    if not changed:
        return merchant
    guarded = set(PAYMENT_DETAILS)
    if had_an_address and not merchant.cheque_address:  # then cheques go there
        guarded.add("postal_address")
    if redirected := [name.replace("_", " ") for name in changed if name in guarded]:
        announce_new_payment_details(what=f"the {', '.join(redirected)}", actor=actor, now=now)
    if "email" in changed:
        merchant.sender_verified_at = None
    merchant.revision += 1
    merchant.save()
    new_values = {name: getattr(merchant, name) for name in changed}
    record(Row("merchant.changed", actor, output={"fields": changed}, personal=new_values), now=now)
    return merchant


@merchant_lock()
def set_paused(*, paused: bool, actor: Actor, now: datetime) -> None:
    """The one switch. Any approver may throw it; only an owner may throw it back."""
    require_role(actor, Role.APPROVER if paused else Role.OWNER)
    merchant = Merchant.objects.filter(pk=current_merchant_id(), paused_since__isnull=paused)
    if merchant.update(paused_since=now if paused else None, revision=F("revision") + 1):
        record(Row("merchant.paused" if paused else "merchant.resumed", actor), now=now)


def _likely_country(merchant: Merchant) -> str:
    zone = get_global("zone_aliases").get(merchant.timezone, merchant.timezone)
    territory: str = get_global("zone_territories").get(zone, "")
    if is_country(territory):
        return territory
    # Most currency codes begin with their country's; the euro's does not.
    prefix = merchant.currency[:2]
    if merchant.currency == "EUR":
        return "DE"
    return prefix if merchant.currency in get_territory_currencies(prefix) else "US"


def _free_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-") or "merchant"
    candidates = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(slug for slug in candidates if not Merchant.objects.filter(slug=slug).exists())
