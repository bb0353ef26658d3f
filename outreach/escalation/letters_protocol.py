"""UK-PAP: what goes with a letter of claim. These are our own words, not the prescribed forms."""

from collections.abc import Iterator

from agents.diplomat.phrasebook import phrasebook
from agents.escalator.facts import LetterFacts
from outreach.pdf.blocks import Blanks, Block, Heading, NewPage, Paragraph

OFFICIAL_FORMS = (
    "https://www.justice.gov.uk/courts/procedure-rules/civil/pdf/protocols/"
    "pre-action-protocol-for-debt-claims.pdf"
)
_OURS = Paragraph(
    "This page is in our own words. The official information sheet, reply form and financial "
    "statement are annexed to the Pre-Action Protocol for Debt Claims, and you may use those "
    f"instead. Ask us for a copy, or see:\n{OFFICIAL_FORMS}",
    small=True,
)


def enclosures(facts: LetterFacts) -> Iterator[Block]:
    pages = {
        "Information sheet": _information_sheet(facts),
        "Reply form": _reply_form(facts),
        "Financial statement": _financial_statement(),
    }
    for title, blocks in pages.items():
        yield from (NewPage(), Heading(title, level=1), *blocks, _OURS)


def _how_to_return_it(facts: LetterFacts) -> str:
    sender, deadline = facts.sender, phrasebook(facts.locale).day(facts.letter.deadline)
    address = ", ".join([sender.name, *sender.postal_address.splitlines()])
    return f"Send it to {address}, to arrive by {deadline}. Keep a copy."


def _information_sheet(facts: LetterFacts) -> Iterator[Block]:
    answers = {
        "Why you have this letter": f"{facts.sender.name} says that you owe it money. The letter "
        "says how much, and why. Please read it, even if you disagree.",
        "What to do": "Pay, or fill in the reply form. On it you can agree, disagree, ask for "
        f"time to pay, or ask for documents. {_how_to_return_it(facts)}",
        "Free advice": "You can get free, independent and confidential advice from National "
        "Debtline (0808 808 4000) or Citizens Advice. If you are getting advice, say so on the "
        "reply form, and we will allow reasonable time for it.",
        "If you reply": "We will try to agree a way forward with you. We will take no further "
        "step for at least 30 days after your form reaches us, or after we send any documents "
        "that you ask for. If we cannot agree, we will give you at least 14 days' notice first.",
        "If you do not reply": "The letter says what happens next.",
    }
    for question, answer in answers.items():
        yield from (Heading(question), Paragraph(answer))


def _reply_form(facts: LetterFacts) -> Iterator[Block]:
    book = phrasebook(facts.locale)
    yield Paragraph(
        f"From {facts.customer}, about the letter of {book.day(facts.today)} that asks for "
        f"{book.amount(facts.asking)}. {_how_to_return_it(facts)}"
    )
    yield Heading("1. Do you owe it? Tick one")
    yield Paragraph(
        "☐  I agree that I owe it all.\n☐  I owe some of it.\n"
        "☐  I do not know whether I owe it.\n☐  I dispute it."
    )
    yield Blanks(["The amount that I agree I owe", "Why I do not owe the rest", ""])
    yield Heading("2. If you owe all or some of it, how will you pay?")
    yield Paragraph("☐  I will pay now.\n☐  I need time, and enclose the financial statement.")
    yield Blanks(["I can pay this much, this often", "Starting on"])
    yield Heading("3. Are you getting debt advice?")
    yield Blanks(["Who is advising me", "When I expect to have the advice"])
    yield Heading("4. Documents")
    yield Blanks(["I enclose", "Please send me"])
    yield Heading("5. You")
    yield Blanks(["Address, phone or email", "Signature", "Date"])


def _financial_statement() -> Iterator[Block]:
    yield Paragraph("Fill this in only if you need time to pay. Give each amount for one month.")
    sections = {
        "Your household": ["Adults", "Children and other dependants"],
        "Money coming in": ["Pay or business income, after tax", "Benefits and pensions", "Other"],
        "Money going out": [
            "Rent or mortgage",
            "Council tax, energy and water",
            "Food and housekeeping",
            "Travel, phone and insurance",
            "Care and health",
            "Payments on other debts",
            "Other",
        ],
        "Your offer": ["Left each month", "Savings", "What I can pay you each month", "Signature"],
    }
    for heading, labels in sections.items():
        yield from (Heading(heading), Blanks(labels))
