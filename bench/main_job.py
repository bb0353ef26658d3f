"""Times the main job through the `dunwell` command, start-up included, beside the floor.

It uses a scratch DUNWELL_HOME. With DATABASE_URL set, give it an empty database.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

TODAY = date(2026, 3, 11)
INVOICES_PER_CUSTOMER = 5


def write_export(path: Path, invoices: int, *, leaving_out_every: int = 0) -> Path:
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["Customer", "Email", "Number", "Date", "Due Date", "Amount", "Open Balance"]
        )
        for n in range(invoices):
            customer = n % (invoices // INVOICES_PER_CUSTOMER)
            due = TODAY - timedelta(days=chance.randint(8, 90))
            gross = chance.randint(20_00, 2_000_00) / 100
            still_open = gross / 2 if n % 10 == 1 else gross
            who = [f"Customer {customer} Ltd", f"ap@c{customer}.example"]
            if not leaving_out_every or n % leaving_out_every:
                amounts = [f"{gross:.2f}", f"{still_open:.2f}"]
                writer.writerow([*who, f"INV-{n}", due - timedelta(days=30), due, *amounts])
    return path


def write_statement(path: Path, export: Path, lines: int) -> tuple[Path, list[str | None]]:
    """One line for each of so many customers, and the invoice that each line should pay."""
    with export.open() as file:
        invoices = list(csv.DictReader(file))[:lines]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Date", "Payer", "Reference", "Credit", "Debit"])
        for n, invoice in enumerate(invoices):
            payer, number = invoice["Customer"].upper(), invoice["Number"]
            amount = float(invoice["Open Balance"])
            line = {
                0: [f"Stranger {n}", "REFUND", amount],
                1: [payer, number, amount / 2],
                2: [payer, number, amount + 10],
                3: ["PAYABLES HUB", number, amount],
            }.get(
                n % 20,
                [payer[:16], [number, f"inv {number[4:]}", number, "PAYMENT"][n % 4], amount],
            )
            writer.writerow([TODAY, *line[:2], f"{line[2]:.2f}", ""])
    return path, [invoice["Number"] if n % 20 else None for n, invoice in enumerate(invoices)]


def dunwell(*arguments: object) -> tuple[dict, float, float]:
    """Its JSON, wall seconds and peak memory in MB."""
    command = [Path(sys.executable).with_name("dunwell"), *map(str, arguments), "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"dunwell {arguments[0]} failed")
    return json.loads(output), time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--invoices", type=int, default=100_000)
    parser.add_argument("--send", action="store_true", help="also approve and send every reminder")
    options = parser.parse_args()
    invoices, customers = options.invoices, options.invoices // INVOICES_PER_CUSTOMER

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DUNWELL_HOME=home, DUNWELL_NOW=f"{TODAY}T15:00:00Z")
        measure_floor = [sys.executable, Path(__file__).with_name("floor.py"), str(invoices)]
        floor = sorted(float(subprocess.check_output(measure_floor)) for _ in range(3))[1]
        print(f"{'bulk-insert floor':32}{floor:7.1f} s")

        def step(label: str, expected: dict, *arguments: object) -> dict:
            result, seconds, megabytes = dunwell(*arguments)
            if not expected.items() <= result.items():
                sys.exit(f"{label}: expected {expected}")
            print(f"{label:32}{seconds:7.1f} s {seconds / floor:6.1f} x floor {megabytes:6.0f} MB")
            return result

        dunwell("init", "--name", "Bench", "--email", "owner@bench.example", "--timezone", "UTC")
        dunwell("policy", f"daily_cap={customers}")
        export = write_export(Path(home, "books.csv"), invoices)
        step(f"import {invoices:,} invoices", {"added": invoices}, "import", export)
        step("import again, unchanged", {"added": 0, "changed": 0}, "import", export)
        step(f"tick, {customers:,} drafts", {"drafted": customers}, "tick")
        step("idle tick", {"cases": 0}, "tick")
        if options.send:
            step("approve all", {"refused": {}}, "approve", "--all")
            step("tick, sending to files", {"sent": customers}, "tick")
        bank, right = write_statement(Path(home, "bank.csv"), export, invoices // 10)
        receipts = step(f"import {len(right):,} bank lines", {}, "import", bank)["receipts"]
        paid = [next((a["invoice"] for a in r["allocations"]), None) for r in receipts]
        found = [(got == want) for got, want in zip(paid, right, strict=True) if got]
        print(
            f"  {sum(found):,} of {sum(map(bool, right)):,} matched, {found.count(False)} wrongly"
        )
        write_export(export, invoices, leaving_out_every=10)
        step("import with a tenth paid", {"closed": invoices // 10}, "import", export)
        step("verify", {"ok": True}, "verify")


if __name__ == "__main__":
    main()
