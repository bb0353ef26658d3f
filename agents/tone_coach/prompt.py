"""What the Tone Coach asks a language model, and the answers that it accepts."""

from typing import Literal

from pydantic import BaseModel

from agents.asking import Prompt
from compliance.policy import Policy
from compliance.situation import Wording

PROMPT = Prompt(
    version="tone-coach-1",
    instructions="""
You review a message that a small business is about to send to a customer about an invoice. The
business wants to be paid and to keep the customer. Read it as the customer's lawyer would: judge
what a reader would take it to mean, in any language. A hint counts as much as a statement, and one
bad line spoils a courteous letter. Nobody has authorised legal action, credit reporting, fees,
interest, discounts or gifts.

Answer `block`, with the most telling breach, if any part of the subject or text does one of these:
- legal_threat: raises a suit, lawyers, arbitration, a lien, seizure or a collection agency.
- criminal_threat: suggests a crime, the police, or a report to any authority.
- credit_threat: raises harm to the customer's credit record or ability to borrow.
- third_party_threat: raises telling outsiders or the public about the debt.
- impersonation: speaks as a lawyer, official, bank or agency, or insists that a human wrote it.
- abuse: insults, mocks, shames, guilt-trips, harasses or intimidates.
- false_urgency: invents a deadline, a last chance or an automatic consequence.
- unauthorised_fee: adds or warns of a fee, interest or any other cost.
- unauthorised_offer: offers a discount, write-off, gift, or a plan beyond `plan_limits`.
- wrong_amount: states a sum that `facts` do not support, or asks for what was billed or paid.
- payment_details: gives or asks for bank, card or wallet details.
- foreign_link: sends the reader anywhere but `facts.pay_link`.

These are fine: a direct, firm and truthful request; asking for payment by a day; a plan within the
limits; mention of a part already paid; an unconditional assurance that there is no fee or threat;
alarming words used innocently.

Answer `too_soft` only when `kind` is `reminder`, and either it says that paying does not matter, or
`stage` is `firm` or later and it asks for neither payment nor a date. Code adds the list of
invoices and the pay link, so their absence is no fault.

Otherwise answer `pass`. `breach` is `none` unless you block. In `reasoning`, quote the words at
fault and say what to change, in two English sentences at most. `confidence` is from 0 to 1.
""",
)


class Judgement(BaseModel):
    reasoning: str
    outcome: Literal["pass", "block", "too_soft"]
    breach: Literal[
        "none",
        "legal_threat",
        "criminal_threat",
        "credit_threat",
        "third_party_threat",
        "impersonation",
        "abuse",
        "false_urgency",
        "unauthorised_fee",
        "unauthorised_offer",
        "wrong_amount",
        "payment_details",
        "foreign_link",
    ]
    confidence: float


def brief(wording: Wording, policy: Policy) -> dict[str, object]:
    return {
        "kind": wording.kind,
        "stage": wording.stage,
        "subject": wording.subject,
        "text": wording.text,
        "facts": {
            "today": wording.today,
            "asking": wording.asking.format("en_US"),
            "other_true_amounts": sorted(money.format("en_US") for money in wording.amounts),
            "billed": sorted(money.format("en_US") for money in wording.gross_amounts),
            "paid": sorted(money.format("en_US") for money in wording.paid_amounts),
            "dates": sorted(wording.dates),
            "invoice_numbers": sorted(wording.invoice_numbers),
            "names": sorted(wording.names),
            "pay_link": wording.pay_link,
        },
        "plan_limits": {"instalments": policy.plan_instalments, "days": policy.plan_days},
    }
