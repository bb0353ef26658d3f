import re
from enum import StrEnum


class Step(StrEnum):
    """What a merchant may mean to do about a debt that stays unpaid."""

    ARBITRATION = "arbitration"
    SMALL_CLAIMS = "small_claims"
    COUNSEL = "counsel"
    AGENCY = "agency"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Step.ARBITRATION: "Start arbitration",
    Step.SMALL_CLAIMS: "Bring a claim in court",
    Step.COUNSEL: "Instruct a lawyer",
    Step.AGENCY: "Refer it to a collection agency",
}
_WORDS = {
    Step.ARBITRATION: r"arbitra(?:tion|te|ted|tor|l)s?",
    Step.SMALL_CLAIMS: r"courts?|lawsuit|sue|litigation|small claims|legal (?:action|proceedings)",
    Step.COUNSEL: r"attorneys?|lawyers?|solicitors?|counsel",
    Step.AGENCY: r"(?:collections?|recovery) (?:agency|agencies|agents?)|debt collectors?",
}


def steps_named(text: str) -> set[Step]:
    flat = " ".join(text.lower().split())
    return {step for step, words in _WORDS.items() if re.search(rf"\b(?:{words})\b", flat)}
