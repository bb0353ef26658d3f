import json
from pathlib import Path

from agents.voice.dialogue import begin, hang_up, hear
from agents.voice.values import CallState, SavedMethod
from rehearsal.evals.calls import CALL_FACTS

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
CALLS = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]
FACTS = CALL_FACTS.model_copy(update={"saved_method": SavedMethod(kind="card", last4="4242")})


def call(*utterances, facts=FACTS, **engines):
    """Every turn, from the greeting to the hang-up. The state is stored between them."""
    turns = [begin(facts)]
    for utterance in utterances:
        state = CallState.model_validate_json(turns[-1].state.model_dump_json())
        turns.append(hear(state, facts, utterance, **engines))
    return [*turns, hang_up(turns[-1].state, facts)]


def kinds(turns):
    return [effect.kind for turn in turns for effect in turn.effects]
