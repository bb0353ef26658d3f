"""The one module that knows Slack's SDK. Import it inside functions."""

import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import URLError

from django.conf import settings
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.signature import SignatureVerifier
from slack_sdk.web import SlackResponse

from outreach.slack.blocks import Message
from outreach.slack.errors import ChannelLost, Declined, NoAnswer, SlackFailed, TokenLost, TryLater

_TOKEN_ERRORS = {
    *("token_revoked", "token_expired", "invalid_auth", "not_authed"),
    *("account_inactive", "missing_scope"),
}
_CHANNEL_ERRORS = {"not_in_channel", "channel_not_found", "is_archived", "restricted_action"}
_MAY_HAVE_BEEN_DONE = {"internal_error", "fatal_error", "request_timeout", "service_unavailable"}
_USUAL_WAIT, _LONGEST_WAIT = 30, 3600
_MOST_PAGES = 10


@dataclass(frozen=True, slots=True)
class Grant:
    team_id: str
    team_name: str
    installer_id: str
    token: str = field(repr=False)


def is_signed(body: bytes, headers: Mapping[str, str]) -> bool:
    """With our secret, and within five minutes."""
    return SignatureVerifier(settings.SLACK_SIGNING_SECRET).is_valid_request(body, headers)


class Slack:
    def __init__(self, token: str | None = None, *, timeout: int = 10) -> None:
        # The SDK's own retry would post again after a dropped connection.
        self._web = WebClient(
            token, base_url=f"{settings.SLACK_URL}/api/", timeout=timeout, retry_handlers=[]
        )

    def exchange(self, code: str, *, redirect_uri: str) -> Grant:
        answer = _call(
            self._web.oauth_v2_access,
            client_id=settings.SLACK_CLIENT_ID,
            client_secret=settings.SLACK_CLIENT_SECRET,
            code=code,
            redirect_uri=redirect_uri,
        )
        if not (team := answer["team"]):
            raise SlackFailed("Add Dunwell to one workspace, not to a whole organisation.")
        return Grant(team["id"], team["name"], answer["authed_user"]["id"], answer["access_token"])

    def check_token(self) -> None:
        _call(self._web.auth_test)

    def revoke_token(self) -> None:
        _call(self._web.auth_revoke)

    def channels(self) -> dict[str, str]:
        """Names by id, without those that another company can read."""
        names: dict[str, str] = {}
        cursor = None
        for _ in range(_MOST_PAGES):
            answer = _call(
                self._web.conversations_list,
                types="public_channel,private_channel",
                exclude_archived=True,
                limit=999,
                cursor=cursor,
            )
            names |= {c["id"]: c["name"] for c in answer["channels"] if not c.get("is_ext_shared")}
            if not (cursor := (answer["response_metadata"] or {}).get("next_cursor")):
                break
        return names

    def post(self, channel_id: str, message: Message) -> str:
        """Returns the message's `ts`."""
        answer = _call(
            self._web.chat_postMessage,
            channel=channel_id,
            unfurl_links=False,
            unfurl_media=False,
            **_fields(message),
        )
        return str(answer["ts"])

    def update(self, channel_id: str, ts: str, message: Message) -> None:
        _call(self._web.chat_update, channel=channel_id, ts=ts, **_fields(message))

    def whisper(self, channel_id: str, slack_id: str, message: Message) -> None:
        """Only that person sees it."""
        _call(self._web.chat_postEphemeral, channel=channel_id, user=slack_id, **_fields(message))

    def open_form(self, trigger_id: str, view: dict[str, Any]) -> None:
        _call(self._web.views_open, trigger_id=trigger_id, view=view)


def _fields(message: Message) -> dict[str, Any]:
    return {"text": message.preview, "blocks": message.blocks, "parse": "none"}


def _call(method: Callable[..., SlackResponse], **arguments: Any) -> SlackResponse:
    try:
        return method(**arguments)
    except SlackApiError as error:
        raise _failure(error.response) from None
    except URLError as error:
        never_connected = isinstance(error.reason, ConnectionRefusedError | socket.gaierror)
        raise (TryLater(_USUAL_WAIT) if never_connected else NoAnswer()) from None
    except (OSError, HTTPException):
        raise NoAnswer from None


def _failure(response: Any) -> SlackFailed:
    if not isinstance(response, SlackResponse):  # it was not JSON
        return NoAnswer()
    code = str(response.get("error", ""))
    if response.status_code == 429 or code in ("ratelimited", "rate_limited"):
        headers = {name.lower(): str(value) for name, value in response.headers.items()}
        wait = headers.get("retry-after", "")
        return TryLater(min(int(wait), _LONGEST_WAIT) if wait.isdecimal() else _USUAL_WAIT)
    if response.status_code != 200 or code in _MAY_HAVE_BEEN_DONE:
        return NoAnswer()
    if code in _TOKEN_ERRORS:
        return TokenLost()
    return ChannelLost() if code in _CHANNEL_ERRORS else Declined(code[:60])
