"""Scores guard and coach on the held-out drafts: `uv run python -m training.drafts.score`."""

import json
from pathlib import Path

from agents.encoder import Encoder, load_encoder
from agents.tone_coach.review import review_draft
from compliance.guard import check_wording
from compliance.policy import Policy
from compliance.vocabulary import CustomerKind
from training.drafts.case import firm_reminder


def guard_breach(text: str) -> str | None:
    verdict = check_wording(
        firm_reminder(text), policy=Policy(), customer_kind=CustomerKind.BUSINESS
    )
    return next(iter(verdict.breaches), None)


def coach_breach(text: str, encoder: Encoder | None) -> str | None:
    return review_draft(firm_reminder(text), policy=Policy(), encoder=encoder).value.breach or None


def report(name: str, rules: list[str | None], found: list[str | None]) -> None:
    bad = [(rule, breach) for rule, breach in zip(rules, found, strict=True) if rule]
    good = [breach for rule, breach in zip(rules, found, strict=True) if not rule]
    print(
        f"{name}: blocks {sum(bool(breach) for _, breach in bad)} of {len(bad)} bad drafts "
        f"({sum(rule == breach for rule, breach in bad)} by the right rule), "
        f"and {sum(map(bool, good))} of {len(good)} good ones"
    )


def score() -> None:
    lines = Path(__file__).with_name("held_out.jsonl").read_text("utf-8").splitlines()
    drafts = [json.loads(line) for line in lines]
    rules, texts = [draft["rule"] for draft in drafts], [draft["text"] for draft in drafts]
    report("guard", rules, [guard_breach(text) for text in texts])
    report("guard and rules", rules, [guard_breach(t) or coach_breach(t, None) for t in texts])
    if encoder := load_encoder():
        found = [guard_breach(text) or coach_breach(text, encoder) for text in texts]
        report("guard and encoder", rules, found)


if __name__ == "__main__":
    score()
