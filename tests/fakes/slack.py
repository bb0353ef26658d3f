"""One Slack workspace: its Web API with Slack's limits, and the signed requests that it makes."""

import hashlib
import hmac
import json
import re
import time
from base64 import b64encode
from contextvars import Context
from dataclasses import dataclass
from html import unescape
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

from tests.fakes.http import HANG_UP, FakeService, Response

CLIENT_ID, CLIENT_SECRET, SIGNING_SECRET = "11.22", "client-secret", "signing-secret"
TEAM = "T0HARBOUR"
FORM = "application/x-www-form-urlencoded"
DONE_BUT_UNANSWERED = object()
_PAGE = 2  # Slack may give fewer than were asked for
_SCOPES = {"chat": {"chat:write"}, "conversations": {"channels:read", "groups:read"}}


class NotOk(Exception):
    pass


def need(condition, error):
    if not condition:
        raise NotOk(error)


def error(code):
    return Response(200, {"ok": False, "error": code})


def too_fast(seconds):
    return Response(429, {"ok": False, "error": "ratelimited"}, {"Retry-After": seconds})


def text_objects(value):
    if isinstance(value, dict) and value.get("type") in ("plain_text", "mrkdwn"):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from text_objects(part)


@dataclass
class Message:
    channel: str
    ts: str
    preview: str
    blocks: list
    user: str = ""  # the only one who sees it

    @property
    def text(self):
        return unescape("\n".join(part["text"] for part in text_objects(self.blocks)))

    def __contains__(self, text):
        return text in self.text

    @property
    def buttons(self):
        rows = [block["elements"] for block in self.blocks if block["type"] == "actions"]
        return {button["text"]["text"]: button for row in rows for button in row}

    @property
    def markup(self):
        """Every link and mention that Slack could make of it."""
        texts = [self.preview, *(part["text"] for part in text_objects(self.blocks))]
        return [found for text in texts for found in re.findall(r"<([^|>]*)[^>]*>", text)]


class FakeSlack(FakeService):
    def __init__(self):
        self.team, self.token, self.scopes = TEAM, None, set()
        self.channels = {"C1": "general", "C2": "partners", "C3": "money", "C4": "finance"}
        self.joined = {"C2", "C3", "C4"}
        self.messages, self.whispers, self.views = [], [], []
        self.mishaps = []  # what happens to the next calls, in place of their answers
        self.rate_limited, self.most_characters = 0, 13000
        self._codes, self._triggers, self._posted_at, self._ids = {}, {}, {}, count(1)

    # What people do

    def allow(self, url, user):
        """Presses Allow on the consent page. Returns where the browser is sent."""
        asked = dict(parse_qsl(urlsplit(url).query))
        assert url.startswith(f"{self.url}/oauth/v2/authorize?")
        assert asked["client_id"] == CLIENT_ID
        self._codes[code := f"code-{next(self._ids)}"] = (user, asked)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def press(self, message, label, user):
        """The payload, which `deliver` sends."""
        self._triggers[trigger := f"trigger.{next(self._ids)}"] = time.time()
        button = message.buttons[label]
        return self._from(user, "block_actions") | {
            "trigger_id": trigger,
            "container": {"channel_id": message.channel, "message_ts": message.ts},
            "actions": [{key: button[key] for key in ("type", "action_id", "value")}],
        }

    def click(self, message, label, user):
        return self.deliver(self.press(message, label, user))

    def submit(self, user, **typed):
        view = self.views[-1]
        values = {
            block["block_id"]: {
                (name := block["element"]["action_id"]): {
                    "value": typed.get(name, block["element"].get("initial_value"))
                }
            }
            for block in view["blocks"]
            if block["type"] == "input"
        }
        filled = view | {"state": {"values": values}}
        return self.deliver(self._from(user, "view_submission") | {"view": filled})

    def _from(self, user, kind):
        person = {"id": user, "username": user.lower(), "team_id": self.team}
        return {"type": kind, "team": {"id": self.team}, "user": person}

    def deliver(self, payload, **signing):
        return self.send("/hooks/slack", urlencode({"payload": json.dumps(payload)}), **signing)

    def tell(self, **event):
        body = json.dumps({"team_id": self.team, **event})
        return self.send("/hooks/slack/events", body, content_type="application/json")

    def send(self, path, body, *, content_type=FORM, secret=SIGNING_SECRET, age=0):
        at = int(time.time()) - age
        digest = hmac.new(secret.encode(), f"v0:{at}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {"X-Slack-Signature": f"v0={digest}", "X-Slack-Request-Timestamp": str(at)}
        return Context().run(Client().post, path, body, content_type, headers=headers)

    # The Web API

    def respond(self, request):
        mishap = self.mishaps.pop(0) if self.mishaps else None
        if isinstance(mishap, Response):
            return mishap
        address = urlsplit(request.path)
        method = address.path.removeprefix("/api/")
        is_json = "json" in request.headers.get("Content-Type", "")
        given = request.json if is_json else dict(parse_qsl(request.body.decode() or address.query))
        try:
            self._check_access(method, request.headers.get("Authorization", ""))
            answer = getattr(self, "_" + method.replace(".", "_").lower())(given)
        except NotOk as fault:
            return too_fast(1) if str(fault) == "ratelimited" else error(str(fault))
        return HANG_UP if mishap else Response(200, {"ok": True, **answer})

    def _check_access(self, method, authorization):
        if method == "oauth.v2.access":
            pair = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
            need(authorization == f"Basic {pair}", "bad_client_secret")
        else:
            need(authorization == f"Bearer {self.token}", "token_revoked")
            need(_SCOPES.get(method.partition(".")[0], set()) <= self.scopes, "missing_scope")

    def _oauth_v2_access(self, given):
        need(given["code"] in self._codes, "invalid_code")
        user, asked = self._codes.pop(given["code"])
        need(given["redirect_uri"] == asked["redirect_uri"], "bad_redirect_uri")
        self.token = self.token or f"xoxb-{next(self._ids)}"
        self.scopes |= set(asked["scope"].split(","))
        team = {"id": self.team, "name": "Harbour Works"}
        return {"access_token": self.token, "team": team, "authed_user": {"id": user}}

    def _auth_test(self, given):
        return {"team_id": self.team}

    def _auth_revoke(self, given):
        self.token, self.joined = None, set()
        return {"revoked": True}

    def _conversations_list(self, given):
        start = int(given.get("cursor", 0))
        listed = [
            {"id": key, "name": name, "is_ext_shared": name == "partners"}
            for key, name in self.channels.items()
        ]
        cursor = str(start + _PAGE) if start + _PAGE < len(listed) else ""
        return {"channels": listed[start:][:_PAGE], "response_metadata": {"next_cursor": cursor}}

    def _message(self, given):
        need(given["channel"] in self.channels, "channel_not_found")
        need(given["channel"] in self.joined, "not_in_channel")
        need(len(given["text"]) <= 4000, "msg_too_long")
        blocks = given["blocks"]
        self._check_blocks(blocks, most=50)
        size = sum(len(part["text"]) for part in text_objects(blocks))
        need(size <= self.most_characters, "msg_blocks_too_long")
        ts = f"{int(time.time())}.{next(self._ids):06}"
        return Message(given["channel"], ts, given["text"], blocks, given.get("user", ""))

    def _check_blocks(self, blocks, *, most):
        fits = [len(blocks) <= most, *(0 < len(t["text"]) <= 3000 for t in text_objects(blocks))]
        for block in blocks:
            buttons = block["elements"] if block["type"] == "actions" else []
            fits += [len(b["text"]["text"]) <= 75 and len(b["value"]) <= 2000 for b in buttons]
            fits.append(len(block.get("element", {}).get("initial_value", "")) <= 3000)
        need(all(fits), "invalid_blocks")

    def _chat_postmessage(self, given):
        message = self._message(given)
        if time.time() - self._posted_at.get(message.channel, 0) < 1:
            self.rate_limited += 1
            raise NotOk("ratelimited")
        self._posted_at[message.channel] = time.time()
        self.messages.append(message)
        return {"channel": message.channel, "ts": message.ts}

    def _chat_update(self, given):
        new = self._message(given)
        found = [m for m in self.messages if (m.channel, m.ts) == (new.channel, given["ts"])]
        need(found, "message_not_found")
        found[0].preview, found[0].blocks = new.preview, new.blocks
        return {"channel": new.channel, "ts": given["ts"]}

    def _chat_postephemeral(self, given):
        self.whispers.append(message := self._message(given))
        return {"message_ts": message.ts}

    def _views_open(self, given):
        need(time.time() - self._triggers.pop(given["trigger_id"], 0) <= 3, "expired_trigger_id")
        view = given["view"]
        self._check_blocks(view["blocks"], most=100)
        labels = [view[name]["text"] for name in ("title", "submit", "close")]
        need(max(map(len, labels)) <= 24, "invalid_arguments")
        self.views.append(view | {"id": f"V{next(self._ids)}"})
        return {"view": self.views[-1]}
