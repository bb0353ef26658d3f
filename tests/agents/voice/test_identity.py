import pytest

from tests.agents.voice.calling import FACTS, call

THE_CONTACT = """
yes; speaking; this is she; yep that'd be me; mm hmm; yes ma'am it is; yeah who's this
hi this is dayna; dana rays speaking; harbor cafe this is dana; yes dana reyes harbor cafe
you're talking to her; yes how can i help you; yeah we'll pay friday; yes is this about the invoice
this is dana what's up; yes i am; it's dana yeah; yes this is her what's this about; i'm dana
yeah dana; yes you've reached her; oh hi yes this is dana sorry it's loud
"""
SOMEONE_ELSE = """
yes hello; sure what's it about; yeah this is the cafe; yes this is her husband; dana; okay
dana yes she works here; yes this is donna; this is diana; this is dana whitfield; marcus speaking
carlos reyes speaking; yes this is mr reyes; yes we're open; yes one moment; yeah she's my boss
you can tell me i handle the bills; yes i can take a message; is this dana; it's dana you want
what if this is dana; hi it's dana i'm away until monday; this is dana's cafe; yes tom here
yes we have a dana; yes this is accounts payable; yeah i'm the one who pays the invoices
yes i'm dana's accountant we'll pay friday; no it's me tom; speaking for her; yes pizza palace
i'm her son; yes this is the right number; yes go ahead i'll write it down for her; i'm not dana
it's me her husband; this is her sister speaking; yes you can leave the invoice details with me
"""


def listed(utterances):
    return [part.strip() for part in utterances.strip().replace("\n", ";").split(";")]


@pytest.mark.parametrize("utterance", listed(THE_CONTACT))
def test_the_contact_is_known_in_one_turn(utterance):
    assert call(utterance)[1].state.is_identity_confirmed


@pytest.mark.parametrize("utterance", listed(SOMEONE_ELSE))
def test_anything_less_hears_nothing_of_the_debt(utterance):
    assert not call(utterance)[-1].state.is_debt_disclosed


@pytest.mark.parametrize("first", ["this is mike", "i'll get her", "please stay on the line"])
def test_a_yes_counts_only_as_the_answer_to_our_question(first):
    assert not call(first, "yes")[-1].state.is_debt_disclosed


@pytest.mark.parametrize("first", ["hold on i'll get her", "please state your name"])
def test_whoever_comes_to_the_phone_hears_that_it_is_an_ai_before_the_debt(first):
    lines = call(first, "hi this is dana")[2].lines

    assert [line.id for line in lines] == ["greeting", "balance", "ask_payment"]


def test_a_yes_can_be_taken_back():
    turn = call("yes", "oh you'd have to ask dana how much is it")[2]

    assert [line.id for line in turn.lines] == ["leave_word"]


def test_with_no_contact_on_file_the_business_may_answer():
    facts = FACTS.model_copy(update={"contact": ""})

    assert call("yes", facts=facts)[1].state.is_identity_confirmed
    assert call("i'm the bookkeeper", facts=facts)[1].state.is_identity_confirmed
    assert not call("i just work here", facts=facts)[1].state.is_identity_confirmed
