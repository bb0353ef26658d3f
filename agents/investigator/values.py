from pydantic import BaseModel, ConfigDict

from compliance.vocabulary import Conduct, Label


class History(BaseModel):
    """A customer's last six months."""

    model_config = ConfigDict(frozen=True)

    days_late: tuple[int, ...] = ()  # of each invoice paid, oldest first; negative is early
    long_overdue: int = 0  # open invoices over 30 days late
    disputes: int = 0
    disputes_ended: int = 0
    silences: int = 0  # invoices that passed 30 days with our reminders unanswered
    silences_ended: int = 0  # those of them now closed
    replies: int = 0
    hostile_replies: int = 0
    broken_promises: int = 0

    @property
    def basis(self) -> str:
        """Changes when the history does, so that nobody is asked the same question twice."""
        counts = self.model_dump(exclude={"days_late"})
        is_blank = not (self.days_late or self.disputes or self.silences or self.hostile_replies)
        figures = [len(self.days_late), sum(self.days_late), *counts.values()]
        return "" if is_blank else ",".join(map(str, figures))


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    label: Label
    conduct: Conduct
    evidence: str
    confidence: float
