"""What all requests share: keys, errors, limits and repeats."""

import pytest
from django.db import connection

from accounts.roles import NotAllowed
from api.access import REQUESTS_A_MINUTE
from api.keys import Scope, issue_key
from api.models import ApiKey
from ledger.actor import Actor
from payments.models import Receipt
from tests.api.caller import Caller, error_of

MONEY = {"amount": "10.00", "currency": "USD"}
ONCE = {"Idempotency-Key": "one"}


def test_a_key_is_stored_only_as_a_digest_and_can_be_revoked(world, api):
    assert api.key not in str(list(ApiKey.objects.values()))
    assert api.all("cases/") == []
    [listed] = world.run("key", "--list")
    assert (listed["scopes"], listed["used_on"]) == (list(Scope), "2026-03-11")
    world.run("key", "--revoke", api.id)
    assert error_of(api.send("get", "cases/")) == (401, "unauthenticated")
    assert "no key 999" in world.refusal("key", "--revoke", "999")


def test_a_key_does_not_pass_for_an_owner(world):
    actor = Actor.key(1, role=Scope.RECEIPTS_WRITE.role)
    with pytest.raises(NotAllowed):
        issue_key(name="more", scopes=list(Scope), actor=actor, now=world.now)


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("get", "nothing/", None, 404),
        ("post", "receipts", MONEY, 404),
        ("get", f"cases/{'9' * 40}/", None, 404),
        ("get", "customers/?name=a%00b", None, 400),
        ("get", f"cases/?customer_id={'9' * 40}", None, 400),
        ("get", "cases/?cursor=nonsense", None, 400),
        ("get", "cases/?custmer_id=1", None, 400),
        ("put", "cases/", {}, 405),
        ("post", "receipts/", "{", 400),
        ("post", "receipts/", "null", 400),
        ("post", "receipts/", "[]", 400),
        pytest.param("post", "receipts/", "[" * 100_000, 400, id="deep"),
        pytest.param("post", "receipts/", '{"amount": 1' + "0" * 5000 + "}", 400, id="long"),
        pytest.param("post", "receipts/", " " * 3 * 1024**2, 413, id="large"),
        ("post", "receipts/", '{"amount": 1e999}', 400),
        ("post", "receipts/", '{"\\ud800": 1}', 400),
        ("post", "receipts/", MONEY | {"payer": "a\0b"}, 400),
        ("post", "receipts/", MONEY | {"amount": 10.0}, 400),
        ("post", "receipts/", MONEY | {"amount": "10.001"}, 400),
        ("post", "receipts/", MONEY | {"amount": "9" * 18}, 400),
        ("patch", "policy/", {"values": {"weekly_cap": 99}}, 400),
        ("post", "imports/", {}, 415),
    ],
)
def test_every_error_has_one_shape(api, method, path, body, expected):
    assert error_of(api.send(method, path, body))[0] == expected
    assert not Receipt.objects.exists()


def test_a_busy_key_is_told_when_to_come_back(world, api):
    other = Caller(world)
    world.wait(seconds=15)
    for _ in range(REQUESTS_A_MINUTE):
        api.get("books/")
    refused = api.send("get", "books/")
    assert (error_of(refused), refused["Retry-After"]) == ((429, "rate_limited"), "45")
    assert other.get("books/")
    world.wait(seconds=45)
    assert api.get("books/")


def test_a_repeat_gets_the_first_answer_for_a_day(world, api):
    first = api.send("post", "receipts/", MONEY, **ONCE)
    again = api.send("post", "receipts/", dict(reversed(MONEY.items())), **ONCE)
    assert (again.status_code, again.content) == (201, first.content)
    assert again["Idempotent-Replayed"] == "true"
    another = api.send("post", "receipts/", MONEY | {"amount": "11.00"}, **ONCE)
    assert error_of(another) == (422, "idempotency_key_reused")
    assert Receipt.objects.count() == 1

    world.wait(hours=25)
    assert api.ok("post", "receipts/", MONEY, **ONCE)["id"] != first.json()["id"]


def test_a_twin_that_comes_while_the_first_runs_does_not_run(api):
    twins = []

    def send_a_twin(execute, sql, *rest):
        if sql.startswith('INSERT INTO "payments_receipt"') and not twins:
            twins.append(None)
            twins.append(api.send("post", "receipts/", MONEY, **ONCE))
        return execute(sql, *rest)

    with connection.execute_wrapper(send_a_twin):
        api.ok("post", "receipts/", MONEY, **ONCE)
    assert error_of(twins[1]) == (409, "in_progress")
    assert Receipt.objects.count() == 1


def test_the_schema_and_the_docs_need_no_key_and_no_other_host(db, client):
    schema = client.get("/api/v1/schema/")
    assert "/api/v1/invoices/bulk/" in schema.json()["paths"]
    docs = client.get("/api/v1/docs/")
    assert "swagger-ui-bundle.js" in docs.text
    assert "https:" not in docs.text
    assert client.get("/api/v1/docs/?script").status_code == 200
    assert error_of(client.post("/api/v1/schema/")) == (405, "method_not_allowed")
