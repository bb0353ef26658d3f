import pytest

from compliance.vocabulary import HoldKind
from outreach.override import BadOverride, answers_for, override
from tests.world import Bill


def correct(world, action, answer):
    decision = world.ledger(action)[-1]
    override(decision_id=decision.pk, answer=answer, reason="I know them.", **world.by("approver"))
    assert world.ledger("override")[-1].overrides == decision.sequence
    assert world.run("verify")["ok"]


@pytest.fixture
def drafted(world):
    world.import_books(Bill("1001", "500.00"))
    world.tick()
    return world


def test_a_route(drafted):
    correct(drafted, "case.routed", "attorney")

    assert (drafted.case()["route"], drafted.chase()) == ("attorney", 0)


def test_a_draft_gives_way_to_another_stage(drafted):
    correct(drafted, "draft.written", "firm")

    drafted.chase()
    drafted.wait(days=5)
    drafted.chase()
    assert drafted.stages() == ["firm"]


def test_an_approval_is_taken_back_before_it_leaves(drafted):
    drafted.run("approve", "--all")

    correct(drafted, "draft.approved", "wait")

    assert drafted.chase() == 0


def test_a_wait_gives_way_to_a_reminder_but_the_guard_still_has_the_last_word(world):
    world.import_books(Bill("1001", "500.00", due=-2))
    world.tick()
    world.hold(HoldKind.DISPUTE)

    correct(world, "case.waiting", "friendly")
    assert world.chase() == 0

    correct(world, "hold.placed", "lift")
    assert world.chase() == 1


def test_a_match_is_undone_and_the_money_waits_for_a_person(drafted):
    drafted.pay("499.00", reference="1001")

    correct(drafted, "receipt.matched", "unmatch")

    assert (drafted.outstanding(), drafted.case()["holds"]) == ("500.00", ["unclaimed_cash"])
    assert drafted.worklist() == ["unclaimed_money"]


def test_what_was_sent_can_only_pause_the_case(drafted):
    drafted.chase()
    assert list(answers_for(drafted.ledger("delivery.sent")[0])) == ["pause"]
    with pytest.raises(BadOverride):
        correct(drafted, "delivery.sent", "wait")

    correct(drafted, "delivery.sent", "pause")

    assert drafted.case()["holds"] == ["paused"]
