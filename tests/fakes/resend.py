"""Resend's sending API: keys, verified domains, idempotency, limits and lost answers."""

import uuid
from datetime import timedelta
from email.utils import parseaddr

from django.utils import timezone

from tests.fakes.http import HANG_UP, FakeService, Response

API_KEY = "re_test_key"


def error(status, name, message="No.", **headers):
    return Response(status, {"statusCode": status, "name": name, "message": message}, headers)


RATE_LIMITED = error(429, "rate_limit_exceeded", **{"retry-after": "0"})
OVER_QUOTA = error(429, "daily_quota_exceeded")


class FakeResend(FakeService):
    def __init__(self):
        self.domains = {"northwind.example"}
        self.emails = []
        self.refusals = []  # answered in turn, before any mail is taken
        self.answers_to_lose = 0  # the mail is taken, but the caller never hears
        self._keys = {}

    def respond(self, request):
        if request.headers["Authorization"] != f"Bearer {API_KEY}":
            return error(403, "invalid_api_key", "API key is invalid")
        if (request.method, request.path) != ("POST", "/emails"):
            return error(404, "not_found")
        if self.refusals:
            return self.refusals.pop(0)
        response = self._send(request)
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return HANG_UP
        return response

    def _send(self, request):
        email, key = request.json, request.headers["Idempotency-Key"]
        if not all(email.get(name) for name in ("from", "to", "subject")):
            return error(422, "missing_required_field")
        if parseaddr(email["from"])[1].partition("@")[2] not in self.domains:
            return error(403, "validation_error", "The domain is not verified.")
        body, answer, at = self._keys.get(key, (None, None, None))
        if at and timezone.now() - at < timedelta(hours=24):
            return answer if body == request.body else error(409, "invalid_idempotent_request")
        self.emails.append(email)
        answer = Response(200, {"id": str(uuid.uuid4())})
        if key:
            self._keys[key] = (request.body, answer, timezone.now())
        return answer
