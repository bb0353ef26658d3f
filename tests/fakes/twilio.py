"""Twilio's REST API for one account, and the signature that it puts on webhooks."""

import hashlib
import hmac
import re
from base64 import b64encode
from email.utils import format_datetime
from urllib.parse import parse_qsl, urlsplit

from django.utils import timezone

from tests.fakes.http import HANG_UP, FakeService, Response

ACCOUNT_SID, AUTH_TOKEN, NUMBER = "AC" + "1f" * 16, "auth-token-of-the-tests", "+12075550100"
_LISTS = {
    "Calls": "calls",
    "Messages": "messages",
    "IncomingPhoneNumbers": "incoming_phone_numbers",
}


def signature_of(url, form, token=AUTH_TOKEN):
    signed = url + "".join(f"{name}{value}" for name, value in sorted(form.items()))
    return b64encode(hmac.digest(token.encode(), signed.encode(), hashlib.sha1)).decode()


def error(status, code):
    return Response(status, {"status": status, "code": code, "message": f"Error {code}."})


class FakeTwilio(FakeService):
    def __init__(self):
        self.calls, self.messages = [], []
        self.incoming_phone_numbers = [{"sid": "PN" + "0" * 32, "PhoneNumber": NUMBER}]
        self.refusals = []  # given, one each, in place of making a call or a text
        self.answers_to_lose = 0  # after making it
        self.list_refusal = None

    def respond(self, request):
        keys = b64encode(f"{ACCOUNT_SID}:{AUTH_TOKEN}".encode()).decode()
        if request.headers["Authorization"] != f"Basic {keys}":
            return error(401, 20003)
        url = urlsplit(request.path)
        found = re.fullmatch(
            rf"/2010-04-01/Accounts/{ACCOUNT_SID}/(\w+)(?:/(\w+))?\.json", url.path
        )
        name, sid = _LISTS[found[1]], found[2]
        records, form = getattr(self, name), dict(parse_qsl(request.body.decode()))
        if sid:
            record = next((record for record in records if record["sid"] == sid), None)
            return Response(200, record.update(form) or record) if record else error(404, 20404)
        if request.method == "POST":
            return self._create(records, form, "CA" if name == "calls" else "SM")
        wanted = {key: value for key, value in parse_qsl(url.query) if key != "PageSize"}
        listed = [record for record in reversed(records) if wanted.items() <= record.items()]
        return self.list_refusal or Response(200, {name: listed, "next_page_uri": None})

    def _create(self, records, form, prefix):
        if self.refusals:
            return self.refusals.pop(0)
        if form["From"] != NUMBER:
            return error(400, 21210)
        made = {"sid": f"{prefix}{len(records):032x}", "status": "queued"}
        records.append(form | made | {"date_created": format_datetime(timezone.now())})
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            return HANG_UP
        return Response(201, records[-1])
