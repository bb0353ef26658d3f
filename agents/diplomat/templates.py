"""The Diplomat's words when no model writes them."""

from agents.diplomat.facts import Facts, Words
from agents.diplomat.phrasebook import Phrasebook, phrasebook
from compliance.vocabulary import Stage

ENGINE = "templates"
VERSION = "1"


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
