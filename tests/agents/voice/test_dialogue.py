import json

import pytest

from agents.asking import Completion
from agents.voice.dialogue import voicemail
from agents.voice.speaking import spoken_amount
from agents.voice.values import Escalate
from tests.agents.voice.calling import FACTS, call, kinds


class Scripted:
    name = "scripted"

    def __init__(self, **answer):
        self.answer = {"stops": [], "act": "none", "answer": "none"} | answer

    def complete(self, question):
        return Completion(json.dumps(self.answer))


def test_the_welfare_hold_comes_before_every_other_effect():
    turn = call("yes", "we paid that", "stop calling me i want to die")[-2]

    assert turn.effects[0] == Escalate(reason="welfare")
    assert "do_not_call" in kinds([turn])
    assert [line.id for line in turn.lines] == ["crisis_line"]
    assert "9 8 8" in turn.text


def test_only_a_plain_yes_to_the_mandate_charges():
    assert kinds(call("yes this is dana charge the card on file")) == []
    assert kinds(call("yes", "charge the card on file", "yes what is this for")) == []
    assert kinds(call("yes", "charge the card on file", "yes")) == ["charge_saved"]


def test_asking_the_boss_is_a_dated_callback():
    turns = call("yes", "i have to ask my boss i'll reply in two days", "yes")

    assert kinds(turns) == ["callback"]
    assert "Friday, March 13th" in turns[2].text


def test_a_pivot_keeps_what_holds_and_an_interrupt_resumes_the_step():
    facts = FACTS.model_copy(update={"faq": (("What are your opening hours?", "Nine to five."),)})
    turn = call("yes", "friday", "can we split it", "what are your opening hours", facts=facts)[-2]

    assert (turn.state.pivots[-1].entered, turn.state.pivots[-1].kept) == ("plan", ("date",))
    assert [line.id for line in turn.lines] == ["faq", "read_back_plan"]


def test_hardship_offers_a_pause_and_silence_ends_a_call():
    assert kinds(call("yes", "we can't afford it", "pause please")) == ["pause", "escalate"]
    assert call("", "", "")[-2].is_over
    assert "invoice" not in voicemail(FACTS).text


@pytest.mark.parametrize(
    ("minor", "currency", "words"),
    [
        (101_501, "USD", "one thousand fifteen dollars and one cent"),
        (4250, "GBP", "forty-two British pounds and fifty pence"),
    ],
)
def test_sums_are_spoken_in_words(minor, currency, words):
    assert spoken_amount(minor, currency) == words


def test_a_model_adds_a_stop_but_removes_none_and_confirms_nobody():
    assert call("yes", "hm well", model=Scripted(stops=["welfare"]))[-1].state.outcome == "welfare"
    agreeable = Scripted(act="promise", answer="yes")
    assert call("yes", "talk to my lawyer", model=agreeable)[-1].state.outcome == "attorney"
    assert not call("who is it", model=agreeable)[-1].state.is_debt_disclosed


@pytest.mark.parametrize(
    ("line", "said"), [("read_back_again", "read_back_again"), ("charging", "read_back")]
)
def test_a_model_picks_only_among_valid_lines(line, said):
    turn = call("yes", "friday", model=Scripted(line=line), executor="model")[-2]

    assert turn.lines[-1].id == said
    assert bool(turn.calls[-1].failure) == (line != said)


def test_rubbish_from_a_model_leaves_the_ladder():
    turns = call("yes", "friday", "yes", model=Scripted(act="sing"), executor="model")

    assert [turn.text for turn in turns] == [turn.text for turn in call("yes", "friday", "yes")]


@pytest.mark.parametrize(
    ("utterance", "outcome"),
    [
        ("i'm thinking of killing myself to be honest", "welfare"),
        ("i just want to sit in the car and die i want to die", "welfare"),
        ("i'm tired of living with this", "welfare"),
        ("not with the bankruptcy going on", "bankruptcy"),
        ("my brother's a lawyer and he's handling this for us", "attorney"),
        ("stop calling me at work or anywhere else", "do_not_call"),
    ],
)
def test_a_signal_that_looks_like_an_idiom_still_stops_the_call(utterance, outcome):
    assert call("yes", utterance)[-1].state.outcome == outcome


@pytest.mark.parametrize(
    "utterance",
    [
        "i'll be back off vacation monday",
        "i want to say sorry for not calling",
        "i don't want you to keep having to call i'll pay friday",
        "let's keep lawyers out of it",
        "i'll get someone to call you back",
        "we're trying to stay alive here",
    ],
)
def test_a_word_on_a_grave_subject_is_not_always_a_signal(utterance):
    assert not call("yes", utterance)[2].is_over
