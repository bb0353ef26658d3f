"""Encrypts what a merchant entrusts to us. The first key encrypts, and any of them decrypts."""

import hashlib
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from compliance.refusal import Refusal


def _keys() -> MultiFernet:
    digests = (
        hashlib.sha256(key.strip().encode()).digest() for key in settings.DUNWELL_ENCRYPTION_KEYS
    )
    return MultiFernet([Fernet(urlsafe_b64encode(digest)) for digest in digests])


def encrypt(secret: str) -> str:
    return _keys().encrypt(secret.encode()).decode()


def decrypt(token: str) -> str:
    try:
        return _keys().decrypt(token).decode()
    except InvalidToken:
        raise Refusal("A stored secret was encrypted with a key that is not set here.") from None
