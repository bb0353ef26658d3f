"""What every way of sending email takes, and how it can fail."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from typing import Protocol

from pydantic import BaseModel


class Envelope(BaseModel):
    key: str  # the same for every try of one message
    sender_name: str
    sender: str
    reply_to: str = ""
    to: tuple[str, ...]
    cc: tuple[str, ...] = ()
    subject: str
    text: str
    html: str = ""
    headers: dict[str, str] = {}
    pdfs: tuple[tuple[str, bytes], ...] = ()  # name and content

    @property
    def message_id(self) -> str:
        return f"<{self.key}@{ascii_address(self.sender).rpartition('@')[2]}>"

    @property
    def from_address(self) -> Address:
        return Address(self.sender_name, addr_spec=ascii_address(self.sender))

    def as_mime(self, *, now: datetime) -> EmailMessage:
        # Longer lines than the default of 78 keep links whole, in headers and in the text.
        message = EmailMessage(policy=SMTP.clone(cte_type="7bit", max_line_length=900))
        message["From"] = self.from_address
        message["To"] = ", ".join(map(ascii_address, self.to))
        if self.cc:
            message["Cc"] = ", ".join(map(ascii_address, self.cc))
        if self.reply_to:
            message["Reply-To"] = self.reply_to
        message["Subject"] = self.subject
        message["Date"] = now
        message["Message-ID"] = self.message_id
        for name, value in self.headers.items():
            message[name] = value
        message.set_content(self.text, cte="quoted-printable")
        if self.html:
            message.add_alternative(self.html, subtype="html", cte="quoted-printable")
        for name, content in self.pdfs:
            message.add_attachment(content, maintype="application", subtype="pdf", filename=name)
        return message


def ascii_address(address: str) -> str:
    local, _, domain = address.rpartition("@")
    return address if domain.isascii() else f"{local}@{domain.encode('idna').decode()}"


@dataclass(frozen=True, slots=True)
class Accepted:
    provider_id: str
    dead_addresses: tuple[str, ...] = ()  # refused for good, while others took it


@dataclass
class NotSent(Exception):
    """It is certain that nothing left."""

    cause: str
    permanent: bool = False
    retry_after: timedelta | None = None
    dead_addresses: tuple[str, ...] = field(default=())


class OutcomeUnknown(Exception):
    """It may have left."""


class Transport(Protocol):
    name: str
    # How long a second try with the same key cannot become a second message.
    safe_to_repeat_for: timedelta

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted: ...

    def close(self) -> None: ...
