"""The guard: whether a message may go, when, and in which words. It has the last word."""

from compliance.caps import check_caps
from compliance.standing import check_standing
from compliance.timing import check_timing
from compliance.verdict import is_waivable
from compliance.wording.check import check_wording

__all__ = ["check_caps", "check_standing", "check_timing", "check_wording", "is_waivable"]
