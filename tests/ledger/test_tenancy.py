import pytest
from django.apps import apps

from cases.holds import place_hold
from cases.models import Customer
from compliance.vocabulary import HoldKind
from ledger.tenancy import UnscopedQuery
from tests.world import Bill, run_command

OURS = {"accounts", "api", "cases", "intake", "ledger", "outreach", "payments", "reports"}
SHARED_BY_MERCHANTS = {"User", "Merchant", "ResendEvent"}


@pytest.mark.parametrize(
    "model",
    [
        model
        for model in apps.get_models()
        if model.__module__.partition(".")[0] in OURS
        and model.__name__ not in SHARED_BY_MERCHANTS
        and not getattr(model, "is_shared", False)
    ],
)
def test_an_unscoped_query_fails_loudly(model):
    with pytest.raises(UnscopedQuery):
        model.objects.all()


def test_no_command_shows_or_touches_another_merchants_data(new_world):
    ours, theirs = new_world(), new_world(name="Southwind Trading")
    theirs.import_books(Bill("1001", "500.00"))
    theirs.tick()
    [their_draft] = theirs.drafts()

    assert ours.run("cases") == ours.drafts() == ours.run("worklist") == []
    assert "no such draft" in ours.refusal("approve", their_draft["id"])
    assert "no such draft" in ours.refusal("reject", their_draft["id"])
    assert (
        ours.pay("500.00", reference="1001", payer="Harbor Cafe LLC")["settlement"] == "UNMATCHED"
    )
    ours.import_books(Bill("7", "1.00"))

    assert theirs.outstanding() == "500.00"
    assert theirs.case()["holds"] == []
    assert theirs.drafts() == [their_draft]
    assert "several merchants" in run_command("cases").err


def test_a_use_case_cannot_be_handed_another_merchants_id(new_world):
    ours, theirs = new_world(), new_world(name="Southwind Trading")
    theirs.import_books(Bill("1001", "500.00"))
    with theirs.scope():
        their_customer = theirs.customer()

    with ours.scope(), pytest.raises(Customer.DoesNotExist):
        place_hold(
            kind=HoldKind.PAUSED, customer_id=their_customer.pk, reason="", **ours.by_operator
        )
