"""The only module that imports Stripe's SDK: plain dicts out, and errors of our own."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

StripeObject = dict[str, Any]

TIMEOUT_SECONDS = 15
SIGNATURE_AGE_SECONDS = 300
PAGE = 100
_WAITS_FOR_A_TWIN = (0.3, 0.7, 1.5)  # seconds


class StripeFailure(Exception):
    """Its message holds no key."""


class StripeRefused(StripeFailure):
    """Stripe said no. `code` is the error's code, or its type where it has none."""

    def __init__(self, message: str, *, status: int, error: StripeObject) -> None:
        super().__init__(message)
        self.status, self.error = status, error
        self.code: str = error.get("code") or error.get("type") or ""

    @property
    def is_about_access(self) -> bool:
        """The key is wrong, or may not act for the account."""
        return self.status in (401, 403)


class StripeUnanswered(StripeFailure):
    """The outcome is unknown. Ask again under the same idempotency key."""


class _KeyInUse(StripeUnanswered):
    """A twin of this request is being answered."""


class BadEvent(Exception):
    """The body is not an event that Stripe signed just now."""


@dataclass(frozen=True)
class Stripe:
    """Calls with one key, and on a connected account if one is named.

    No failure is retried here: callers keep their state in the database, and a sweep asks again.
    """

    key: str = field(repr=False)
    account: str = ""

    @property
    def is_live(self) -> bool:
        return is_live_key(self.key)

    def get(self, path: str, params: Mapping[str, Any] | None = None) -> StripeObject:
        return self._call("get", path, params)

    def post(
        self, path: str, params: Mapping[str, Any] | None = None, *, idempotency_key: str | None
    ) -> StripeObject:
        """`idempotency_key` may be None only where doing the thing twice is harmless."""
        for seconds in _WAITS_FOR_A_TWIN:
            try:
                return self._call("post", path, params, idempotency_key)
            except _KeyInUse:
                time.sleep(seconds)
        return self._call("post", path, params, idempotency_key)

    def delete(self, path: str, params: Mapping[str, Any] | None = None) -> StripeObject:
        return self._call("delete", path, params)

    def each(self, path: str, params: Mapping[str, Any] | None = None) -> Iterator[StripeObject]:
        """Every item of a list, newest first."""
        query = {"limit": PAGE, **(params or {})}
        while True:
            page = self.get(path, query)
            yield from page["data"]
            if not page["has_more"]:
                return
            query["starting_after"] = page["data"][-1]["id"]

    def _call(
        self,
        method: str,
        path: str,
        params: Mapping[str, Any] | None,
        idempotency_key: str | None = None,
    ) -> StripeObject:
        import stripe

        http = stripe.RequestsClient(timeout=TIMEOUT_SECONDS)
        url = settings.STRIPE_API_URL
        client = stripe.StripeClient(
            self.key,
            stripe_account=self.account or None,
            base_addresses={"api": url} if url else None,
            http_client=http,
        )
        options = {"idempotency_key": idempotency_key} if idempotency_key else {}
        try:
            return dict(client.raw_request(method, path, **(params or {}), **options).data)
        except stripe.StripeError as error:
            raise _failure(error.http_status, error.json_body) from None
        except ValueError:
            raise StripeUnanswered("Stripe's answer could not be read.") from None
        finally:
            http.close()  # type: ignore[no-untyped-call]


def _failure(status: int | None, body: object) -> StripeFailure:
    error = body.get("error") if isinstance(body, dict) else None
    if status is None:
        return StripeUnanswered("Stripe did not answer.")
    if status == 409:
        return _KeyInUse("Stripe is busy with the same request.")
    if status >= 500 or status == 429 or not isinstance(error, dict):
        return StripeUnanswered(f"Stripe is not available (HTTP {status}).")
    message = re.sub(r"\b[rs]k_\S+", "the key", error.get("message") or f"HTTP {status}")
    return StripeRefused(message, status=status, error=error)


def is_secret_key(text: str) -> bool:
    return bool(re.fullmatch(r"[rs]k_(live|test)_\w+", text, re.ASCII))


def is_live_key(key: str) -> bool:
    return key.startswith(("sk_live_", "rk_live_"))


def verified_event(body: bytes, signature: str, secret: str) -> StripeObject:
    """Raises BadEvent. A blank secret verifies nothing."""
    import stripe

    try:
        stripe.WebhookSignature.verify_header(body, signature, secret, SIGNATURE_AGE_SECONDS)
        event = json.loads(body)
        names = (event["id"], event["type"])
        is_event = isinstance(event["data"]["object"], dict)
    except (stripe.SignatureVerificationError, ValueError, KeyError, TypeError):
        raise BadEvent from None
    if not is_event or not all(isinstance(name, str) for name in names):
        raise BadEvent
    return dict(event)
