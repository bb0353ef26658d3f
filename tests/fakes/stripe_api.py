"""What all of Stripe's API shares: forms, keys, accounts, idempotency, paging and events.

A subclass adds endpoints with `@route("POST", "/v1/things/{id}")`. A handler takes the `Call`
and the path's ids, and returns an object or raises `ApiError`. Form values arrive as text.
"""

import hmac
import json
import re
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from threading import RLock
from urllib.parse import parse_qsl, urlsplit

from django.utils import timezone

from tests.fakes.http import HANG_UP, FakeService, Response

PLATFORM_KEY = "sk_test_platform"
API_VERSION = "2026-12-16.endive"
_DAY = 24 * 3600
_COMPARISONS = {"gt": int.__gt__, "gte": int.__ge__, "lt": int.__lt__, "lte": int.__le__}


def stamp():
    return int(timezone.now().timestamp())


class ApiError(Exception):
    def __init__(self, status, message="No.", *, type="invalid_request_error", **details):
        self.response = Response(status, {"error": {"type": type, "message": message, **details}})


SERVER_ERROR = ApiError(500, "Something went wrong.", type="api_error").response
RATE_LIMITED = ApiError(429, "Too many requests.", code="rate_limit").response


@dataclass
class Call:
    method: str
    path: str
    params: dict
    account: str  # whose objects it sees: "" for the platform's own
    idempotency_key: str | None

    def need(self, name):
        if name not in self.params:
            raise ApiError(400, f"Missing {name}.", code="parameter_missing", param=name)
        return self.params[name]

    def allow_only(self, *names):
        for name in self.params.keys() - {*names, "expand"}:
            raise ApiError(400, f"Unknown: {name}", code="parameter_unknown", param=name)


def route(method, path):
    def mark(handler):
        handler.route = (method, re.compile(re.sub(r"\{\w+\}", "([^/]+)", path)))
        return handler

    return mark


def decode_form(text):
    """`a[b][0]=c` becomes `{"a": {"b": ["c"]}}`."""
    tree = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        *parents, leaf = name.replace("]", "").split("[")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[leaf or str(len(branch))] = value
    return _with_lists(tree)


def _with_lists(node):
    if not isinstance(node, dict):
        return node
    if node and all(key.isdigit() for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(value) for key, value in node.items()}


def signed(event, secret, *, age=0):
    """The arguments of a test client's POST."""
    body, at = json.dumps(event), stamp() - age
    digest = hmac.new(secret.encode(), f"{at}.{body}".encode(), "sha256").hexdigest()
    headers = {"Stripe-Signature": f"t={at},v1={digest}"}
    return {"data": body, "content_type": "application/json", "headers": headers}


class FakeStripeApi(FakeService):
    def __init__(self):
        self.keys = {PLATFORM_KEY: ""}  # the account that each key belongs to
        self.connected = set()  # accounts that the platform's key may act for
        self.objects = {}  # by id
        self.owners = {}  # the account of each object and event, by id
        self.events = []  # oldest first; a test delivers them, or does not
        self.calls = []  # all that got past the key check
        self.is_down = False
        self.refusals = []  # answered in turn, before anything is done
        self.answers_to_lose = 0  # a POST is carried out, but the caller never hears
        self.posts_to_drop = 0  # a POST never arrives
        self.lock = RLock()
        self._ids = count(1)
        self._replays = {}
        handlers = (getattr(type(self), name) for name in dir(type(self)))
        self._routes = [handler for handler in handlers if hasattr(handler, "route")]

    def __enter__(self):
        super().__enter__()
        handler = self._server.RequestHandlerClass
        handler.do_DELETE = handler.do_GET
        return self

    # For subclasses and tests

    def add(self, prefix, kind, account, /, **fields):
        made = {
            "id": f"{prefix}_{next(self._ids):06}",
            "object": kind,
            "created": stamp(),
            "livemode": False,
            "metadata": {},
        } | fields
        self.objects[made["id"]], self.owners[made["id"]] = made, account
        return made

    def find(self, call, kind, object_id):
        found = self.objects.get(object_id)
        if not found or (found["object"], self.owners[object_id]) != (kind, call.account):
            raise ApiError(404, f"No such {kind}: '{object_id}'", code="resource_missing")
        return found

    def all(self, kind, account=None):
        """Oldest first."""
        of_kind = [found for found in self.objects.values() if found["object"] == kind]
        return [found for found in of_kind if account in (None, self.owners[found["id"]])]

    def page(self, call, items, *filters):
        """One page of `items` (given oldest first). `filters` name fields that a call may match."""
        items = items[::-1]
        if after := call.params.get("starting_after"):
            items = items[[item["id"] for item in items].index(after) + 1 :]
        for name in call.params.keys() & set(filters):
            items = [item for item in items if item[name] == call.params[name]]
        for name, bound in call.params.get("created", {}).items():
            items = [item for item in items if _COMPARISONS[name](item["created"], int(bound))]
        limit = int(call.params.get("limit", 10))
        if not 1 <= limit <= 100:
            raise ApiError(400, "Invalid limit.", param="limit")
        return {"object": "list", "data": items[:limit], "has_more": len(items) > limit}

    def emit(self, kind, subject, *, account=None):
        """An event that holds `subject` as it is now."""
        account = self.owners[subject["id"]] if account is None else account
        details = {"type": kind, "api_version": API_VERSION, "data": {"object": deepcopy(subject)}}
        event = self.add("evt", "event", account, **details)
        if account in self.connected:
            event["account"] = account
        self.events.append(event)
        return event

    def take_events(self):
        taken, self.events = self.events, []
        return taken

    def posted(self, path):
        return [call for call in self.calls if (call.method, call.path) == ("POST", path)]

    # The wire

    def respond(self, request):
        with self.lock:
            if self.is_down:
                return HANG_UP
            if self.posts_to_drop and request.method == "POST":
                self.posts_to_drop -= 1
                return HANG_UP
            if self.refusals:
                return self.refusals.pop(0)
            try:
                call = self._read(request)
            except ApiError as error:
                return error.response
            self.calls.append(call)
            response = self._once(call)
            if self.answers_to_lose and call.method == "POST":
                self.answers_to_lose -= 1
                return HANG_UP
            return response

    def _read(self, request):
        key = (request.headers["Authorization"] or "").removeprefix("Bearer ")
        if key not in self.keys:
            raise ApiError(401, f"Invalid API Key provided: {key[:8]}****{key[-4:]}")
        account = request.headers["Stripe-Account"]
        if account and (self.keys[key] or account not in self.connected):
            raise ApiError(403, f"The key has no access to '{account}'.", code="account_invalid")
        url = urlsplit(request.path)
        params = decode_form(request.body.decode() if request.method == "POST" else url.query)
        idempotency_key = request.headers["Idempotency-Key"]
        if len(idempotency_key or "") > 255:
            raise ApiError(400, "The idempotency key is too long.")
        return Call(request.method, url.path, params, account or self.keys[key], idempotency_key)

    def _once(self, call):
        """A key replays its first answer for a day, and is then forgotten."""
        if call.method != "POST" or not call.idempotency_key:
            return self._answer(call)
        key = (call.account, call.idempotency_key)
        first, answer, at = self._replays.get(key, (None, None, 0))
        if first and stamp() - at < _DAY:
            reused = ApiError(400, "The key was used otherwise.", type="idempotency_error")
            return answer if first == call else reused.response
        first, answer = deepcopy(call), self._answer(call)
        self._replays[key] = (first, answer, stamp())
        return answer

    def _answer(self, call):
        try:
            for handler in self._routes:
                method, pattern = handler.route
                if method == call.method and (ids := pattern.fullmatch(call.path)):
                    found = handler(self, call, *ids.groups())
                    if isinstance(found, Response):
                        return found
                    return Response(200, self._expanded(call, found))
            raise ApiError(404, f"Unrecognized request URL ({call.method}: {call.path}).")
        except ApiError as error:
            return deepcopy(error.response)

    def _expanded(self, call, found):
        found = deepcopy(found)
        for path in call.params.get("expand", []):
            self._expand(found, path.split("."))
        return found

    def _expand(self, node, names):
        if isinstance(node, list):
            for item in node:
                self._expand(item, names)
        elif node and names:
            if names[0] not in node:
                raise ApiError(400, f"This property cannot be expanded ({names[0]}).")
            if isinstance(node[names[0]], str):
                node[names[0]] = deepcopy(self.objects[node[names[0]]])
            self._expand(node[names[0]], names[1:])

    @route("GET", "/v1/events")
    def list_events(self, call):
        call.allow_only("types", "created", "limit", "starting_after")
        kinds = call.params.get("types")
        if kinds and len(kinds) > 20:
            raise ApiError(400, "At most 20 types.", param="types")
        kept = [e for e in self.all("event", call.account) if stamp() - e["created"] < 30 * _DAY]
        return self.page(call, [event for event in kept if not kinds or event["type"] in kinds])
