"""Times the portal's main pages over 100,000 invoices, beside the sign-in page.

Requests go through Django's whole stack in this process. The exit status is 1 if a page takes over
200 ms and over 10 times the sign-in page.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from main_job import TODAY, dunwell, write_export, write_statement

PAGES = {
    "Dashboard": "",
    "Approvals": "drafts/",
    "A draft": "drafts/500/",
    "Worklist": "worklist/",
    "Customers": "cases/",
    "Customers, searched": "cases/?q=INV-4242",
    "A customer": "cases/500/",
    "Replies": "replies/",
    "Receipts": "receipts/",
    "Import": "import/",
    "Month end": "month-end/",
    "Ledger": "ledger/",
    "Set-up": "setup/",
    "Policy": "settings/policy/",
}
RUNS = 7


def fill(home: Path, invoices: int) -> None:
    dunwell("init", "--name", "Bench", "--email", "owner@bench.example", "--timezone", "UTC")
    export = write_export(home / "books.csv", invoices)
    dunwell("import", export)
    dunwell("import", write_statement(home / "bank.csv", export, invoices // 50)[0])
    dunwell("tick")


def measure(client: object, path: str) -> tuple[float, float, int]:
    """The first visit's milliseconds, the median of the next ones, and its queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times = []
    for _ in range(1 + RUNS):
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            status = client.get(path).status_code
            times.append((time.perf_counter() - started) * 1000)
        if status != 200:
            sys.exit(f"{path} gave {status}")
    return times[0], statistics.median(times[1:]), len(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--invoices", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="keep the data here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch)
        os.environ.update(DUNWELL_HOME=str(home), DUNWELL_NOW=f"{TODAY}T15:00:00Z")
        if not (home / "books.csv").exists():
            fill(home, options.invoices)
        link = urlsplit(dunwell("sign-in")[0]["sign_in"]).path

        import django
        from django.conf import settings
        from django.shortcuts import resolve_url
        from django.test import Client

        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        django.setup()
        client = Client(SERVER_NAME="localhost")
        _, sign_in, _ = measure(client, resolve_url(settings.LOGIN_URL))
        print(f"{'Sign-in':22}{sign_in:7.1f} ms")
        client.get(link)
        slow = []
        for name, path in PAGES.items():
            first, usual, queries = measure(client, f"/m/bench/{path}")
            print(f"{name:22}{usual:7.1f} ms {queries:3} queries, {first:5.0f} ms at first")
            slow += [name] * (usual > max(200, 10 * sign_in))
    sys.exit(f"Too slow: {', '.join(slow)}" if slow else 0)


if __name__ == "__main__":
    main()
