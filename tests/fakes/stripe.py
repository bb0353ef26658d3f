"""Stripe as a merchant uses it: accounts, Checkout, payments, refunds and disputes.

Import the fixtures that a test needs: `stripe_api`, and `connected` or `own_key` with it.
"""

import json
from contextvars import Context
from functools import cache
from html import escape

import pytest
from django.test import Client

from payments.stripe.connecting import start_onboarding, use_own_key
from payments.stripe.sweep import catch_up
from tests.fakes.http import Response
from tests.fakes.stripe_api import ApiError, FakeStripeApi, route, signed, stamp
from tests.world import SHARED

LIVE_PLATFORM_KEY = "sk_live_platform"
OWN_KEY = "rk_live_own"
CONNECT_SECRET = "whsec_connect"
ACH = "us_bank_account"
_LEAST = {"usd": 50, "eur": 50, "gbp": 30, "jpy": 50}
_LOCALES = {"auto", "de", "en", "en-GB", "es", "es-419", "fr", "fr-CA", "ja", "zh", "zh-TW"}


@cache
def _published_params():
    path = SHARED / "specs/stripe/shapes-endive.json"
    return json.loads(path.read_text())["params"] if path.exists() else {}


def _check_names(call, operation):
    if "payment_method_types" in call.params:
        raise ApiError(400, code="payment_method_types_no_longer_supported")
    if names := _published_params().get(operation):
        call.allow_only(*names)


def _check_amount(amount, currency):
    if amount < _LEAST.get(currency, 1):
        raise ApiError(400, "The amount is too small.", code="amount_too_small")
    if amount > 99_999_999:
        raise ApiError(400, "The amount is too large.", code="amount_too_large")
    if currency in ("bhd", "jod", "kwd", "omr", "tnd") and amount % 10:
        raise ApiError(400, "The amount must end in 0.")
    if currency in ("isk", "ugx") and amount % 100:
        raise ApiError(400, "The amount must be whole.")


class FakeStripe(FakeStripeApi):
    """In live mode unless `is_live` is unset, since a live merchant takes no test payments."""

    def __init__(self):
        super().__init__()
        self.keys[LIVE_PLATFORM_KEY] = ""
        self.is_live = True
        self.declines = 0  # saved cards that are refused, in turn

    def add(self, prefix, kind, account, /, **fields):
        return super().add(prefix, kind, account, **{"livemode": self.is_live} | fields)

    def newest(self, kind):
        return self.all(kind)[-1]

    # What people and banks do

    def open_account(self, key=None):
        """With a key, an account of its own that is ready to charge."""
        account = self.add("acct", "account", "", charges_enabled=False, capabilities={})
        self.owners[account["id"]] = account["id"]
        if key:
            self.keys[key] = account["id"]
            self.finish_onboarding(account)
        return account

    def finish_onboarding(self, account, *, ach="active"):
        capabilities = {"card_payments": "active", f"{ACH}_ach_payments": ach}
        self.update_account(account, charges_enabled=True, capabilities=capabilities)

    def update_account(self, account, **fields):
        account.update(fields)
        self.emit("account.updated", account)

    def deauthorize(self, account):
        self.emit("account.application.deauthorized", {"id": "ca_1"}, account=account["id"])
        self.connected.remove(account["id"])

    def session_at(self, url):
        return self._lapse(self.objects[url.rpartition("/")[2]])

    def pay(self, url, *, kind=None, needs_microdeposits=False):
        """The customer finishes Checkout. Returns the PaymentIntent, or the SetupIntent."""
        with self.lock:
            session = self.session_at(url)
            assert session["status"] == "open", f"The session is {session['status']}."
            kind = kind or session["payment_method_types"][0]
            assert kind in session["payment_method_types"]
            session.update(status="complete", url=None)
            if session["mode"] == "setup":
                intent = self._save_method(session, kind)
            else:
                intent = self._intent_of(session)
                self._confirm(intent, kind, needs_microdeposits=needs_microdeposits)
                session["payment_status"] = "paid" if kind == "card" else "unpaid"
            self.emit("checkout.session.completed", session)
            return intent

    def try_a_bad_card(self, url):
        self._refuse(self._intent_of(self.session_at(url)), "Your card was declined.")

    def clear_debit(self, intent):
        self._succeed(intent)
        for session in self._sessions_of(intent):
            session["payment_status"] = "paid"
            self.emit("checkout.session.async_payment_succeeded", session)

    def fail_debit(self, intent):
        self._refuse(intent, "The account has insufficient funds.")
        for session in self._sessions_of(intent):
            self.emit("checkout.session.async_payment_failed", session)

    def refund(self, intent, amount=None, *, status="succeeded", metadata=None):
        """As from Stripe's dashboard."""
        amount = amount or self.unrefunded(intent)
        refund = self._about("re", "refund", intent, amount=amount, status=status)
        refund["metadata"] = metadata or {}
        self.emit("refund.created", refund)
        self.emit("charge.refunded", self.objects[intent["latest_charge"]])
        return refund

    def unrefunded(self, intent):
        refunds = [r for r in self.all("refund") if r["payment_intent"] == intent["id"]]
        return intent["amount"] - sum(r["amount"] for r in refunds if r["status"] != "failed")

    def fail_refund(self, refund):
        refund.update(status="failed", failure_reason="expired_or_canceled_card")
        self.emit("refund.failed", refund)

    def dispute(self, intent, *, reason="fraudulent", status="needs_response"):
        details = {"amount": intent["amount"], "reason": reason, "status": status}
        dispute = self._about("dp", "dispute", intent, balance_transactions=[], **details)
        self.emit("charge.dispute.created", dispute)
        return dispute

    def move_dispute(self, dispute, status):
        dispute["status"] = status
        is_closed = status in ("won", "lost", "warning_closed", "prevented")
        self.emit(f"charge.dispute.{'closed' if is_closed else 'updated'}", dispute)

    def sell_something_else(self, account, amount, **fields):
        intent = self._new_intent(account["id"], amount=amount, currency="usd", **fields)
        self._confirm(intent, "card")
        return intent

    # Inside Stripe

    def _about(self, prefix, kind, intent, **fields):
        links = {"payment_intent": intent["id"], "currency": intent["currency"]}
        return self.add(prefix, kind, self.owners[intent["id"]], **links, **fields)

    def _new_intent(self, account, **fields):
        blank = {"customer": None, "latest_charge": None, "last_payment_error": None}
        return self.add("pi", "payment_intent", account, **blank | fields)

    def _intent_of(self, session):
        if not session["payment_intent"]:
            price = {"amount": session["amount_total"], "currency": session["currency"]}
            made = self._new_intent(self.owners[session["id"]], **price, **session["intent_data"])
            session["payment_intent"] = made["id"]
        return self.objects[session["payment_intent"]]

    def _sessions_of(self, intent):
        return [s for s in self.all("checkout.session") if s["payment_intent"] == intent["id"]]

    def _confirm(self, intent, kind, *, needs_microdeposits=False):
        intent.update(status="requires_action", last_payment_error=None)
        if kind == "card":
            self._succeed(intent)
        elif not needs_microdeposits:
            self._charge(intent)
            intent["status"] = "processing"
            self.emit("payment_intent.processing", intent)

    def _charge(self, intent):
        if not intent["latest_charge"]:
            charge = self._about("ch", "charge", intent, billing_details={"name": "Dana Reyes"})
            intent["latest_charge"] = charge["id"]

    def _succeed(self, intent):
        self._charge(intent)
        intent["status"] = "succeeded"
        self.emit("payment_intent.succeeded", intent)

    def _refuse(self, intent, message):
        intent.update(status="requires_payment_method", last_payment_error={"message": message})
        self.emit("payment_intent.payment_failed", intent)

    def _save_method(self, session, kind):
        account = self.owners[session["id"]]
        customer = self.add("cus", "customer", account)["id"] if session["makes_customer"] else None
        details = {"type": kind, kind: {"last4": "4242" if kind == "card" else "6789"}}
        method = self.add("pm", "payment_method", account, customer=customer, **details)
        links = {"customer": customer, "payment_method": method["id"]}
        setup = self.add("seti", "setup_intent", account, status="succeeded", **links)
        session.update(customer=customer, setup_intent=setup["id"])
        return setup

    def _lapse(self, session):
        if session["status"] == "open" and session["expires_at"] <= stamp():
            self._expire(session)
        return session

    def _expire(self, session):
        session.update(status="expired", url=None)
        if session["payment_intent"]:
            self.objects[session["payment_intent"]]["status"] = "canceled"
        self.emit("checkout.session.expired", session)

    # Hosted pages

    def respond(self, request):
        if request.path.startswith("/v1/"):
            return super().respond(request)
        if request.path.startswith("/pay/"):
            return self._checkout_page(request)
        return Response(404, b"", {"Content-Type": "text/plain"})

    def _checkout_page(self, request):
        session = self.session_at(request.path)
        if session["status"] != "open":
            page = f"<p>This session is {session['status']}.</p>"
        elif request.method == "POST":
            self.pay(request.path)
            return Response(303, b"", {"Location": session["success_url"]})
        else:
            page = (
                f"<p>{session['amount_total'] or ''} {session['currency']}</p>"
                '<form method="post"><button>Pay</button></form>'
                f'<a href="{escape(session["cancel_url"])}">Back</a>'
            )
        html = f"<!doctype html><title>Checkout</title><h1>Checkout</h1>{page}"
        return Response(200, html.encode(), {"Content-Type": "text/html"})

    # The API

    @route("POST", "/v1/accounts")
    def create_account(self, call):
        _check_names(call, "account.create")
        call.need("controller")
        account = self.open_account()
        account["business_profile"] = call.params.get("business_profile")
        self.connected.add(account["id"])
        return account

    @route("GET", "/v1/account")
    def read_account(self, call):
        return self.objects[call.account]

    @route("POST", "/v1/account_links")
    def create_account_link(self, call):
        _check_names(call, "account_link.create")
        if call.need("account") not in self.connected:
            raise ApiError(403, code="account_invalid")
        return {"object": "account_link", "url": f"{self.url}/onboard/{call.params['account']}"}

    @route("POST", "/v1/checkout/sessions")
    def create_session(self, call):
        _check_names(call, "checkout.session.create")
        params, account, amount = call.params, self.objects[call.account], None
        if not account["charges_enabled"]:
            raise ApiError(400, "The account cannot make charges.")
        if call.need("mode") == "payment":
            [line] = call.need("line_items")
            currency = line["price_data"]["currency"]
            amount = int(line["price_data"]["unit_amount"]) * int(line["quantity"])
            _check_amount(amount, currency)
        else:
            currency = call.need("currency")
        takes_ach = currency == "usd" and account["capabilities"][f"{ACH}_ach_payments"] == "active"
        eligible = ["card", ACH] if takes_ach else ["card"]
        kinds = [k for k in eligible if k in params.get("allowed_payment_method_types", eligible)]
        expires_at = int(params.get("expires_at", stamp() + 86400))
        if not kinds or not 1800 <= expires_at - stamp() <= 86400:
            raise ApiError(400, "No payment method is eligible, or the expiry is out of range.")
        if params.get("locale", "auto") not in _LOCALES:
            raise ApiError(400, "Invalid locale.", param="locale")
        session = self.add(
            "cs",
            "checkout.session",
            call.account,
            **{name: call.need(name) for name in ("mode", "success_url", "cancel_url")},
            **dict.fromkeys(["customer", "payment_intent", "setup_intent"]),
            status="open",
            payment_status="unpaid" if amount else "no_payment_required",
            amount_total=amount,
            currency=currency,
            payment_method_types=kinds,
            expires_at=expires_at,
            metadata=params.get("metadata", {}),
            intent_data=params.get("payment_intent_data", {}),
            makes_customer=params.get("customer_creation") == "always",
        )
        session["url"] = f"{self.url}/pay/{session['id']}"
        return session

    @route("GET", "/v1/checkout/sessions")
    def list_sessions(self, call):
        return self.page(call, self.all("checkout.session", call.account))

    @route("GET", "/v1/checkout/sessions/{id}")
    def read_session(self, call, session_id):
        return self._lapse(self.find(call, "checkout.session", session_id))

    @route("POST", "/v1/checkout/sessions/{id}/expire")
    def expire_session(self, call, session_id):
        session = self.read_session(call, session_id)
        if session["status"] != "open":
            raise ApiError(400, "Only an open session can be expired.")
        self._expire(session)
        return session

    @route("POST", "/v1/payment_intents")
    def create_intent(self, call):
        _check_names(call, "payment_intent.create")
        amount, currency = int(call.need("amount")), call.need("currency")
        _check_amount(amount, currency)
        method = self.find(call, "payment_method", call.need("payment_method"))
        if method["customer"] != call.need("customer"):
            raise ApiError(400, "The payment method does not belong to the customer.")
        assert call.need("confirm") == call.need("off_session") == "true"
        details = {"customer": method["customer"], "metadata": call.params.get("metadata", {})}
        intent = self._new_intent(call.account, amount=amount, currency=currency, **details)
        if self.declines:
            self.declines -= 1
            self._refuse(intent, "Your card was declined.")
            error = {"type": "card_error", "code": "card_declined", "payment_intent": intent}
            raise ApiError(402, "Your card was declined.", **error)
        self._confirm(intent, method["type"])
        return intent

    @route("GET", "/v1/payment_intents")
    def list_intents(self, call):
        _check_names(call, "payment_intent.list")
        return self.page(call, self.all("payment_intent", call.account), "customer")

    @route("GET", "/v1/payment_intents/{id}")
    def read_intent(self, call, intent_id):
        return self.find(call, "payment_intent", intent_id)

    @route("POST", "/v1/refunds")
    def create_refund(self, call):
        _check_names(call, "refund.create")
        intent = self.find(call, "payment_intent", call.need("payment_intent"))
        amount = int(call.need("amount"))
        if not 0 < amount <= self.unrefunded(intent):
            raise ApiError(400, "More than is left to refund.", code="charge_already_refunded")
        return self.refund(intent, amount, metadata=call.params.get("metadata"))

    @route("GET", "/v1/refunds")
    def list_refunds(self, call):
        _check_names(call, "refund.list")
        return self.page(call, self.all("refund", call.account), "payment_intent")

    @route("GET", "/v1/disputes")
    def list_disputes(self, call):
        _check_names(call, "dispute.list")
        return self.page(call, self.all("dispute", call.account), "payment_intent")


def post_event(event, *, path="/hooks/stripe", secret=CONNECT_SECRET, age=0):
    """Returns the status. In an empty context, so that the test's scope is not the request's."""
    return Context().run(Client().post, path, **signed(event, secret, age=age)).status_code


@pytest.fixture
def stripe_api(settings):
    """A server that is a Connect platform."""
    with FakeStripe() as api:
        settings.STRIPE_API_URL, settings.STRIPE_SECRET_KEY = api.url, LIVE_PLATFORM_KEY
        settings.STRIPE_CONNECT_WEBHOOK_SECRET = CONNECT_SECRET
        yield api


def connect(world, api):
    """Takes the merchant in scope through onboarding. Returns Stripe's account."""
    start_onboarding(back_to="https://dunwell.example/", **world.by_operator)
    account = api.newest("account")
    api.finish_onboarding(account)
    catch_up(clock=lambda: world.now)
    api.take_events()
    return account


@pytest.fixture
def connected(world, stripe_api):
    """The fake, with the world's merchant connected and able to take cards and ACH."""
    connect(world, stripe_api)
    return stripe_api


@pytest.fixture
def own_key(world, stripe_api, settings):
    """The fake, on a self-hosted server whose merchant has a key and no webhook."""
    settings.STRIPE_SECRET_KEY = settings.STRIPE_CONNECT_WEBHOOK_SECRET = ""
    stripe_api.open_account(OWN_KEY)
    use_own_key(key=OWN_KEY, **world.by_operator)
    stripe_api.take_events()
    return stripe_api
