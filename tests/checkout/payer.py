"""A customer at their pay link, with no cookie and no script."""

from contextvars import Context
from urllib.parse import urlsplit

from django.test import Client

from tests.backoffice.staff import Page
from tests.world import HARBOR


class Payer:
    def __init__(self, world, customer=HARBOR, currency="USD"):
        self.world = world
        self.link = urlsplit(world.stored_case(customer, currency).pay_link).path

    def send(self, method, page="", data=None, *, follow=True):
        request = getattr(Client(enforce_csrf_checks=True), method)
        return Context().run(request, f"{self.link}/{page}".rstrip("/"), data, follow=follow)

    def open(self, page=""):
        return Page(self.send("get", page))

    def post(self, page, **data):
        return Page(self.send("post", page, self._with_ids(data)))

    def leave_by(self, page, **data):
        """The outside address that the button leads to."""
        response = self.send("post", page, self._with_ids(data), follow=False)
        assert response.status_code == 303, Page(response)
        return response["Location"]

    def _with_ids(self, data):
        return data | {"invoices": [self.world.invoice(n).pk for n in data.get("invoices", ())]}
