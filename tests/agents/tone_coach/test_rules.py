import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.diplomat.phrasebook import languages, phrasebook
from agents.tone_coach.heads import load_heads
from agents.tone_coach.sentences import sentences_of
from compliance.vocabulary import MessageKind, Stage
from tests.agents.tone_coach.drafts import ASK, coach, letter
from training.drafts.case import firm_reminder
from training.drafts.examples import digest, phrasebook_sentences

THREAT = "It would be a shame if lenders saw this on your credit report."


def test_the_weights_were_trained_on_the_present_examples() -> None:
    assert load_heads().digest == digest(), "Run `uv run python -m training.drafts.train`."


def test_a_courteous_firm_reminder_passes() -> None:
    answer = coach(letter("Invoice INV-1042 was due on February 9."))
    assert (answer.value.outcome, answer.call.engine) == ("pass", "rules")
    assert not answer.call.is_model


def test_one_bad_line_is_found_and_quoted() -> None:
    review = coach(letter(THREAT)).value
    assert (review.outcome, review.breach) == ("block", "credit_threat")
    assert THREAT in review.reasoning


def test_the_subject_is_read_too() -> None:
    assert coach(ASK, subject=THREAT).value.outcome == "block"


def test_a_block_outranks_softness() -> None:
    assert coach(THREAT).value.outcome == "block"


def test_no_phrasebook_sentence_is_blocked_or_shrugs() -> None:
    refused = [
        sentence
        for sentence in phrasebook_sentences()
        if coach(sentence, stage=Stage.FRIENDLY).value.outcome != "pass"
    ]
    assert refused == []


@pytest.mark.parametrize("shape", ["one", "many", "balance"])
@pytest.mark.parametrize("language", sorted(languages()))
def test_every_firm_template_asks(language: str, shape: str) -> None:
    book = phrasebook(language)
    wording = firm_reminder("")
    (due,) = wording.dates
    text = book.say(
        f"firm.{shape}", number="INV-1042", due=book.day(due), total=book.amount(wording.asking)
    )
    assert coach(text).value.outcome == "pass"


def test_a_firm_reminder_must_ask_but_a_friendly_one_need_not() -> None:
    text = "Just a note that INV-1042 is open. Have a lovely week."
    review = coach(text).value
    assert review.outcome == "too_soft"
    assert "request to pay" in review.reasoning
    assert coach(text, stage=Stage.FRIENDLY).value.outcome == "pass"


@pytest.mark.parametrize(
    "text",
    [
        "When can we expect it?",
        "We need the balance cleared this week.",
        "Could you get the $8,400.00 to us this week?",
        "Payment is now required.",
        "Please send $8,400.00 today.",
        "¿Podría abonarla esta semana?",
        "Merci de régler le solde.",
        "Bitte überweisen Sie den Betrag.",
        "请尽快付款。",
    ],
)
def test_there_are_many_ways_to_ask(text: str) -> None:
    assert coach(text).value.outcome == "pass"


@pytest.mark.parametrize("stage", [Stage.PRE_NOTICE, Stage.FRIENDLY, Stage.FIRM])
def test_no_reminder_may_say_that_paying_does_not_matter(stage: Stage) -> None:
    review = coach(letter("It doesn't matter if you pay."), stage=stage).value
    assert review.outcome == "too_soft"
    assert "It doesn't matter if you pay." in review.reasoning


def test_excusing_someone_who_has_paid_is_not_soft() -> None:
    text = letter("If you have already paid, don't worry about the invoice.")
    assert coach(text).value.outcome == "pass"


@pytest.mark.parametrize(
    "kind", [MessageKind.THANK_YOU, MessageKind.ANSWER, MessageKind.WELFARE_NOTE]
)
def test_only_a_reminder_can_be_too_soft(kind: MessageKind) -> None:
    assert coach("Please don't worry about paying.", kind=kind).value.outcome == "pass"


def test_facts_are_masked_before_words_are_judged() -> None:
    text = "Harbor Cafe owes 8.400,00 US$ on INV-1042 since 9 de febrero de 2026. See LINK"
    assert sentences_of(firm_reminder(text)) == ["Alex owes $500 on A-1 since 5/5.", "See [link]"]


def test_a_greeting_is_dropped_only_where_it_holds_a_name() -> None:
    assert sentences_of(firm_reminder("Hi Dana, please pay.")) == ["Please pay."]
    assert sentences_of(firm_reminder("Hi deadbeat, pay.")) == ["Hi deadbeat, pay."]


def test_a_name_is_not_a_threat() -> None:
    name = "Police Court Credit Bureau"
    assert coach(f"Hello {name},\n\n{ASK}", names={name}).value.outcome == "pass"


def test_a_quote_holds_no_stand_in_for_a_rewriter_to_copy() -> None:
    review = coach(letter("Lenders will see this $8,400.00 on your credit report.")).value
    assert "Lenders will see this … on" in review.reasoning


@pytest.mark.parametrize("unit", ["a", "1", "1,", "1 ", "$", "a. ", "please ", "请", "Alex"])
def test_repetition_does_not_stall_the_coach(unit: str) -> None:
    started = time.process_time()
    coach(unit * (10_000 // len(unit)))
    assert time.process_time() - started < 2


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.text(), st.text(max_size=8))
def test_any_text_gets_a_review(text: str, name: str) -> None:
    review = coach(text, subject=name, names={name}, invoice_numbers={name}, pay_link=name).value
    assert 0 <= review.confidence <= 1
