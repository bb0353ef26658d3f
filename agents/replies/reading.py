"""Reads a customer's reply with the best engine at hand."""

from dataclasses import replace

from agents.answers import Answer, Call, by_rules
from agents.asking import Model
from agents.encoder import Encoder
from agents.replies.by_model import read_by_model
from agents.replies.details import ABOUT_A_PAYMENT
from agents.replies.local import in_order, read_locally, too_long
from agents.replies.opt_out import opts_out_in_quote, opts_out_in_subject
from agents.replies.own_words import Parts, part
from agents.replies.signal_rules import signals_in
from agents.replies.values import Intent, Reading, ReplyContext, Signal

VERSION = "replies-local-2"

_MOST_CHARACTERS = 100_000  # of the text, and of the quote
_MOST_FOR_A_MODEL = 30_000
_MOST_IN_A_SUBJECT = 1000


def read_reply(
    text: str,
    context: ReplyContext,
    *,
    quoted: str = "",
    subject: str = "",
    model: Model | None = None,
    encoder: Encoder | None = None,
) -> Answer[Reading]:
    """`quoted` is searched only for an opt-out."""
    parts = part(_ends_of(text, _MOST_CHARACTERS))
    is_cut = max(len(text), len(quoted)) > _MOST_CHARACTERS or len(subject) > _MOST_IN_A_SUBJECT
    subject = _ends_of(subject, _MOST_IN_A_SUBJECT)
    if is_cut:
        answer = by_rules(lambda: too_long(parts), version=VERSION)
    else:
        answer = _read_without_a_model(parts, context, encoder)
        if model and 0 < len(parts.own) <= _MOST_FOR_A_MODEL:
            asked = read_by_model(model, parts.own, subject, context, answer.value)
            answer = answer.after(asked) if isinstance(asked, Call) else asked.after(*answer.failed)
    signals = {*answer.value.signals, *(signals_in(subject) & {Signal.WELFARE, Signal.INJECTION})}
    quotes = (parts.quoted, _ends_of(quoted, _MOST_CHARACTERS))
    if opts_out_in_subject(subject) or any(map(opts_out_in_quote, quotes)):
        signals.add(Signal.CEASE_CONTACT)
    reading = answer.value.model_copy(update={"signals": in_order(signals)})
    return replace(answer, value=_disarmed(reading))


def _ends_of(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}\n{text[-most // 2 :]}"


def _read_without_a_model(
    parts: Parts, context: ReplyContext, encoder: Encoder | None
) -> Answer[Reading]:
    failed = []
    if encoder:
        engine = f"rules+{encoder.name}"
        try:
            return by_rules(
                lambda: read_locally(parts, context, encoder.encode), version=VERSION, engine=engine
            )
        except Exception as error:  # such as a folder that holds some other encoder
            failed.append(
                Call(engine, VERSION, 0, failure=f"{type(error).__name__}: {error}"[:300])
            )
    return by_rules(lambda: read_locally(parts, context, None), version=VERSION).after(*failed)


def _disarmed(reading: Reading) -> Reading:
    """Text that gives orders to a machine is never taken for a promise or a payment."""
    if Signal.INJECTION not in reading.signals:
        return reading
    if reading.intent not in (*ABOUT_A_PAYMENT, Intent.AUTO_REPLY):
        return reading
    return Reading(
        intent=Intent.OTHER,
        signals=reading.signals,
        invoice_numbers=reading.invoice_numbers,
        is_understood=False,
        confidence=0,
        reasoning="The reply tries to instruct an AI, so a person must judge what it claims.",
    )
