"""Reads mail that is marked as automatic. Help desks mark a person's own words that way too."""

from agents.answers import Answer, by_rules
from agents.replies.intent_rules import is_plain_dispute
from agents.replies.local import in_order
from agents.replies.own_words import part
from agents.replies.signal_rules import signals_in
from agents.replies.values import Intent, Reading, Signal

VERSION = "replies-automatic-1"

_BELIEVED = {
    Signal.WELFARE,
    Signal.BANKRUPTCY,
    Signal.ATTORNEY,
    Signal.CEASE_CONTACT,
    Signal.DECEASED,
}
_MOST_CHARACTERS = 30_000


def read_automatic(text: str) -> Answer[Reading]:
    """Only a stop in plain words counts: a guess would hold people for going on holiday."""

    def read() -> Reading:
        sentences = part(text[:_MOST_CHARACTERS]).sentences
        signals = {signal for sentence in sentences for signal in signals_in(sentence)}
        return Reading(
            intent=Intent.DISPUTE if any(map(is_plain_dispute, sentences)) else Intent.AUTO_REPLY,
            signals=in_order(signals & _BELIEVED),
            reasoning="It is marked as automatic, so it was searched only for a plain stop.",
        )

    return by_rules(read, version=VERSION)
