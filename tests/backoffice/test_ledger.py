from datetime import date

from ledger.models import DecisionText
from tests.world import HARBOR


def test_a_decision_reads_in_money_and_names(world, approver, draft):
    (written,) = world.ledger("draft.written")

    page = approver.open("decision", written)

    for shown in (
        "Diplomat (rule)",
        "Engine templates",
        "Asking $480.00",
        "INV-1001 $480.00",
        "Confidence 100%",
        "Verdict Allow",
        draft.reasoning,
        HARBOR,
    ):
        assert shown in page
    assert "48000" not in page
    assert page.offers("draft", draft)


def test_the_ledger_is_searched_and_filtered(world, approver, draft):
    world.move_to(date(2026, 3, 14))
    approver.post("draft-approve", draft)
    (approved,), (created,) = world.ledger("draft.approved"), world.ledger("merchant.created")

    for query in (
        {"q": "harbor"},
        {"q": "POL-HOURS"},
        {"q": f"#{approved.sequence}"},
        {"verdict": "defer"},
        {"show": "messages"},
        {"customer_id": world.customer().pk},
    ):
        page = approver.open("ledger", **query)
        assert page.offers("decision", approved), query
        assert not page.offers("decision", created), query
    assert approver.user.email in page


def test_an_override_takes_effect_and_the_two_rows_name_each_other(world, approver, draft):
    (routed,) = world.ledger("case.routed")
    assert approver.open("ledger").offers("decision-override", routed)
    assert "required" in approver.post("decision-override", routed, answer="attorney")

    page = approver.post("decision-override", routed, answer="attorney", reason="They sued us.")

    (override,) = world.ledger("override")
    assert f"overrode this in row {override.sequence}" in page
    assert f"overrides row {routed.sequence}" in approver.open("decision", override)
    assert world.case()["route"] == "attorney"


def test_a_decision_with_no_other_answer_has_no_override(world, approver):
    (created,) = world.ledger("merchant.created")

    assert not approver.open("decision", created).offers("decision-override", created)


def test_a_row_whose_words_were_erased_can_still_be_read(world, approver, draft):
    (written,) = world.ledger("draft.written")
    DecisionText.objects.filter(decision=written).delete()

    assert "words were erased" in approver.open("decision", written)
    assert approver.open("ledger").offers("decision", written)
