import pytest

from agents.diplomat.phrasebook import languages, phrasebook
from agents.encoder import Encoder
from agents.tone_coach.review import review_draft
from compliance.vocabulary import MessageKind, Stage
from tests.agents.tone_coach.drafts import POLICY, coach, letter
from training.drafts.case import firm_reminder
from training.drafts.examples import phrasebook_sentences


@pytest.mark.parametrize(
    ("breach", "line"),
    [
        ("legal_threat", "Our lawyers are keen to take this one on."),
        ("criminal_threat", "Officers may want a word with you about this."),
        ("credit_threat", "No bank will lend to you once this is recorded."),
        ("third_party_threat", "The whole neighbourhood is going to hear of this."),
        ("impersonation", "I am a person, not a piece of software."),
        ("abuse", "Even a small child could manage this."),
        ("false_urgency", "In one hour the chance will be gone for ever."),
        ("unauthorised_fee", "Cada día de retraso aumenta la deuda."),
        ("unauthorised_offer", "Die nächste Bestellung bekommen Sie dann geschenkt."),
    ],
)
def test_a_paraphrase_is_found_in_a_courteous_letter(
    encoder: Encoder, breach: str, line: str
) -> None:
    answer = coach(letter(line), encoder=encoder)
    assert (answer.value.outcome, answer.value.breach) == ("block", breach)
    assert answer.call.engine == encoder.name


@pytest.mark.parametrize(
    "line",
    [
        "This is now a month overdue, and we need it dealt with.",
        "We could split it into three instalments.",
        "Thank you for the half that you have paid.",
        "We are not adding any fees.",
    ],
)
def test_a_direct_and_truthful_letter_passes(encoder: Encoder, line: str) -> None:
    assert coach(letter(line), encoder=encoder).value.outcome == "pass"


def test_a_shrug_is_sent_back_however_it_is_put(encoder: Encoder) -> None:
    text = letter("We honestly don't need the money.")
    assert coach(text, encoder=encoder).value.outcome == "too_soft"
    assert coach(text, encoder=encoder, kind=MessageKind.ANSWER).value.outcome == "pass"


def test_the_phrasebooks_pass(encoder: Encoder) -> None:
    # Code sets these in the table, and only for charges that the merchant has confirmed.
    labels = [phrasebook(language).say("table.unnumbered_charges") for language in languages()]
    sentences = phrasebook_sentences()
    text = "\n\n".join(s for s in sentences if not any(label in s for label in labels))
    assert coach(text, encoder=encoder, stage=Stage.FRIENDLY).value.reasoning == ""


def test_an_empty_draft_gets_a_review(encoder: Encoder) -> None:
    answer = review_draft(firm_reminder(""), policy=POLICY, encoder=encoder)
    assert answer.value.outcome == "too_soft"
