"""As much of an IMAP server as a reader needs. It refuses anything that would change a folder."""

import re
import shlex
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread


class FakeImap:
    def __init__(self):
        self.messages = []  # a message's uid is its place, from 1
        self.password = "p@ss word"
        self.validity = 1
        self.fetches = 0

    def __enter__(self):
        fake = self

        class Handler(StreamRequestHandler):
            def handle(self):
                self.wfile.write(b"* OK ready\r\n")
                for line in self.rfile:
                    tag, _, command = line.decode().strip().partition(" ")
                    untagged, status = fake._answer(command)
                    self.wfile.write(untagged + f"{tag} {status}\r\n".encode())

        self._server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self.port = self._server.server_address[1]
        self.url = f"imap://me:p%40ss%20word@127.0.0.1:{self.port}/INBOX"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, command):
        if command == "CAPABILITY":
            return b"* CAPABILITY IMAP4rev1\r\n", "OK done"
        if command.startswith("LOGIN"):
            return b"", "OK in" if shlex.split(command)[2] == self.password else "NO wrong password"
        if command == 'EXAMINE "INBOX"':
            return f"* OK [UIDVALIDITY {self.validity}] ok\r\n".encode(), "OK [READ-ONLY] done"
        if found := re.fullmatch(r"UID SEARCH (?:SINCE \d+-\w{3}-\d{4}|UID (\d+):\*)", command):
            newest = len(self.messages)
            uids = range(max(min(int(found[1] or 1), newest), 1), newest + 1)
            return " ".join(["* SEARCH", *map(str, uids)]).encode() + b"\r\n", "OK done"
        if found := re.fullmatch(r"UID FETCH (\d+) \(BODY\.PEEK\[\]<0\.\d+>\)", command):
            self.fetches += 1
            raw = self.messages[int(found[1]) - 1]
            head = f"* {found[1]} FETCH (UID {found[1]} BODY[]<0> {{{len(raw)}}}\r\n"
            return head.encode() + raw + b")\r\n", "OK done"
        return (b"* BYE\r\n", "OK out") if command == "LOGOUT" else (b"", "BAD not allowed")
