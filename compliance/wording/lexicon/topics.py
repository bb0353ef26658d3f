"""What a list of phrases is about."""

from enum import Enum, auto


class Topic(Enum):
    LAWYER = auto()
    OFFICIAL = auto()
    HUMAN = auto()
    CRIME = auto()
    CREDIT = auto()
    OUTSIDERS = auto()
    LEGAL = auto()
    ABUSE = auto()
    PAYMENT_DETAILS = auto()
    FEE = auto()
    OFFER = auto()
    ENDLESS_PLAN = auto()
    URGENCY = auto()
    MENACE = auto()
    DEMAND = auto()  # too hard below the firm stage
    ASKING = auto()  # out of place in a thank-you
    ARREARS = auto()  # out of place in a subject to a person, and in a welfare note
    BILLING = auto()  # out of place in a welfare note
    INNOCENT = auto()  # excuses any match that lies wholly inside it
