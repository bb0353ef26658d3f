"""Walks the URLconf, so that a new route is covered by default."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from api.door import Resource
from api.keys import Scope
from api.urls import urlpatterns
from cases.models import Contact
from ledger.models import Decision
from tests.api.caller import Caller, error_of
from tests.portal.member import Member

PUBLIC = {"schema/", "docs/", ""}
OPERATIONS = [
    (method, str(route.pattern), getattr(route.callback.cls, method).scope)
    for route in urlpatterns
    if str(route.pattern) not in PUBLIC
    for method in Resource.http_method_names
    if hasattr(route.callback.cls, method)
]
LISTS = [at for method, at, _ in OPERATIONS if method == "get" and at.endswith("s/")]
LISTS = [at for at in LISTS if at != "books/"] + ["ledger/"]
# Good enough to pass the checks on input, so that only whose it is can refuse it.
BODIES = {
    "contacts/": {"email": "new@x.example"},
    "lift/": {"reason": "Done."},
    "reverse/": {"reason": "Bounced."},
    "revise/": {"instruction": "warmer"},
    "policy/": {"values": {"weekly_cap": 1}},
}


def path_to(at, api):
    if "<" not in at:
        return at
    kind = at.split("/")[0]
    pk = Contact.objects.first().pk if kind == "contacts" else api.all(f"{kind}/")[0]["id"]
    return at.replace("<int:id>", str(pk))


def body_for(method, at):
    return None if method == "get" else BODIES.get(at.split("/")[-2] + "/", {})


def test_nobody_gets_further_than_their_key(world, new_world, api, fill):
    fill(world, api)
    other = new_world(name="Other Trading")
    with other.scope():
        stranger = Caller(other)
        sessions = [Caller(client=Member(other).client)]
    sessions += [Caller(), Caller(client=Member(world, "viewer").client)]
    reader, revoked = Caller(world, "--read-only"), Caller(world)
    world.run("key", "--revoke", revoked.id)
    lacking = {}
    for scope in Scope:
        gives = (scope, scope.replace(":read", ":write"))
        lacking[scope] = Caller(world, *(f"--scope={s}" for s in Scope if s not in gives))
    rows = Decision.objects.count()

    assert len(OPERATIONS) > 30
    for method, at, scope in OPERATIONS:
        request = (method, path_to(at, api), body_for(method, at))
        for nobody in [*sessions, revoked]:
            assert error_of(nobody.send(*request)) == (401, "unauthenticated"), request
        assert error_of(lacking[scope].send(*request)) == (403, "forbidden"), request
        assert reader.send(*request).status_code == (200 if method == "get" else 403), request
        response = stranger.send(*request)
        if "<" in at:
            assert error_of(response) == (404, "not_found"), request
        else:
            assert b"Firm0" not in response.content, request
            if at in LISTS and method == "get" and at != "ledger/":
                assert response.json()["results"] == [], request
    assert Decision.objects.count() == rows


def test_an_id_in_a_body_cannot_reach_another_merchant(world, new_world, api, fill):
    fill(world, api)
    theirs = api.all("customers/")[0]["id"]
    other = new_world(name="Other Trading")
    stranger = Caller(other)
    hold = {"kind": "paused", "customer_id": theirs, "reason": "x"}
    receipt = {"amount": "1.00", "currency": "USD", "customer_id": theirs}
    assert stranger.send("post", "holds/", hold).status_code == 404
    assert stranger.send("post", "receipts/", receipt).status_code == 404


def test_no_list_asks_more_queries_for_more_rows(world, api, fill):
    fill(world, api, customers=4)
    for at in LISTS:
        counts = []
        for limit in (1, 200):
            with CaptureQueriesContext(connection) as queries:
                rows = api.all(at, limit=limit)
            counts.append(len(queries))
        assert len(rows) >= 4, at
        assert counts[1] <= counts[0], at


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_cursors_give_each_row_once(world, api, fill, order):
    fill(world, api, customers=3)
    for at in LISTS:
        seen, query = [], {"limit": 2, "order": order}
        while query.get("cursor", "") is not None:
            page = api.get(at, **query)
            seen += page["results"]
            query["cursor"] = page["next_cursor"]
        assert seen == api.all(at, limit=200, order=order), at
