"""The guard's answer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    reason: str  # a sentence for the reviewer
    legal: bool  # nobody can waive a legal rule
    until: datetime | None = None  # set where waiting is enough


@dataclass(frozen=True, slots=True)
class Verdict:
    findings: tuple[Finding, ...] = ()

    @property
    def outcome(self) -> Literal["allow", "defer", "block"]:
        if not self.findings:
            return "allow"
        return "defer" if all(finding.until for finding in self.findings) else "block"

    @property
    def allowed(self) -> bool:
        return not self.findings

    @property
    def until(self) -> datetime | None:
        """When to ask again; None unless the outcome is to defer."""
        if self.outcome != "defer":
            return None
        return max(finding.until for finding in self.findings if finding.until)

    @property
    def rule_ids(self) -> list[str]:
        return list(dict.fromkeys(finding.rule for finding in self.findings))

    @property
    def reason(self) -> str:
        return " ".join(dict.fromkeys(finding.reason for finding in self.findings))

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict(self.findings + other.findings)
