"""Reads a customer's reply."""

from agents.answers import Answer, by_rules
from agents.asking import Model
from agents.encoder import Encoder
from agents.replies.intent_rules import PRECEDENCE, intents_in
from agents.replies.own_words import part
from agents.replies.signal_rules import is_bare_stop, signals_in
from agents.replies.values import Intent, Reading, ReplyContext, Signal


def read_reply(
    text: str,
    context: ReplyContext,
    *,
    quoted: str = "",
    subject: str = "",
    model: Model | None = None,
    encoder: Encoder | None = None,
) -> Answer[Reading]:
    return by_rules(lambda: _read(text, subject), version="replies-rules-1")


def _read(text: str, subject: str) -> Reading:
    sentences = part(text).sentences
    signals = {signal for sentence in sentences for signal in signals_in(sentence)}
    if any(map(is_bare_stop, (subject, *sentences))):
        signals.add(Signal.CEASE_CONTACT)
    intents = {intent for sentence in sentences for intent in intents_in(sentence)}
    if signals & {Signal.WELFARE, Signal.BANKRUPTCY}:
        intents.add(Intent.HARDSHIP)
    return Reading(
        intent=next((intent for intent in PRECEDENCE if intent in intents), Intent.OTHER),
        signals=tuple(signal for signal in Signal if signal in signals),
        is_understood=bool(intents or signals) and Signal.INJECTION not in signals,
    )
