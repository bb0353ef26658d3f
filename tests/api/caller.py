"""A program at the API."""

from contextvars import Context

from django.test import Client

from tests.world import HARBOR


class Caller:
    def __init__(self, world=None, *flags, client=None):
        issued = world.run("key", *flags) if world else {}
        self.id, self.key, self.client = issued.get("id"), issued.get("key"), client or Client()

    def send(self, method, path, data=None, *, content_type="application/json", **headers):
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        options = {} if method == "get" else {"content_type": content_type}
        # In an empty context, so that the test's own scope cannot stand in for the request's.
        send = getattr(self.client, method)
        return Context().run(send, f"/api/v1/{path}", data, headers=headers, **options)

    def ok(self, method, path, data=None, **options):
        response = self.send(method, path, data, **options)
        assert response.status_code < 300, response.json()
        return response.json()

    def get(self, path, **query):
        return self.ok("get", path, query)

    def all(self, path, **query):
        return self.get(path, **query)["results"]

    def post(self, path, **data):
        return self.ok("post", path, data)

    def upsert(self, *invoices, **options):
        return self.post("invoices/bulk/", invoices=invoices, **options)


def invoice(external_id, outstanding, *, number=None, customer=HARBOR, **more):
    customer = {"name": customer} if isinstance(customer, str) else customer
    return {
        "external_id": external_id,
        "customer": {"emails": ["ap@harbor.example"], **customer},
        "number": number or f"INV-{external_id}",
        "currency": "USD",
        "outstanding": outstanding,
        "due": "2026-03-01",
        **more,
    }


def error_of(response):
    """Its status and code, once its shape is checked."""
    assert response["Content-Type"] == "application/json"
    [(name, error)] = response.json().items()
    assert (name, set(error)) == ("error", {"code", "message", "details"})
    return response.status_code, error["code"]
