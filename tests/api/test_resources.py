import pytest
from django.test.client import MULTIPART_CONTENT

from compliance.vocabulary import FREEZING_HOLDS
from intake.tasks import import_for_merchant
from tests.api.caller import error_of, invoice
from tests.world import HARBOR, Bill


def test_from_an_invoice_to_its_payment(world, api):
    api.upsert(invoice("1", "1000.00"))
    world.tick()
    [draft] = api.all("drafts/", waiting=True)
    assert (draft["asking"], draft["stage"]) == ("1000.00", "friendly")
    assert api.post(f"drafts/{draft['id']}/approve/")["status"] == "approved"
    assert error_of(api.send("post", f"drafts/{draft['id']}/approve/")) == (409, "refused")
    assert world.tick()["sent"] == 1
    [row] = api.all("ledger/", action="draft.approved")
    assert (row["actor_kind"], row["actor"]) == ("key", f"key:{api.id}")

    paid = {"amount": "400.00", "currency": "USD", "reference": "INV-1", "external_id": "p1"}
    receipt = api.post("receipts/", **paid)
    assert (receipt["settlement"], receipt["external_id"]) == ("PARTIAL", "p1")
    assert [(a["invoice_number"], a["amount"]) for a in receipt["allocations"]] == [
        ("INV-1", "400.00")
    ]
    assert api.post("receipts/", **paid)["id"] == receipt["id"]
    assert api.send("post", "receipts/", paid | {"amount": "5.00"}).status_code == 409
    assert api.all("cases/", open=True)[0]["outstanding"] == "600.00"
    api.post(f"receipts/{receipt['id']}/reverse/", reason="It bounced.")
    assert api.all("invoices/", external_id="1")[0]["outstanding"] == "1000.00"
    assert api.all("invoices/", open=False) == []
    assert world.run("verify")["ok"]


def test_a_draft_is_revised_or_rejected_and_a_stale_one_is_not_approved(world, api):
    world.import_books(Bill("1", "500.00"), Bill("2", "500.00", customer="Oak Ltd"))
    world.tick()
    first, second = api.all("drafts/")
    new = api.post(f"drafts/{first['id']}/revise/", instruction="shorter")
    assert new["replaces_id"] == first["id"]
    assert api.post(f"drafts/{new['id']}/reject/", reason="Not now.")["outcome"] == "Not now."
    api.post("receipts/", amount="100.00", currency="USD", customer_id=second["customer_id"])
    assert api.all("drafts/", waiting=True) == []
    assert "stale" in api.send("post", f"drafts/{second['id']}/approve/").text


@pytest.mark.parametrize("kind", [*sorted(FREEZING_HOLDS), "opt_out"])
def test_a_key_places_a_stop_that_only_a_person_lifts(world, api, kind):
    world.import_books(Bill("1", "500.00"))
    address = {"address": "ap@harbor.example"} if kind == "opt_out" else {}
    customer_id = str(world.customer().pk)
    hold = api.post("holds/", kind=kind, customer_id=customer_id, reason="Rang.", **address)
    assert api.send("post", f"holds/{hold['id']}/lift/", {"reason": "x"}).status_code == 403
    assert api.all("cases/")[0]["holds"] == [kind]
    assert "hold" in world.worklist()


def test_a_pause_is_lifted_or_runs_out(world, api):
    world.import_books(Bill("1", "500.00"))
    pause = {"kind": "paused", "customer_id": str(world.customer().pk), "reason": "Talks."}
    lifted = api.post(f"holds/{api.post('holds/', **pause)['id']}/lift/", reason="Over.")
    assert not lifted["standing"]
    api.post("holds/", **pause, last_day=str(world.today))
    assert len(api.all("holds/", standing=True)) == 1
    world.wait(days=1)
    assert len(api.all("holds/", standing=False)) == 2


def test_a_reply_pauses_its_customer_before_it_is_read(world, api):
    world.import_books(Bill("1", "500.00"))
    text = "We dispute this invoice. The goods never arrived."
    [reply] = api.post("replies/", sender="ap@harbor.example", text=text)["results"]
    assert (reply["status"], world.case()["holds"]) == ("unread", ["reply"])
    world.tick()
    assert api.get(f"replies/{reply['id']}/")["reading"]["intent"] == "dispute"

    raw = world.email("Thanks.")
    answers = [api.ok("post", "replies/email/", raw, content_type="message/rfc822") for _ in "12"]
    assert answers[0] == answers[1]
    assert len(api.all("replies/")) == 2


def test_a_file_is_queued_once_and_then_polled(world, api):
    def upload(path):
        with path.open("rb") as file:
            headers = {"content_type": MULTIPART_CONTENT, "Idempotency-Key": path.name}
            return api.send("post", "imports/", {"file": file}, **headers)

    export = world.export(Bill("1", "500.00"))
    good, bad = upload(export), upload(world.file("nonsense"))
    assert (good.status_code, good.json()["status"]) == (202, "queued")
    assert upload(export).json() == good.json()
    import_for_merchant(merchant_id=world.merchant.pk)
    done = api.get(f"imports/{good.json()['id']}/")
    assert (done["status"], done["kind"], done["counts"]["added"]) == ("done", "receivables", 1)
    assert "file.csv" in api.get(f"imports/{bad.json()['id']}/")["error"]
    assert world.ledger("import.receivables")[0].actor == f"key:{api.id}"


def test_a_customers_details_contacts_and_policy(world, api):
    world.import_books(Bill("1", "500.00"))
    [customer] = api.all("customers/", name="harbor")
    at = f"customers/{customer['id']}/"
    assert api.ok("patch", at, {"language": "French"})["language"] == "fr"
    api.post(f"{at}contacts/", email="Boss@harbor.example", role="copy")
    left = api.ok("delete", f"contacts/{customer['contacts'][0]['id']}/", {})["contacts"]
    assert [(c["email"], c["role"]) for c in left] == [("boss@harbor.example", "copy")]

    api.ok("patch", "policy/", {"values": {"daily_cap": 5}})
    api.ok("patch", f"{at}policy/", {"values": {"contact": "never"}})
    theirs = world.run("policy", "--customer", HARBOR)
    assert (theirs["daily_cap"], theirs["contact"]) == (5, "never")
    assert api.get("policy/")["values"]["contact"] == "chase"
