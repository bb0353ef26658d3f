"""Has a model write out a scan, which is then read like any other text."""

from pydantic import BaseModel

from agents.answers import Answer, Call
from agents.asking import Model, Prompt, ask

PROMPT = Prompt(
    "scan-1",
    """
The attached PDF is a scan. Write out its words exactly, in its own language. Add nothing, and
leave out card and bank account numbers.

For an invoice or a credit note, write its title, then each label with its value on one line. Leave
out the line items. For a contract, write its title, the opening that names the parties and the
date, and every clause or amendment about payment, deposits, lateness, governing law or disputes.
For anything else, write only its title.
""",
)


class Transcript(BaseModel):
    text: str


def transcribe(pdf: bytes, *, model: Model) -> Answer[str] | Call:
    """No rule can stand in here, so a failure comes back as it is."""
    asked = ask(model, PROMPT, {}, Transcript, pdf=pdf)
    return Answer(asked.value.text, asked.call) if isinstance(asked, Answer) else asked
