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
    breach: str = ""  # what is wrong with the words, such as `legal_threat`
    waivable: bool = False  # some policy rules are put right, never waived


def is_waivable(finding: Finding) -> bool:
    return finding.waivable and not finding.legal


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

    @property
    def breaches(self) -> list[str]:
        return list(dict.fromkeys(finding.breach for finding in self.findings if finding.breach))

    def waiving(self, rules: frozenset[str]) -> "Verdict":
        """Without the findings of these rules, where they can be waived."""
        return Verdict(
            tuple(
                finding
                for finding in self.findings
                if not (finding.rule in rules and is_waivable(finding))
            )
        )

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict(self.findings + other.findings)
