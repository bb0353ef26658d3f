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
