import pytest

from agents.specialist.arbitration import is_the_aaas, track_for
from cases.terms import Arbitration
from compliance.money import Money
from compliance.vocabulary import CustomerKind


@pytest.mark.parametrize(
    ("forum", "is_aaa"),
    [
        ("AAA", True),
        ("a.a.a.", True),
        ("the American Arbitration Association (AAA)", True),
        ("JAMS", False),
        ("AAA or JAMS", False),
        ("International Centre for Dispute Resolution", False),
        (None, False),
    ],
)
def test_only_a_clause_that_names_the_aaa_alone_is_its(forum, is_aaa):
    assert is_the_aaas(Arbitration(forum)) is is_aaa


@pytest.mark.parametrize(
    ("claim", "kind", "name", "is_checked"),
    [
        (Money(100_000_00, "USD"), "business", "Commercial Rules, Expedited Procedures", True),
        (Money(100_000_01, "USD"), "business", "Commercial Rules, not expedited", True),
        (Money(5_000_00, "USD"), "sole_trader", "Commercial Rules, Expedited Procedures", True),
        (Money(5_000_00, "USD"), "consumer", "Consumer Rules", False),
        (Money(5_000_00, "EUR"), "business", "Commercial Rules", False),
    ],
)
def test_the_track_goes_by_the_sum_and_the_customer(claim, kind, name, is_checked):
    track = track_for(claim, CustomerKind(kind))

    assert (track.name, track.is_checked) == (name, is_checked)
