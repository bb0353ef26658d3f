import json

import pytest

from accounts.merchants import change_settings, set_paused
from accounts.models import Merchant, User
from accounts.policies import change_policy
from accounts.roles import NotAllowed
from compliance.money import Money
from outreach.review import approve_drafts
from payments.receipts import record_receipt
from tests.world import Bill, run_command


def init(*flags):
    return run_command(
        "init", "--name", "Kite & Co", "--email", "Own@Kite.example", *flags, "--json"
    )


@pytest.mark.parametrize(
    ("flags", "country"),
    [
        (["--timezone", "europe/london"], "GB"),
        (["--timezone", "UTC"], "US"),
        (["--timezone", "UTC", "--currency", "aud"], "AU"),
        (["--timezone", "UTC", "--country", "ie"], "IE"),
    ],
)
def test_init_makes_a_merchant_with_an_owner_and_a_likely_country(db, flags, country):
    assert json.loads(init(*flags).out)["merchant"] == "kite-co"

    assert json.loads(run_command("--json", "merchant").out)["country"] == country
    assert json.loads(run_command("member", "--json").out) == [
        {"email": "own@kite.example", "role": "owner"}
    ]


@pytest.mark.parametrize(
    "flags",
    [
        ["--timezone", "Mars/Olympus"],
        ["--currency", "DOLLARS"],
        ["--email", "nobody"],
        ["--name", " "],
    ],
)
def test_init_refuses_bad_details_and_stores_nothing(db, flags):
    result = init(*flags)

    assert result.status == 1
    assert (flags[1].strip() or "name") in result.err
    assert not Merchant.objects.exists()
    assert not User.objects.exists()


def test_each_role_may_do_what_the_one_below_may_and_more(world):
    world.import_books(Bill("1001", "500.00"))
    world.tick()
    draft_ids = [world.draft().pk]

    for refused in (
        lambda: approve_drafts(draft_ids=draft_ids, **world.by("viewer")),
        lambda: record_receipt(amount=Money(1, "USD"), **world.by("viewer")),
        lambda: change_policy(values={"daily_cap": 5}, **world.by("approver")),
        lambda: change_settings(values={"bank_details": "Mine"}, **world.by("approver")),
        lambda: set_paused(paused=False, **world.by("approver")),
    ):
        with pytest.raises(NotAllowed):
            refused()
    assert approve_drafts(draft_ids=draft_ids, **world.by("approver")).done == draft_ids
    assert change_policy(values={"daily_cap": 5}, **world.by("owner")).general.daily_cap == 5


def test_the_last_owner_cannot_leave(world):
    assert "needs an owner" in world.refusal("member", world.owner_email, "--remove")
    assert "needs an owner" in world.refusal("member", world.owner_email, "--role", "viewer")
    assert world.run("member") == [{"email": world.owner_email, "role": "owner"}]
