"""A real SMTP server on loopback, which can be told to misbehave."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.fakes.http import free_port


def taking_only(password):
    """The options of a server that wants a sign-in."""

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == password.encode(), handled=False)

    return {"authenticator": check, "auth_require_tls": False}


class FakeMailServer:
    def __init__(self, **options):
        self.messages = []
        self.recipient_answers = {}  # by address
        self.data_answers = []  # given in turn, instead of taking the message
        self.answers_to_lose = 0  # the message is taken, but the connection drops
        self.port = free_port()
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *error):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.recipient_answers:
            return self.recipient_answers[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.data_answers:
            return self.data_answers.pop(0)
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        self.messages.append(message)
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            server.transport.abort()
        return "250 OK"
