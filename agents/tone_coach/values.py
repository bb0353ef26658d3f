from typing import Literal

from pydantic import BaseModel, ConfigDict


class Review(BaseModel):
    model_config = ConfigDict(frozen=True)

    # `unavailable`: the coach's model failed, so nothing may go out without a person.
    outcome: Literal["pass", "block", "too_soft", "unavailable"]
    breach: str = ""  # for a block, such as `legal_threat`
    reasoning: str = ""  # says what to change, for a rewrite or a person
    confidence: float = 1.0
