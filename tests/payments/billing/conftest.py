"""The clock starts on 11 March, so a trial's last day is 9 April."""

from contextvars import Context
from datetime import date

import pytest

from accounts.models import Notice, NoticeKind
from payments.billing.tasks import sweep_billing, sync_merchant
from tests.backoffice.staff import Staff, url
from tests.fakes.stripe_api import PLATFORM_KEY, signed
from tests.fakes.stripe_billing import WEBHOOK_SECRET, FakeStripeBilling
from tests.world import Bill

HOOK = "/hooks/billing"


class Billing:
    def __init__(self, world, stripe, committing):
        self.world, self.stripe, self._committing = world, stripe, committing
        self.owner = Staff(world.member("owner"))

    def sweep(self, on=None):
        if on:
            self.world.move_to(on)
        Context().run(sweep_billing)

    def deliver(self, events=None):
        for event in self.stripe.take_events() if events is None else events:
            assert self.hook(signed(event, WEBHOOK_SECRET)) == 204

    def hook(self, request):
        with self._committing(execute=True):
            return Context().run(Staff().client.post, HOOK, **request).status_code

    @property
    def signed_in(self):
        """Again, since a session does not last for months."""
        self.owner = Staff(self.owner.user)
        return self.owner

    def page(self, name="", **query):
        return self.signed_in.open(f"merchant-billing{name}", self.world.merchant, **query)

    def press(self, button):
        """Where the browser is sent."""
        path = url(f"merchant-billing-{button}", self.world.merchant)
        return Context().run(self.signed_in.client.post, path)["Location"]

    def refusal(self, button):
        return self.signed_in.post(f"merchant-billing-{button}", self.world.merchant)

    def subscribe(self):
        self.stripe.complete_checkout(self.press("subscribe"))
        self.deliver()

    @property
    def state(self):
        return self.world.run("billing")["state"]

    @property
    def is_paused(self):
        self.world.merchant.refresh_from_db()
        return self.world.merchant.lapsed_since is not None

    @property
    def notices(self):
        notices = Notice.objects.filter(kind=NoticeKind.BILLING).order_by("pk")
        return [notice.subject.partition(": ")[2] for notice in notices]

    def chase(self, *bills):
        self.world.import_books(*bills)
        assert self.world.chase()

    def recover(self, number, amount, **details):
        """A new customer's old invoice is chased, and paid at once."""
        bill = Bill(number, amount, due=-60, customer=f"C{number} Ltd", **details)
        self.chase(*self.world.books, bill)
        return int(self.world.pay(amount, reference=number, **details)["id"])

    def statement(self, month):
        return self.world.run("billing", "--month", f"2026-{month:02}")

    def fees(self, month):
        return [(line["kind"], line["fee_usd"]) for line in self.statement(month)["lines"]]


@pytest.fixture
def stripe(settings):
    with FakeStripeBilling() as stripe:
        settings.STRIPE_SECRET_KEY, settings.STRIPE_API_URL = PLATFORM_KEY, stripe.url
        settings.STRIPE_BILLING_WEBHOOK_SECRET = WEBHOOK_SECRET
        yield stripe


@pytest.fixture
def unbilled(world, stripe, settings, monkeypatch, django_capture_on_commit_callbacks):
    # No worker runs here, so each wake-up is handled by whoever made it.
    monkeypatch.setattr(sync_merchant, "delay", sync_merchant)
    settings.DUNWELL_BILLING = False
    return Billing(world, stripe, django_capture_on_commit_callbacks)


@pytest.fixture
def billing(unbilled, settings):
    settings.DUNWELL_BILLING = True
    unbilled.sweep()
    return unbilled


@pytest.fixture
def paying(billing, live_by_smtp):
    """A live subscriber, on Wednesday 15 April."""
    billing.subscribe()
    billing.world.move_to(date(2026, 4, 15))
    billing.stripe.renew()
    billing.deliver()
    return billing
