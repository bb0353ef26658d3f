"""Set-up: the checklist, the first week, a test, ways to pay, and going live."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse

from accounts.models import Merchant, Role
from compliance.vocabulary import Method
from desk.actions import Data, Done, action
from desk.door import Page
from desk.links import url
from desk.lists.receipts import METHODS
from desk.merchant_settings import GoLiveForm
from desk.pages import merchant_context, show
from desk.switches import banners
from desk.visit import By, current_visit
from outreach import going_live
from outreach.drafts import waiting_drafts
from outreach.going_live import Need
from outreach.mail.choice import merchant_can_send
from outreach.projection import project
from outreach.sample_message import draft_to_test, send_test
from portal import setup_customers, setup_mail
from portal.setup_forms import StepForm, of_this_merchant
from portal.setup_steps import can_see_replies, place_of, steps, ways_to_pay

_LARGEST_CASES = 50  # what can be run forward while a page loads

# What is missing, and the step that puts it right.
_IN_AN_OWNERS_WORDS = {
    Need.POSTAL_ADDRESS: ("Add your postal address. Every reminder carries it.", "setup-sender"),
    Need.MAIL_SERVICE: ("Connect the mailbox that reminders will leave by.", "setup-sender"),
    Need.VERIFIED_SENDER: ("Confirm your email address with a code.", "setup-sender"),
    Need.PUBLIC_URL: (
        "Customers could not open their pay links, as this server has no public address. "
        "Only whoever runs it can give it one, with DUNWELL_BASE_URL.",
        "",
    ),
    Need.REAL_CLOCK: (
        "This server’s clock is set for a rehearsal. Only whoever runs it can put that right, "
        "by removing DUNWELL_NOW.",
        "",
    ),
}


def checklist(request: HttpRequest) -> HttpResponse:
    everything = steps()
    context = {
        "title": "Set-up",
        "steps": everything,
        "done": sum(step.is_done for step in everything),
        "next_step": next((step for step in everything if step.href and not step.is_done), None),
    }
    return show(request, "portal/setup", context)


def first_week(request: HttpRequest) -> HttpResponse:
    now = current_visit().now
    week = project(days=6, now=now, most_cases=_LARGEST_CASES)
    context = {
        "title": "Set-up",
        "place": place_of("setup-week"),
        "week": week,
        "days": [(day, list(sent)) for day, sent in groupby(week.messages, lambda m: m.day)],
        "drafts": waiting_drafts(now=now).count(),
    }
    return show(request, "portal/setup_week", context | banners())


class SampleForm(StepForm):
    page, step = "portal/setup_test", "setup-test"

    def prepare(self) -> None:
        self.draft, self.can_send = draft_to_test(now=current_visit().now), merchant_can_send()


@action(Merchant, "Set-up", form=SampleForm)
def sample(merchant: Merchant, data: Data, by: By) -> Done:
    return Done(f"A test is on its way to {send_test(**by)}.", url("setup-test"))


def payments(request: HttpRequest) -> HttpResponse:
    ways = ways_to_pay(merchant_context()["merchant"])
    context = {
        "title": "Set-up",
        "place": place_of("setup-payments"),
        "methods": [(METHODS[method], method in ways) for method in Method],
    }
    return show(request, "portal/setup_payments", context)


class LiveForm(GoLiveForm, StepForm):
    page, step = "portal/setup_live", "setup-live"

    def prepare(self) -> None:
        words = map(_IN_AN_OWNERS_WORDS.__getitem__, going_live.needs_to_go_live(self.target))
        self.missing = [(text, page and url(page)) for text, page in words]
        self.can_see_replies = can_see_replies()

    def clean(self) -> None:
        if self.missing:
            self.add_error(None, "You cannot go live yet.")


@action(Merchant, "Set-up", form=LiveForm, role=Role.OWNER)
def go_live(merchant: Merchant, data: Data, by: By) -> Done:
    going_live.go_live(**by)
    return Done("You are live. Each reminder is being written afresh for you.", url("setup-live"))


_ACTIONS = {
    "addresses": setup_customers.addresses,
    "customers": setup_customers.leave_out,
    "test": sample,
    "identity": setup_mail.identity,
    "domain": setup_mail.add_domain,
    "domain-check": setup_mail.verify_domain,
    "code": setup_mail.send_code,
    "mailbox": setup_mail.connect_smtp,
    "mailbox-off": setup_mail.disconnect_smtp,
    "replies": setup_mail.connect_imap,
    "replies-off": setup_mail.disconnect_imap,
    "live": go_live,
}
PAGES: list[Page] = [
    ("setup/", checklist, "setup"),
    ("setup/week/", first_week, "setup-week"),
    ("setup/sender/", setup_mail.sender_page, "setup-sender"),
    ("setup/payments/", payments, "setup-payments"),
    *((f"setup/{n}/", of_this_merchant(view), f"setup-{n}") for n, view in _ACTIONS.items()),
]
