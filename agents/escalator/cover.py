"""The email that carries a letter."""

from agents.diplomat.facts import Facts, Words
from agents.diplomat.phrasebook import phrasebook
from agents.escalator.facts import LetterFacts
from compliance.money import Money


class _TotalOnly(Facts):
    total: int

    @property
    def asking(self) -> Money:
        return self.money(self.total)


def covering_words(facts: LetterFacts) -> Words:
    # FD-UNFAIR: others may see a private person's subject lines.
    heading = "A letter" if facts.is_private_person or facts.is_final else facts.title
    return Words(
        subject=f"{heading} from {facts.sender.name}",
        opening=f"Dear {facts.contact or facts.customer},\n\n"
        "We have written to you about your account, and it is still unpaid. "
        "Please read the attached letter, and pay the amount that it sets out.",
        closing="If you have already paid, think that any of it is wrong, or cannot pay it all "
        "at once, please reply to this email. We would much rather settle it with you.\n\n"
        f"Yours sincerely,\n{facts.sender.name}",
    )


def as_an_email(words: Words, facts: Facts) -> tuple[Words, Facts]:
    """A letter's email gives its deadline and total, whoever wrote the words. The rest is in it."""
    if not isinstance(facts, LetterFacts):
        return words, facts
    book = phrasebook(facts.locale)
    deadline = f"The letter asks for payment by {book.day(facts.letter.deadline)}."
    if charged := facts.letter.charged:
        added = book.amount(facts.money(charged.interest + charged.fees))
        deadline += f" Its total includes {added} for late payment."
    shown = facts.model_dump(exclude={"letter", "credits", "later"})
    shown.update(lines=(), total=facts.asking.minor)
    opening = {"opening": f"{words.opening}\n\n{deadline}"}
    return words.model_copy(update=opening), _TotalOnly.model_validate(shown)
