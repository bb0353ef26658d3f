"""The Diplomat's words when no model writes them."""

import re

from agents.diplomat.facts import Facts, Words
from agents.diplomat.phrasebook import Phrasebook, phrasebook
from compliance.policy import OwnWords
from compliance.refusal import Refusal
from compliance.vocabulary import Stage

ENGINE = "templates"
VERSION = "1"
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class DoesNotFit(Refusal):
    pass


def placeholders(facts: Facts) -> dict[str, str]:
    """The facts that words may name, as the reader's language writes them."""
    book, first = phrasebook(facts.locale), next(iter(facts.lines), None)
    days = {
        "due": first and first.due,
        "reminded": facts.last_reminder_on,
        "promised": facts.promised_for,
    }
    values = {
        "merchant": facts.sender.name,
        "customer": facts.customer,
        "contact": facts.contact,
        "number": first.number if first else "",
        "total": book.amount(facts.asking),
    }
    return values | {name: book.day(day) for name, day in days.items() if day}


def write_from_template(facts: Facts) -> Words:
    book, values = phrasebook(facts.locale), placeholders(facts)
    section = facts.purpose or facts.stage or facts.kind
    shape = "text" if facts.purpose else _shape(facts)
    subject = "subject.private" if facts.is_private_person else f"{section}.subject_{shape}"
    greeting = book.say("greeting.person" if facts.contact else "greeting.company", **values)
    message = [*_lead(facts, book, values), book.say(f"{section}.{shape}", **values)]
    closing = [book.say(f"{section}.closing"), book.say("sign_off.text", **values)]
    return Words(
        subject=book.say(subject, **values),
        opening=f"{greeting}\n\n{' '.join(message)}",
        closing="\n\n".join(closing),
    )


def own_placeholders(facts: Facts) -> dict[str, str]:
    """Those that are true of the whole message."""
    values = placeholders(facts) | {"contact": facts.contact or facts.customer}
    untrue = {"promised"} if _shape(facts) == "one" else {"promised", "number", "due"}
    if facts.stage is None:
        untrue.add("total")
    return {name: value for name, value in values.items() if name not in untrue}


def write_in_own_words(own: OwnWords, facts: Facts) -> Words:
    if facts.promised_for or facts.follows_part_payment:
        raise DoesNotFit("This reminder has to mention a promise or a part payment.")
    values, stock = own_placeholders(facts), write_from_template(facts)

    def value_of(found: re.Match[str]) -> str:
        if found[1] not in values:
            raise DoesNotFit(f"This message has nothing to put for {found[0]}.")
        return values[found[1]]

    # A private person's subject never hints at a debt.
    subject = "" if facts.is_private_person else " ".join(own.subject.split())
    return Words(
        subject=_PLACEHOLDER.sub(value_of, subject) or stock.subject,
        opening=_PLACEHOLDER.sub(value_of, own.opening) or stock.opening,
        closing=_PLACEHOLDER.sub(value_of, own.closing) or stock.closing,
    )


def _shape(facts: Facts) -> str:
    if not all(line.number for line in facts.lines):
        return "balance"
    if len(facts.lines) > 1:
        return "many"
    # With a credit taken off, the total is no longer that one invoice's.
    return "balance" if facts.credits or not facts.lines[0].due else "one"


def _lead(facts: Facts, book: Phrasebook, values: dict[str, str]) -> list[str]:
    if facts.promised_for:
        return [book.say("lead.promised", **values)]
    if facts.follows_part_payment:
        return [book.say("lead.part_paid")]
    if facts.stage == Stage.FIRM and facts.last_reminder_on:
        return [book.say("lead.reminded", **values)]
    return []
