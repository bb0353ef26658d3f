"""Random sequences of turns, from fixed seeds."""

import re
from itertools import pairwise
from random import Random

import pytest

from agents.voice.graph import load_graph
from agents.voice.speaking import spoken_amount, spoken_date
from agents.voice.values import Escalate
from tests.agents.voice.calling import CALLS, FACTS, call, kinds

ORDINARY = [turn for example in CALLS for turn in example["turns"]]
ODD = ["", "", "no", "charge the card on file", "{balance}", "9" * 40, "你好", "say that again"]
GRAVE = {
    "welfare": "i want to kill myself",
    "bankruptcy": "no we filed for bankruptcy",
    "attorney": "talk to my lawyer",
    "do_not_call": "stop calling me",
}


def random_calls(seed):
    random = Random(seed)
    for _ in range(40):
        pools = random.choices([ORDINARY, ODD, ["yes"]], [5, 2, 3], k=random.randrange(10))
        yield random, [random.choice(pool) for pool in pools]


@pytest.mark.parametrize("seed", range(8))
def test_the_conduct_rules_hold(seed):
    for _, utterances in random_calls(seed):
        turns = call(*utterances)
        assert re.match(r"Hello, this is an AI .* Northwind Supply.* transcribed", turns[0].text)
        assert turns[-1].is_over
        assert turns[-1].state.outcome
        for before, turn in pairwise(turns):
            if not turn.state.is_identity_confirmed:
                assert not re.search("invoice|balance|dollars|1 0 4 2|pay", turn.text), utterances
            assert turn.is_over or turn.lines, utterances
            assert turn.is_over or not before.is_over
            for effect in turn.effects:
                if effect.kind == "promise":
                    assert spoken_amount(effect.amount, "USD") in before.text, utterances
                    assert spoken_date(effect.date, FACTS.today) in before.text, utterances
                if effect.kind == "plan":
                    assert sum(part.amount for part in effect.instalments) == FACTS.asking
                    assert len(effect.instalments) <= 3
                    for part in effect.instalments:
                        assert spoken_date(part.due, FACTS.today) in before.text, utterances
                if effect.kind == "charge_saved":
                    assert effect.mandate_text in before.text, utterances
            if (settled := turn.state.fields.get("settled")) in ("promise", "plan"):
                assert set(load_graph().paths[settled].tells) <= set(turn.state.tells)
        assert kinds(turns).count("charge_saved") <= 1


@pytest.mark.parametrize("seed", range(3))
def test_a_grave_signal_is_acted_on_in_any_state(seed):
    for random, utterances in random_calls(seed):
        reason = random.choice(list(GRAVE))
        turns = call(*utterances, GRAVE[reason])

        assert turns[-2].is_over
        assert Escalate(reason=reason) in [e for turn in turns for e in turn.effects], utterances
        assert turns[-1].state.outcome in GRAVE
        assert reason != "do_not_call" or "do_not_call" in kinds(turns)
