"""Capitals and exclamation marks."""

import re
from collections.abc import Iterator

from compliance.verdict import Finding
from compliance.wording import breaches
from compliance.wording.prose import MASK, Prose, Span

_SHOUT = re.compile(
    r"""
    (?=[A-ZÀ-Ý!?])
    (?: \b [A-ZÀ-Ý]{2,}+ (?: [ ] [A-ZÀ-Ý]{2,}+ ){2,} \b (?![-0-9])
      | \b (?: URGENTE? | OVERDUE | PAST[ ]DUE | UNPAID | NOW | TODAY | IMMEDIATELY | MUST | PAY
             | WARNING | ATTENTION | ASAP | FINAL | SOFORT | DRINGEND | AHORA ) \b
      | [!?]{2,}+ )
    """,
    re.VERBOSE,
)


def check_shouting(prose: Prose) -> Iterator[Finding]:
    for match in _SHOUT.finditer(prose.shown):
        span = Span(*match.span())
        own_words = prose.unnamed[span.start : span.end].replace(MASK, "").split()
        partly_a_name = len(own_words) < min(3, len(match[0].split()))
        if own_words and not partly_a_name and not prose.facts.cover(span):
            start = span.start - len(prose.before(span, 20)) if match[0][0] in "!?" else span.start
            yield breaches.SHOUTING.finding(prose.shown[start : span.end])
