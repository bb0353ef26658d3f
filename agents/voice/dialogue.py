"""The door to a call. Each function is pure: the caller stores the state and acts on the turn."""

from typing import TYPE_CHECKING

from agents.asking import Model
from agents.redaction import redact_cards
from agents.voice.by_model import Consultation
from agents.voice.graph import load_graph
from agents.voice.listening import listen
from agents.voice.machine import Walk
from agents.voice.values import CallFacts, CallState, Executor, Turn

if TYPE_CHECKING:
    from agents.encoder import Encoder

_MOST_CHARACTERS = 4000  # several minutes of speech


def begin(facts: CallFacts) -> Turn:
    walk = Walk(load_graph(), CallState(), facts)
    walk.start(walk.graph.start)
    return walk.turn()


def hear(
    state: CallState,
    facts: CallFacts,
    utterance: str,
    *,
    model: Model | None = None,
    executor: Executor = "ladder",
    encoder: "Encoder | None" = None,
) -> Turn:
    """An empty utterance is silence. Once the call is over, only a stop is still acted on."""
    utterance = redact_cards(utterance.strip()[:_MOST_CHARACTERS])
    asked = Consultation(model, state, facts, utterance) if model and utterance else None
    choose = asked.choose if asked and executor == "model" else None
    walk = Walk(load_graph(), state, facts, utterance=utterance, choose=choose)
    if any(character.isalnum() for character in utterance):
        heard = listen(utterance, state, facts, encoder.encode if encoder else None)
        walk.hear(asked.add_to(heard) if asked else heard)
    else:
        walk.hear_silence()
    return walk.turn().model_copy(update={"calls": tuple(asked.calls) if asked else ()})


def hang_up(state: CallState, facts: CallFacts) -> Turn:
    """Call it however a call ends: a callback or a claim of payment may still be uncommitted."""
    walk = Walk(load_graph(), state, facts)
    walk.cut_short()
    return walk.turn()


def voicemail(facts: CallFacts) -> Turn:
    walk = Walk(load_graph(), CallState(), facts)
    walk.start("voicemail")
    return walk.turn()
