"""What a jurisdiction's file holds."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from compliance.money import Money


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Limitation(_Value):
    """Years from the due date."""

    written: PositiveInt
    oral: PositiveInt
    goods: PositiveInt | None = None
    consumer: PositiveInt | None = None
    source: str
    checked: bool

    def years(self, *, has_contract: bool, is_person: bool) -> int:
        """The shortest that may apply: nothing says whether an invoice was for goods."""
        oral, consumer = None if has_contract else self.oral, self.consumer if is_person else None
        return min(filter(None, (self.written, self.goods, oral, consumer)))


class SmallClaims(_Value):
    court: str
    currency: str
    individual: Decimal  # the most that a person may claim
    company: Decimal
    note: str = ""
    source: str
    checked: bool

    def limit(self, *, for_company: bool = True) -> Money:
        return Money.rounded(self.company if for_company else self.individual, self.currency)


class LetterDays(_Value):
    """How long a demand letter gives."""

    business: PositiveInt = 14
    person: PositiveInt = 30


class Jurisdiction(_Value):
    key: str
    name: str
    other_names: tuple[str, ...] = ()  # as a contract may put it
    country: str = ""
    regions: tuple[str, ...] = ()  # none: the whole country. A blank one: an unknown region
    paper: Literal["letter", "a4"]
    needs_pre_action_protocol: bool = False
    letter_days: LetterDays = LetterDays()
    limitation: Limitation
    small_claims: SmallClaims | None = None

    def covers(self, region: str) -> bool:
        return not self.regions or region in self.regions


def read_jurisdiction(file: Path) -> Jurisdiction:
    try:
        return Jurisdiction(key=file.stem, **tomllib.loads(file.read_text("utf-8")))
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise ValueError(f"{file.name} does not describe a jurisdiction: {error}") from error
