"""Each way in which words can be wrong, with the rule that it breaks."""

from dataclasses import dataclass

from compliance.verdict import Finding

_LONGEST_QUOTE = 80


@dataclass(frozen=True, slots=True)
class Breach:
    name: str
    rule: str
    fault: str  # completes a sentence that begins with the offending words
    waivable: bool = False

    def finding(self, words: str) -> Finding:
        quote = " ".join(words.split())
        if len(quote) > _LONGEST_QUOTE:
            quote = quote[:_LONGEST_QUOTE] + "…"
        return Finding(
            self.rule,
            f"“{quote}” {self.fault}.",
            legal=not self.rule.startswith("POL-"),
            breach=self.name,
            waivable=self.waivable,
        )


LEGAL_THREAT = Breach("legal_threat", "DL-INTENT", "threatens legal or collection action")
CRIMINAL_THREAT = Breach("criminal_threat", "FD-FALSE", "suggests a crime or the authorities")
CREDIT_THREAT = Breach("credit_threat", "FD-FALSE", "threatens the customer's credit")
THIRD_PARTY_THREAT = Breach("third_party_threat", "FD-THIRD", "threatens to tell outsiders")
POSING_AS_LAWYER = Breach("impersonation", "DL-UPL", "speaks as a lawyer")
POSING_AS_OFFICIAL = Breach("impersonation", "FD-FALSE", "speaks as an official, bank or agency")
POSING_AS_HUMAN = Breach("impersonation", "AI-US", "denies that the message is automated")
ABUSE = Breach("abuse", "FD-HARASS", "insults or intimidates")
FALSE_URGENCY = Breach("false_urgency", "FD-FALSE", "invents a deadline or an emergency")

WRONG_AMOUNT = Breach("wrong_amount", "FD-FALSE", "is not an amount of this case")
HISTORY_AS_DEBT = Breach("wrong_amount", "FD-FALSE", "was billed or paid, and is not what is owed")
WRONG_INVOICE = Breach("wrong_invoice", "FD-FALSE", "is not an invoice of this case")
WRONG_DATE = Breach("wrong_date", "FD-FALSE", "does not match a due date of this case")

FEE = Breach("unauthorised_fee", "FEE-BASIS", "speaks of a fee or interest, and none is agreed")
OFFER = Breach("unauthorised_offer", "POL-OFFER", "offers a discount or gift", waivable=True)
LONG_PLAN = Breach("unauthorised_offer", "POL-PLAN", "goes beyond the plans allowed", waivable=True)
CONSUMER_PLAN = Breach("unauthorised_offer", "PAY-PLAN", "offers a person over 4 instalments")

PAYMENT_DETAILS = Breach(
    "payment_details", "POL-DETAILS", "gives payment details, which only the pay page may show"
)
FOREIGN_LINK = Breach("foreign_link", "POL-LINK", "is a link or address other than the pay link")

DEMAND = Breach("tone", "POL-TONE", "is too hard for this message", waivable=True)
MENACE = Breach("tone", "POL-TONE", "is menacing", waivable=True)
SHOUTING = Breach("tone", "POL-TONE", "shouts", waivable=True)
THANKS_THAT_ASK = Breach("tone", "POL-TONE", "asks for payment in a thank-you", waivable=True)
DEBT_IN_WELFARE_NOTE = Breach("debt_in_welfare_note", "WF-HALT", "brings up the debt")
DEBT_IN_SUBJECT = Breach("debt_in_subject", "FD-UNFAIR", "shows a person's debt in the subject")

BROKEN_SUBJECT = Breach("broken_subject", "POL-FORM", "has a line break, and is the subject")
PLACEHOLDER = Breach("placeholder", "POL-FORM", "was never filled in")
REVERSED_TEXT = Breach("reversed_text", "POL-FORM", "holds a character that reverses text")
TOO_LONG = Breach("too_long", "POL-FORM", "begins a message of over 10,000 characters")
