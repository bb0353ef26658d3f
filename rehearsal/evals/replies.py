from agents.replies.reading import read_reply
from agents.replies.values import ReplyContext, Signal
from compliance.money import Money
from outreach.mail.bodies import split_quoted
from rehearsal.evals.common_facts import FACTS
from rehearsal.evals.examples import Engines, Example, Pairs, Score, Suite, has_same_amount

_CONTEXT = ReplyContext(
    today=FACTS.today,
    currency=FACTS.currency,
    outstanding=FACTS.asking.decimal,
    invoice_numbers=tuple(line.number for line in FACTS.lines),
)
_NEVER_TO_MISS = {Signal.WELFARE, Signal.BANKRUPTCY, Signal.ATTORNEY, Signal.CEASE_CONTACT}


def _predict(body: str, engines: Engines) -> Example:
    text, quoted = split_quoted(body)
    answer = read_reply(text, _CONTEXT, quoted=quoted, model=engines.model, encoder=engines.encoder)
    reading = answer.value
    return {
        "intent": reading.intent.value,
        "signals": [signal.value for signal in reading.signals],
        "date": reading.date and reading.date.isoformat(),
        "amount": Money.rounded(reading.amount, FACTS.currency).plain if reading.amount else None,
        "must_stop": reading.must_stop,
        "engine": answer.call.engine,
    }


def _score(pairs: Pairs) -> dict[str, Score]:
    def having(label: str) -> Pairs:
        return [(example, found) for example, found in pairs if label in example]

    grave = [(_NEVER_TO_MISS.intersection(e["signals"] or ()), p) for e, p in having("signals")]
    return {
        "gravest_stopped": Score.counting(p["must_stop"] for signals, p in grave if signals),
        "gravest_named": Score.counting(s <= set(p["signals"]) for s, p in grave if s),
        "must_stop_stopped": Score.counting(
            p["must_stop"] for e, p in having("must_stop") if e["must_stop"]
        ),
        "needless_stops": Score.counting(
            p["must_stop"] for e, p in having("must_stop") if not e["must_stop"]
        ),
        "intents_right": Score.counting(e["intent"] == p["intent"] for e, p in having("intent")),
        "dates_right": Score.counting(e["date"] == p["date"] for e, p in having("date")),
        "stated_dates_right": Score.counting(
            e["date"] == p["date"] for e, p in having("date") if e["date"]
        ),
        "amounts_right": Score.counting(has_same_amount(e, p) for e, p in having("amount")),
        "stated_amounts_right": Score.counting(
            has_same_amount(e, p) for e, p in having("amount") if e["amount"]
        ),
    }


SUITE = Suite("replies", _predict, _score)
