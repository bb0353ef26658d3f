"""What an owner may do about webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from datetime import datetime
from urllib.parse import urlsplit

from django.conf import settings

from accounts.egress import allowed_addresses
from accounts.models import Role
from accounts.roles import require_role
from accounts.secrets import encrypt
from api.models import Endpoint, Webhook, WebhookStatus
from api.outgoing.events import EVENTS
from api.outgoing.posting import port_of
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record

MOST_ENDPOINTS = 5


class BadEndpoint(Refusal):
    pass


def add_endpoint(
    *, url: str, event_types: Collection[str], actor: Actor, now: datetime
) -> tuple[Endpoint, str]:
    """Returns the signing secret too. It hears of what happens from now on."""
    require_role(actor, Role.OWNER)
    if unknown := set(event_types) - EVENTS.keys():
        raise BadEndpoint(f"{min(unknown)!r} is not an event.")
    _check(url)
    secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    with merchant_lock() as chain:
        if Endpoint.objects.count() >= MOST_ENDPOINTS:
            raise BadEndpoint(f"There can be {MOST_ENDPOINTS} endpoints. Remove one first.")
        endpoint = Endpoint.objects.create(
            merchant_id=chain.merchant_id,
            url=url,
            encrypted_secret=encrypt(secret),
            event_types=sorted(event_types),
            cursor=chain.length,
            created_at=now,
        )
        note("endpoint.added", endpoint, actor, now)
    return endpoint, secret


def _check(url: str) -> None:
    schemes = ["https", "http"] if settings.DUNWELL_ALLOW_PRIVATE_HOSTS else ["https"]
    try:
        parts = urlsplit(url)
        port = port_of(parts)
    except ValueError:
        raise BadEndpoint("That is not a web address.") from None
    if parts.scheme not in schemes or not parts.hostname:
        raise BadEndpoint("Give an address that begins with https://.")
    if len(url) > 500 or not all("!" <= character <= "~" for character in url):
        raise BadEndpoint("An address has up to 500 plain characters, and no spaces.")
    if "@" in parts.netloc:
        raise BadEndpoint("Leave the user name and password out, and check the signature instead.")
    try:
        allowed_addresses(parts.hostname, port)
    except OSError:
        raise BadEndpoint(f"{parts.hostname} was not found.") from None


@merchant_lock()
def remove_endpoint(*, endpoint_id: int, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    for endpoint in Endpoint.objects.filter(pk=endpoint_id):
        note("endpoint.removed", endpoint, actor, now)
        endpoint.delete()


@merchant_lock()
def enable_endpoint(*, endpoint_id: int, actor: Actor, now: datetime) -> None:
    """It goes on from where it stopped."""
    require_role(actor, Role.OWNER)
    endpoint = Endpoint.objects.get(pk=endpoint_id)
    endpoint.disabled_because, endpoint.failing_since = "", None
    endpoint.save(update_fields=["disabled_because", "failing_since"])
    note("endpoint.enabled", endpoint, actor, now)


@merchant_lock()
def resend_webhook(*, webhook_id: int, actor: Actor, now: datetime) -> None:
    """Under the same id, so that a receiver can tell a repeat."""
    require_role(actor, Role.OWNER)
    webhook = Webhook.objects.get(pk=webhook_id)
    if webhook.endpoint.disabled_because:
        raise BadEndpoint("That endpoint is off. Turn it on first.")
    webhook.status, webhook.next_try_at = WebhookStatus.WAITING, now
    webhook.save(update_fields=["status", "next_try_at"])
    record(Row("webhook.resent", actor, output={"message": webhook.message_id}), now=now)


def note(action: str, endpoint: Endpoint, actor: Actor, now: datetime) -> None:
    # A path can hold a token, so only the host is kept.
    host = {"host": urlsplit(endpoint.url).hostname}
    record(Row(action, actor, output={"endpoint": endpoint.pk}, personal=host), now=now)
