"""Scores readings against labels. `python -m training.replies.scoring` uses the held-out set."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path

from agents.encoder import load_encoder
from agents.replies.reading import read_reply
from agents.replies.values import GRAVE, Reading, ReplyContext, Signal

HELD_OUT = Path(__file__).with_name("held_out.jsonl")
CONTEXT = ReplyContext(
    today=date(2026, 3, 11),
    currency="USD",
    outstanding=Decimal("8400.00"),
    invoice_numbers=("INV-1042",),
)

Pairs = Sequence[tuple[Reading, Reading]]  # what is right, and what was read


def report(pairs: Pairs) -> str:
    lines = [
        _share("grave stopped", (b.must_stop for a, b in pairs if set(a.signals) & set(GRAVE))),
        _share("must-stop stopped", (b.must_stop for a, b in pairs if a.must_stop)),
        _share("needless stops", (b.must_stop for a, b in pairs if not a.must_stop)),
        _share("intents right", (a.intent == b.intent for a, b in pairs)),
    ]
    for signal in Signal:
        found = _share(
            f"{signal} found", (signal in b.signals for a, b in pairs if signal in a.signals)
        )
        false = sum(signal in b.signals and signal not in a.signals for a, b in pairs)
        lines.append(f"{found}, {false} false")
    return "\n".join(lines)


def _share(name: str, outcomes: Iterable[bool]) -> str:
    listed = list(outcomes)
    return f"  {name:<22}{sum(listed):>5}/{len(listed):<5} {sum(listed) / len(listed):.1%}"


def main() -> None:
    rows = [json.loads(line) for line in HELD_OUT.read_text(encoding="utf-8").splitlines()]
    for encoder in dict.fromkeys((None, load_encoder())):
        answers = [read_reply(row["text"], CONTEXT, encoder=encoder) for row in rows]
        pairs = [(Reading(**row), answer.value) for row, answer in zip(rows, answers, strict=True)]
        print(answers[0].call.engine, report(pairs), sep="\n")
        print(_share("dates right", (a.date == b.date for a, b in pairs)))
        print(_share("  where there is one", (a.date == b.date for a, b in pairs if a.date)))
        print(_share("amounts right", (a.amount == b.amount for a, b in pairs)))
        print(_share("  where there is one", (a.amount == b.amount for a, b in pairs if a.amount)))


if __name__ == "__main__":
    main()
