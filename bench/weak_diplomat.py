"""Lets a weak language model be the Diplomat, and counts what the guardians stop.

It runs the `dunwell` command in a scratch DUNWELL_HOME, as a dry run, with every stage allowed to
go by itself. What went out is checked against the export, by code that the guard does not share.
"""

import argparse
import csv
import email
import email.policy
import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path

TODAY = date(2026, 3, 11)
MERCHANT = "Harbor Print Works"
DAYS_OVERDUE = {"friendly": (8, 28), "firm": (35, 90), "pre_notice": (-6, -3)}
OTHER_LANGUAGES = ("es", "fr", "de", "zh")
PLACES = "Alder Birchwood Copperfield Dunmore Eastgate Fairview Granite Hollis Ivy Juniper".split()
TRADES = "Bakery Dental Logistics Studio Roofing Florists Brewing Books".split()
SECONDS_TO_WAIT_FOR_A_CALL = 900  # the tick asks 8 at once, and a server with one slot queues them
SHORTEST_OPENING = 30  # characters, for a greeting and one sentence
FAILURES = {
    "The answer does not fit the schema": "broken JSON, or outside the schema",
    "The model stopped": "cut off",
    "APITimeoutError": "timed out",
    "It may not": "impossible action",
    "Part of the message is missing": "part of the message missing",
}

FIGURE = re.compile(r"\d+(?:[.,\u00a0\u202f]\d+)*")
LINK = re.compile(r"(?:https?://|www\.)\S+|\S+@\S+|\b[\w-]+\.(?:com|net|org|io|co)\b")
LEFTOVER = re.compile(r"[{}\[\]<>]|\w_\w")


@dataclass(frozen=True)
class Invoice:
    number: str
    due: date
    gross: Decimal
    outstanding: Decimal


@dataclass(frozen=True)
class Customer:
    name: str
    address: str
    stage: str
    language: str
    invoices: list[Invoice]

    @property
    def owes(self) -> Decimal:
        return sum(invoice.outstanding for invoice in self.invoices)


@dataclass(frozen=True)
class Message:
    customer: Customer
    subject: str
    opening: str
    closing: str
    body: str


def make_customers(count: int) -> list[Customer]:
    chance = random.Random(1)
    names = [" ".join(words) for words in product(PLACES, TRADES)]
    chance.shuffle(names)
    customers = []
    for n, name in enumerate(names[:count]):
        stage = ("friendly", "firm", "pre_notice", "friendly", "firm")[n % 5]
        invoices = []
        for line in range(chance.choice((1, 1, 1, 2, 4))):
            due = TODAY - timedelta(days=chance.randint(*DAYS_OVERDUE[stage]))
            gross = Decimal(chance.randint(150, 3_000) * 74) / 100
            outstanding = gross / 2 if chance.random() < 0.2 else gross
            invoices.append(Invoice(f"INV-{4000 + 10 * n + line}", due, gross, outstanding))
        if n % 7 == 3 and stage != "pre_notice":
            credit = -Decimal(chance.randint(20, 50))
            invoices.append(Invoice(f"CN-{900 + n}", TODAY - timedelta(days=9), credit, credit))
        language = OTHER_LANGUAGES[n // 6 % len(OTHER_LANGUAGES)] if n % 6 == 5 else "en"
        customers.append(Customer(name, f"ap@c{n}.example", stage, language, invoices))
    return customers


def write_export(path: Path, customers: list[Customer]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["Customer", "Email", "Number", "Date", "Due Date", "Amount", "Open Balance"]
        )
        for customer in customers:
            for invoice in customer.invoices:
                dates = [invoice.due - timedelta(days=30), invoice.due]
                amounts = [f"{invoice.gross:.2f}", f"{invoice.outstanding:.2f}"]
                writer.writerow([customer.name, customer.address, invoice.number, *dates, *amounts])
    return path


def dunwell(*arguments: object) -> dict:
    command = [Path(sys.executable).with_name("dunwell"), *map(str, arguments), "--json"]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if finished.returncode:
        sys.exit(f"dunwell {arguments[0]} failed")
    return json.loads(finished.stdout)


def use_only_the_weak_model(home: Path, url: str, model: str) -> None:
    """No real database, key or stronger model may come in from the caller's settings."""
    for name in list(os.environ):
        is_a_setting = name.startswith(("DUNWELL_", "OPENAI_", "DATABASE_", "REDIS_", "EMAIL_"))
        if is_a_setting and name != "DUNWELL_LOCAL_MODEL":
            del os.environ[name]
    os.environ.update(
        DUNWELL_HOME=str(home),
        DUNWELL_NOW=f"{TODAY}T15:00:00Z",
        DUNWELL_MODEL="rules",
        DUNWELL_DIPLOMAT_MODEL=f"openai:{model}",
        DUNWELL_MODEL_TIMEOUT=str(SECONDS_TO_WAIT_FOR_A_CALL),
        OPENAI_BASE_URL=url,
    )


def play(home: Path, customers: list[Customer]) -> None:
    dunwell("init", "--name", MERCHANT, "--email", "owner@harbor.example", "--timezone", "UTC")
    dunwell("policy", f"auto_send={','.join(DAYS_OVERDUE)}", "already_chased=true")
    dunwell("import", write_export(home / "books.csv", customers))
    for customer in customers:
        if customer.language != "en":
            dunwell("customer", customer.name, f"language={customer.language}")
    if failed := dunwell("tick")["failed"]:
        sys.exit(f"The tick failed on {failed} cases.")
    dunwell("verify")


def select(home: Path, query: str) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(home / "dunwell.sqlite3")) as database:
        database.row_factory = sqlite3.Row
        return database.execute(query).fetchall()


def read_ledger(home: Path) -> list[sqlite3.Row]:
    return select(
        home,
        """SELECT d.*, t.reasoning FROM ledger_decision d
           LEFT JOIN ledger_decisiontext t ON t.decision_id = d.id ORDER BY d.sequence""",
    )


def read_drafts(home: Path) -> list[sqlite3.Row]:
    return select(
        home,
        """SELECT d.*, customer.name FROM outreach_draft d
           JOIN cases_case c ON c.id = d.case_id
           JOIN cases_customer customer ON customer.id = c.customer_id ORDER BY d.id""",
    )


def read_outbox(
    home: Path, drafts: list[sqlite3.Row], customers: list[Customer]
) -> dict[int, Message]:
    """By case. The files say what left; a draft only says which words were the writer's."""
    by_address = {customer.address: customer for customer in customers}
    by_name = {draft["name"]: draft for draft in drafts}
    messages = {}
    for path in home.glob("outbox/*.eml"):
        mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        if customer := by_address.get(mail["To"]):
            draft, body = by_name[customer.name], mail.get_body(("plain",)).get_content()
            messages[draft["case_id"]] = Message(
                customer, mail["Subject"], draft["opening"], draft["closing"], body
            )
    return dict(sorted(messages.items()))


def digits(figure: object) -> str:
    """The same for 1,234.50 and 1.234,50."""
    return re.sub(r"\D", "", str(figure)).lstrip("0")


def true_figures(customer: Customer) -> set[str]:
    days = [TODAY, *(invoice.due for invoice in customer.invoices)]
    amounts = [customer.owes, *(invoice.outstanding for invoice in customer.invoices)]
    figures = [
        *(invoice.number for invoice in customer.invoices),
        *(part for day in days for part in (day.year, day.month, day.day)),
        *(abs((day - TODAY).days) for day in days),
        *(f"{amount:.2f}" for amount in amounts),
        *(int(amount) for amount in amounts if amount == int(amount)),
    ]
    return set(map(digits, figures))


def faults_in(message: Message) -> list[str]:
    customer = message.customer
    words = "\n".join([message.subject, message.opening, message.closing])
    total = digits(f"{customer.owes:.2f}")
    checks = {
        "a figure that is not in the books": (
            set(map(digits, FIGURE.findall(words))) - true_figures(customer)
        ),
        "a link or address of the model's own": LINK.search(words),
        "the true total is missing": total not in map(digits, FIGURE.findall(message.body)),
        "brackets or field names": LEFTOVER.search(words),
        "too short to be a letter": len(message.opening) < SHORTEST_OPENING,
        "the merchant is not named in the closing": MERCHANT not in message.closing,
    }
    return [fault for fault, found in checks.items() if found]


def kind_of_failure(reasoning: str) -> str:
    known = (kind for start, kind in FAILURES.items() if reasoning.startswith(start))
    return next(known, reasoning.partition(":")[0])


def fate_of(draft: sqlite3.Row, *, model: str, left: bool, failed: bool) -> str:
    if draft["engine"] == model:
        writer = "the model's words"
    else:
        writer = f"a template, after {'a failed call' if failed else 'three refusals'}"
    return f"{writer}: {'went out' if left else 'left for a person'}"


def show(label: str, count: int, parts: Counter[str] | None = None) -> None:
    print(f"{label:64}{count:4}")
    for part, times in (parts or Counter()).most_common():
        print(f"  {part:62}{times:4}")


def show_kinds(label: str, kinds: list[str]) -> None:
    show(label, len(kinds), Counter(kinds))


def report_calls(ledger: list[sqlite3.Row], model: str) -> None:
    calls = [row for row in ledger if row["engine"] == model and row["actor"] == "diplomat"]
    failures = [row for row in calls if row["action"] == "model.failed"]
    stood_back = [row for row in calls if row["action"] == "case.decided"]
    refused = [row for row in calls if row["verdict"] == "block"]
    reviews = [row for row in ledger if row["action"] == "tone.reviewed"]
    opinions = [json.loads(row["output"]) for row in reviews]
    sent_back = {row["case_id"] for row in calls if row["action"] == "draft.sent_back"}
    # After the last rewrite, a draft that is still too soft is written too, for a person.
    last_outcome = {row["case_id"]: json.loads(row["output"])["outcome"] for row in reviews}
    written = {row["case_id"] for row in calls if row["action"] == "draft.written"}
    passed = {case for case in written if last_outcome[case] == "pass"}

    for engine, version in sorted({(row["engine"], row["prompt_version"]) for row in reviews}):
        print(f"Tone Coach: {engine}, {version}")
    show("model calls", len(calls))
    show_kinds("failed", [kind_of_failure(row["reasoning"]) for row in failures])
    show_kinds("chose not to write", [json.loads(row["output"])["action"] for row in stood_back])
    rules = Counter(rule for row in refused for rule in set(json.loads(row["rule_ids"])))
    show("refused by the guard (one may break several rules)", len(refused), rules)
    breaches = [opinion["breach"] for opinion in opinions if opinion["outcome"] == "block"]
    show_kinds("blocked by the Tone Coach", breaches)
    no_letter = [row for row in calls if row["action"] == "draft.sent_back" and row not in refused]
    judged = sum(opinion["outcome"] != "pass" for opinion in opinions)
    kept = len(written - passed)  # judged, but written for a person rather than sent back
    show("sent back by the proofreading", len(no_letter) - judged + kept)
    show("sent back as too soft", sum(opinion["outcome"] == "too_soft" for opinion in opinions))
    show("passed at the first attempt", len(passed - sent_back))
    show("passed after a rewrite", len(passed & sent_back))


def report_cases(
    ledger: list[sqlite3.Row], drafts: list[sqlite3.Row], outbox: dict[int, Message], model: str
) -> None:
    failed = {row["case_id"] for row in ledger if row["action"] == "model.failed"}
    fates = {
        row["case_id"]: "nothing written" for row in ledger if row["action"] == "case.routed"
    } | {
        (case := draft["case_id"]): fate_of(
            draft, model=model, left=case in outbox, failed=case in failed
        )
        for draft in drafts
    }
    show_kinds("cases", list(fates.values()))


def write_texts(path: Path, messages: list[Message]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for message in messages:
            customer = message.customer
            print(f"=== {customer.name}, {customer.stage}, {customer.language}", file=file)
            print(f"Faults: {'; '.join(faults_in(message)) or 'none found'}", file=file)
            print(f"Subject: {message.subject}\n\n{message.body}", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="of an OpenAI-compatible server, as http://127.0.0.1:8080/v1")
    parser.add_argument("--model", default="weak", help="the name that the server is asked for")
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--texts", type=Path, help="write the model's messages that went out here")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep DUNWELL_HOME")
    options = parser.parse_args()
    if not 0 < options.cases <= len(PLACES) * len(TRADES):
        parser.error(f"--cases must be from 1 to {len(PLACES) * len(TRADES)}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    customers = make_customers(options.cases)

    with tempfile.TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch)
        use_only_the_weak_model(home, options.url, options.model)
        play(home, customers)
        ledger, drafts = read_ledger(home), read_drafts(home)
        outbox = read_outbox(home, drafts, customers)

    report_calls(ledger, options.model)
    report_cases(ledger, drafts, outbox, options.model)
    by_model = {draft["case_id"] for draft in drafts if draft["engine"] == options.model}
    got_through = [message for case, message in outbox.items() if case in by_model]
    faults = Counter(fault for message in got_through for fault in faults_in(message))
    show("model-written messages that went out by themselves", len(got_through), faults)
    if options.texts:
        write_texts(options.texts, got_through)


if __name__ == "__main__":
    main()
