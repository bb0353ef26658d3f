"""One signed POST, as Standard Webhooks has it. No redirect is followed, and no body is read."""

import hmac
import socket
import ssl
import time
from base64 import b64decode, b64encode
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from threading import Thread
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from accounts import egress

SECONDS_ALLOWED = 10.0


class Answer(NamedTuple):
    status: int | None
    words: str

    @property
    def is_good(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def port_of(url: SplitResult) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def post(url: str, *, secret: str, message_id: str, body: str) -> Answer:
    """A socket's timeout starts again with each byte, so the whole call gets a limit of its own."""
    sent_at = int(time.time())  # the receiver checks it against a real clock
    key = b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Dunwell",
        "webhook-id": message_id,
        "webhook-timestamp": str(sent_at),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    call = _Call(urlsplit(url), headers, body.encode())
    call.start()
    call.join(SECONDS_ALLOWED)
    if answer := call.answer:
        return answer
    call.hang_up()
    return Answer(None, f"No answer in {SECONDS_ALLOWED:g} seconds")


class _Call(Thread):
    def __init__(self, url: SplitResult, headers: dict[str, str], body: bytes) -> None:
        super().__init__(daemon=True)
        self.url, self.headers, self.body = url, headers | {"Host": url.netloc}, body
        self.answer: Answer | None = None
        self._line: socket.socket | None = None
        self._is_too_late = False

    def hang_up(self) -> None:
        self._is_too_late = True
        if self._line:
            with suppress(OSError):
                self._line.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        try:
            status = self._exchange()
            self.answer = Answer(status, f"Answered {status}")
        except egress.PrivateAddress:
            self.answer = Answer(None, "Its host is a private address")
        except ssl.SSLCertVerificationError as fault:
            self.answer = Answer(None, f"Its certificate is not valid: {fault.verify_message}")
        except TimeoutError:
            pass
        except (OSError, HTTPException, ValueError):
            self.answer = Answer(None, "The connection failed")

    def _exchange(self) -> int:
        host, port = str(self.url.hostname), port_of(self.url)
        # TLS takes over the socket that it is given, so a second handle is kept to hang up by.
        with egress.connect(host, port, timeout=SECONDS_ALLOWED) as line:
            self._line = line
            if self._is_too_late:
                raise TimeoutError
            with closing(HTTPConnection(host, port)) as connection:
                connection.sock = line.dup()
                if self.url.scheme == "https":
                    tls = ssl.create_default_context()
                    connection.sock = tls.wrap_socket(connection.sock, server_hostname=host)
                target = (self.url.path or "/") + (f"?{self.url.query}" if self.url.query else "")
                connection.request("POST", target, self.body, self.headers)
                with connection.getresponse() as response:
                    return response.status
