"""Stripe Billing, on the platform's own account. Methods without a route are what people do."""

from tests.fakes.stripe_api import ApiError, FakeStripeApi, route, stamp

WEBHOOK_SECRET = "whsec_billing"
_DAY = 24 * 3600
_LIST = ("customer", "limit", "starting_after")


class FakeStripeBilling(FakeStripeApi):
    @property
    def subscription(self):
        return self.all("subscription")[-1]

    @property
    def shares(self):
        return [item["amount"] for item in self.all("invoiceitem")]

    def complete_checkout(self, url):
        session = self.objects[url.rpartition("/")[2]]
        assert session["status"] == "open", f"This page is {session['status']}."
        asked = session["asked"]
        trial_end = int(asked.get("subscription_data", {}).get("trial_end", 0)) or None
        price = int(asked["line_items"][0]["price_data"]["unit_amount"])
        item = {"current_period_end": trial_end or stamp() + 30 * _DAY, "price": price}
        subscription = self.add(
            "sub",
            "subscription",
            "",
            customer=session["customer"],
            status="trialing" if trial_end else "active",
            start_date=stamp(),
            trial_end=trial_end,
            cancel_at=None,
            cancel_at_period_end=False,
            ended_at=None,
            items={"object": "list", "data": [item], "has_more": False},
        )
        session.update(status="complete", subscription=subscription["id"])
        self.emit("checkout.session.completed", session)
        self.emit("customer.subscription.created", subscription)

    def change(self, **fields):
        self.subscription.update(fields)
        self.emit("customer.subscription.updated", self.subscription)

    def renew(self, *, is_paid=True):
        """The renewal's invoice takes up every pending item."""
        [item] = self.subscription["items"]["data"]
        item["current_period_end"] += 30 * _DAY
        invoice = self._invoice(self.subscription["customer"], item["price"], takes_pending=True)
        self.emit("invoice.paid" if is_paid else "invoice.payment_failed", invoice)
        self.change(status="active" if is_paid else "past_due")
        return invoice

    def end(self):
        self.subscription.update(status="canceled", ended_at=stamp())
        self.emit("customer.subscription.deleted", self.subscription)

    def _invoice(self, customer, total, *, takes_pending, **fields):
        invoice = self.add("in", "invoice", "", customer=customer, total=total, **fields)
        for item in self.all("invoiceitem"):
            if takes_pending and (item["customer"], item["invoice"]) == (customer, None):
                item["invoice"] = invoice["id"]
                invoice["total"] += item["amount"]
        return invoice

    def _customer(self, call):
        return self.find(call, "customer", call.need("customer"))["id"]

    @route("POST", "/v1/customers")
    def create_customer(self, call):
        call.allow_only("name", "email", "metadata")
        return self.add("cus", "customer", call.account, **call.params)

    @route("POST", "/v1/checkout/sessions")
    def create_session(self, call):
        urls = ("success_url", "cancel_url")
        call.allow_only("mode", "customer", "line_items", "subscription_data", "custom_text", *urls)
        prices = [line["price_data"] for line in call.need("line_items")]
        if call.need("mode") != "subscription" or not all("recurring" in p for p in prices):
            raise ApiError(400, "A subscription needs a recurring price.", param="line_items")
        trial_end = call.params.get("subscription_data", {}).get("trial_end")
        if trial_end and int(trial_end) < stamp() + 2 * _DAY:
            raise ApiError(400, "The trial must end at least 2 days from now.", param="trial_end")
        details = {"customer": self._customer(call), "status": "open", "asked": call.params}
        session = self.add("cs", "checkout.session", call.account, **details)
        session["url"] = f"{self.url}/checkout/{session['id']}"
        return session

    @route("GET", "/v1/checkout/sessions")
    def list_sessions(self, call):
        call.allow_only("status", *_LIST)
        return self.page(call, self.all("checkout.session", call.account), "customer", "status")

    @route("POST", "/v1/checkout/sessions/{id}/expire")
    def expire_session(self, call, session_id):
        session = self.find(call, "checkout.session", session_id)
        if session["status"] != "open":
            raise ApiError(400, "Only an open session can be expired.")
        session["status"] = "expired"
        return session

    @route("POST", "/v1/billing_portal/sessions")
    def create_portal_session(self, call):
        call.allow_only("customer", "return_url")
        session = self.add("bps", "billing_portal.session", call.account, **call.params)
        return session | {"url": f"{self.url}/portal/{self._customer(call)}"}

    @route("GET", "/v1/subscriptions")
    def list_subscriptions(self, call):
        call.allow_only("status", *_LIST)
        self._customer(call)
        found = self.all("subscription", call.account)
        if call.params.get("status") != "all":
            found = [one for one in found if one["status"] != "canceled"]
        return self.page(call, found, "customer")

    @route("POST", "/v1/invoiceitems")
    def create_item(self, call):
        call.allow_only("customer", "amount", "currency", "description", "metadata")
        own = {"customer": self._customer(call), "amount": int(call.need("amount"))}
        return self.add("ii", "invoiceitem", call.account, **call.params | own, invoice=None)

    @route("GET", "/v1/invoiceitems")
    def list_items(self, call):
        call.allow_only("pending", *_LIST)
        items = self.all("invoiceitem", call.account)
        if pending := call.params.get("pending"):
            items = [item for item in items if (item["invoice"] is None) == (pending == "true")]
        return self.page(call, items, "customer")

    @route("POST", "/v1/invoices")
    def create_invoice(self, call):
        collection = ("collection_method", "days_until_due", "auto_advance")
        call.allow_only("customer", "pending_invoice_items_behavior", *collection)
        if call.params.get("collection_method") == "send_invoice":
            call.need("days_until_due")
        return self._invoice(
            self._customer(call),
            0,
            takes_pending=call.params.get("pending_invoice_items_behavior") == "include",
            auto_advance=call.params.get("auto_advance") == "true",
        )
