"""A merchant, its books and a clock, for tests that tell a story."""

import csv
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from io import StringIO
from pathlib import Path

from django.utils import timezone

from accounts.members import set_member
from accounts.merchants import create_merchant
from accounts.models import Role
from cases.holds import place_hold
from cases.models import Case, Customer, Invoice
from config import cli
from ledger.actor import OPERATOR, Actor
from ledger.models import Decision
from ledger.tenancy import merchant_scope
from outreach.models import Delivery, Draft

SHARED = Path(__file__).resolve().parents[2] / "shared"
HARBOR = "Harbor Cafe LLC"


@dataclass(frozen=True)
class Bill:
    """A row of the books. `due` is a date, or days from the day of the export."""

    number: str
    open: str
    due: date | int = -10
    customer: str = HARBOR
    gross: str = ""
    currency: str = "USD"
    email: str | None = None

    @property
    def address(self):
        slug = "".join(filter(str.isalnum, self.customer.lower().split()[0]))
        return f"ap@{slug}.example" if self.email is None else self.email


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str


def run_command(*arguments):
    """Runs `dunwell` in this process."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = cli.run([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


class World:
    def __init__(self, traveller, home, *, name="Northwind Supply", timezone="America/New_York"):
        self._traveller, self.home = traveller, home
        self.books = []
        self.owner_email = f"owner@{name.lower().split()[0]}.example"
        self.merchant = create_merchant(
            name=name,
            email=self.owner_email,
            timezone=timezone,
            currency="USD",
            actor=OPERATOR,
            now=self.now,
        )

    def scope(self):
        return merchant_scope(self.merchant.pk)

    # The clock

    @property
    def now(self):
        return timezone.now()

    @property
    def today(self):
        return self.now.astimezone(self.merchant.zone).date()

    def wait(self, **duration):
        self._traveller.move_to(self.now + timedelta(**duration))

    def move_to(self, day, at=time(11)):
        """In the merchant's zone. Nothing runs meanwhile."""
        self._traveller.move_to(datetime.combine(day, at, self.merchant.zone).timestamp())

    def live_until(self, day, *, each_day=lambda: None):
        """Every day: a fresh export, and a reviewer who approves all that is drafted."""
        while self.today < day:
            self.move_to(self.today + timedelta(days=1))
            each_day()
            self.import_books(*self.books)
            self.chase()

    # The command line

    def attempt(self, *arguments):
        return run_command(*arguments, "--merchant", self.merchant.slug)

    def run(self, *arguments):
        result = self.attempt(*arguments, "--json")
        assert result.status == 0, result.err or result.out
        return json.loads(result.out)

    def refusal(self, *arguments):
        result = self.attempt(*arguments)
        assert result.status == 1, result.out
        return result.err

    def file(self, text, name="file.csv"):
        path = self.home / name
        path.write_text(text, encoding="utf-8")
        return path

    def export(self, *bills, as_of=None):
        text = StringIO()
        writer = csv.writer(text)
        if as_of:
            writer.writerows([["Open Invoices"], [f"As of {as_of:%B %d, %Y}"], []])
        writer.writerow(
            [
                "Customer",
                "Email",
                "Invoice Number",
                "Due Date",
                "Amount",
                "Open Balance",
                "Currency",
            ]
        )
        for b in map(self._dated, bills):
            writer.writerow(
                [b.customer, b.address, b.number, b.due, b.gross or b.open, b.open, b.currency]
            )
        return self.file(text.getvalue(), "books.csv")

    def import_books(self, *bills, as_of=None, flags=()):
        self.books = [self._dated(bill) for bill in bills]
        return self.run("import", self.export(*bills, as_of=as_of), *flags)

    def _dated(self, bill):
        if isinstance(bill.due, date):
            return bill
        return replace(bill, due=self.today + timedelta(days=bill.due))

    def tick(self):
        return self.run("tick")

    def drafts(self):
        return self.run("drafts")

    def chase(self):
        """Drafts, approves and sends. Returns how many messages left."""
        sent = self.tick()["sent"]
        return sent + (self.tick()["sent"] if self.run("approve", "--all")["approved"] else 0)

    def pay(self, amount, **options):
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        return self.run("receipt", amount, *flags)

    def case(self, customer=HARBOR, currency="USD"):
        """As `dunwell cases` lists it, or None once it is closed."""
        listed = self.run("cases")
        return next(
            (c for c in listed if (c["customer"], c["currency"]) == (customer, currency)), None
        )

    def outstanding(self, customer=HARBOR):
        case = self.case(customer)
        return case["outstanding"] if case else None

    def worklist(self):
        return [item["kind"] for item in self.run("worklist")]

    def email(self, text, *, sender="ap@harbor.example", **headers):
        """An .eml's bytes. Name a header with underscores, as in `In_Reply_To`."""
        message = EmailMessage()
        usual = {
            "From": sender,
            "To": self.owner_email,
            "Subject": "Re: your note",
            "Date": self.now,
        }
        given = {name.replace("_", "-"): value for name, value in headers.items()}
        for name, value in (usual | {"Message-ID": make_msgid(domain="x.example")} | given).items():
            message[name] = value
        message.set_content(text)
        return message.as_bytes()

    def reply(self, text, **details):
        """The customer writes, and a person imports the message."""
        path = self.home / "reply.eml"
        path.write_bytes(self.email(text, **details))
        return self.run("import", path)

    # What customers got

    def mail(self):
        """The dry run's messages, oldest first."""
        files = (self.home / "outbox").glob("*.eml")
        messages = [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]
        return sorted(messages, key=lambda message: message["Date"].datetime)

    def sent(self):
        """(day, stage) of each message that left."""
        left = Delivery.objects.filter(status="sent").select_related("draft").order_by("left_at")
        return [
            (d.left_at.astimezone(self.merchant.zone).date(), d.draft.stage or d.draft.kind)
            for d in left
        ]

    def stages(self):
        return [stage for _, stage in self.sent()]

    # Stored things, for what has no command

    def customer(self, name=HARBOR):
        return Customer.objects.get(name=name)

    def stored_case(self, customer=HARBOR, currency="USD"):
        return Case.objects.get(customer__name=customer, currency=currency)

    def invoice(self, number):
        return Invoice.objects.get(number=number)

    def draft(self):
        return Draft.objects.get(status__in=["pending", "approved"])

    def ledger(self, action):
        return list(Decision.objects.filter(action=action).order_by("sequence"))

    def hold(self, kind, *, customer=HARBOR, invoice=None, **details):
        return place_hold(
            kind=kind,
            customer_id=self.customer(customer).pk,
            invoice_id=invoice and self.invoice(invoice).pk,
            reason="They rang.",
            **details,
            **self.by_operator,
        )

    @property
    def by_operator(self):
        return {"actor": OPERATOR, "now": self.now}

    def member(self, role):
        email = f"{role}.{self.merchant.slug}@staff.example"
        return set_member(email=email, role=Role(role), **self.by_operator)

    def by(self, role):
        return {"actor": Actor.member(self.member(role).pk), "now": self.now}


def text_of(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")
