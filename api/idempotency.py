"""`Idempotency-Key`: a write runs once, and a repeat gets the first answer."""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from api.access import key_of
from api.errors import error, error_response
from api.models import KeptResponse

HEADER = "Idempotency-Key"
PATTERN = r"^[!-~]{1,255}$"
KEPT_FOR = timedelta(hours=24)


def once(request: Request, run: Callable[[], Response], *, now: datetime) -> Response:
    token, key = request.headers.get(HEADER), key_of(request)
    if token is None:
        return run()
    if not re.fullmatch(PATTERN, token):
        return error(400, f"{HEADER} must be 1 to 255 ASCII characters, with no space.")
    fingerprint = _fingerprint(request)
    KeptResponse.objects.filter(key=key, token=token, created_at__lt=now - KEPT_FOR).delete()
    # The claim commits before the work begins, so a twin sees it. After a crash it stays
    # unanswered: the work may have been done, and money must not be recorded twice.
    kept, is_first = KeptResponse.objects.get_or_create(
        key=key,
        token=token,
        defaults={"merchant_id": key.merchant_id, "fingerprint": fingerprint, "created_at": now},
    )
    if not is_first:
        return _replay(kept, fingerprint)
    try:
        response = run()
    except Exception as cause:
        response = error_response(cause)
    kept.status, kept.body = response.status_code, json.dumps(response.data, cls=JSONEncoder)
    kept.save(update_fields=["status", "body"])
    return response


def _replay(kept: KeptResponse, fingerprint: str) -> Response:
    if kept.fingerprint != fingerprint:
        return error(422, f"That {HEADER} was used for another request.")
    if kept.status is None:
        message = f"The first request with that {HEADER} has not answered yet."
        response = error(409, message, code="in_progress")
        response["Retry-After"] = "1"
        return response
    return Response(json.loads(kept.body), kept.status, headers={"Idempotent-Replayed": "true"})


def _fingerprint(request: Request) -> str:
    """Of what the body says, as a retry may order its keys or mark its parts another way."""
    data: Any = request.data
    said = dict(data.lists()) if isinstance(data, QueryDict) else data
    text = json.dumps([request.method, request.path, said], sort_keys=True, default=_digest)
    return hashlib.sha256(text.encode()).hexdigest()


def _digest(content: bytes | UploadedFile) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    digest = _digest(content.read())
    content.seek(0)
    return digest


def forget_old_responses(*, now: datetime) -> None:
    old = KeptResponse.objects.across_merchants().filter(created_at__lt=now - KEPT_FOR)
    if old.exists():
        old.delete()
