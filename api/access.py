"""Who may ask, for what, and how often. A browser's session counts for nothing here."""

import time
from typing import Any

from django.core.cache import cache
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, MethodNotAllowed, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from api.keys import find_key
from api.models import ApiKey

REQUESTS_A_MINUTE = 600


def key_of(request: Request) -> ApiKey:
    key: object = request.auth
    assert isinstance(key, ApiKey)
    return key


class BearerKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send an API key as `Authorization: Bearer KEY`.")
        if not secret.isascii() or (key := find_key(secret.strip())) is None:
            raise AuthenticationFailed("That key is unknown, or was revoked.")
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerKey
    name = "key"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasScope(BasePermission):
    """A method that names no scope is open to nobody."""

    def has_permission(self, request: Request, view: Any) -> bool:
        method = str(request.method)
        scope = getattr(getattr(view, method.lower(), None), "scope", None)
        if scope is None:
            raise MethodNotAllowed(method)
        if scope not in key_of(request).scopes:
            raise PermissionDenied(f"This needs a key with the scope {scope}.")
        return True


class PerKey(BaseThrottle):
    """By the wall clock, since a rehearsed one stands still."""

    def allow_request(self, request: Request, view: object) -> bool:
        counter = f"api-requests:{key_of(request).pk}:{int(time.time() // 60)}"
        cache.add(counter, 0, timeout=120)
        return cache.incr(counter) <= REQUESTS_A_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60
