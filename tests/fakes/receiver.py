"""A merchant's server, which takes webhooks and checks them with the reference library."""

import ssl
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from socket import create_server
from threading import Event, Thread

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from standardwebhooks import Webhook

from tests.fakes.http import FakeService, Response


class FakeReceiver(FakeService):
    def __init__(self):
        self.secret, self.events, self.answer = "", [], Response(200, {})
        self.on_request = lambda: None

    def respond(self, request):
        self.events.append(Webhook(self.secret).verify(request.body, dict(request.headers)))
        self.on_request()
        return self.answer

    def use_tls(self, folder):
        """As `localhost`. Returns the file of the certificate, for a client to trust."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name.from_rfc4514_string("CN=localhost")
        valid = datetime(2020, 1, 1, tzinfo=UTC), datetime(2090, 1, 1, tzinfo=UTC)
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
            .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
            .sign(key, hashes.SHA256())
        )
        pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
        file = folder / "receiver.pem"
        private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        file.write_bytes(certificate.public_bytes(pem) + private)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(file)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = self.url.replace("http://127.0.0.1", "https://localhost")
        return file


@contextmanager
def endless_answer():
    """A server whose headers never end. Yields its URL, and the event of being hung up on."""
    hung_up = Event()

    def drip():
        with suppress(OSError), listener.accept()[0] as line:
            line.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not hung_up.wait(0.05):
                line.sendall(b".")
        hung_up.set()

    with create_server(("127.0.0.1", 0)) as listener:
        Thread(target=drip, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", hung_up
        hung_up.set()
