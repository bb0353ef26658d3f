"""Faults of form, looked for in the text exactly as it would be sent."""

import re
from collections.abc import Iterator

from compliance.situation import Wording
from compliance.verdict import Finding
from compliance.wording import breaches

LONGEST_PROSE = 10_000

_LINE_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_DIRECTION_OVERRIDE = re.compile(r"[\u202d\u202e]")
_PLACEHOLDER = re.compile(
    r"""
      \{[^{}\n]{0,60}\}
    | %\(\w{1,40}\)s
    | <<[^<>\n]{1,40}>>
    | \[ (?: (?:your|insert|customer|contact|company|first|due|pay|payment|invoice) [ _] ){0,2}
         (?: name|amount|balance|date|link|number|company|phone|title ) (?:[ ]here)? \] (?!\()
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_too_long(wording: Wording) -> bool:
    return max(len(wording.subject), len(wording.text)) > LONGEST_PROSE


def check_form(wording: Wording) -> Iterator[Finding]:
    if _LINE_BREAK.search(wording.subject):
        yield breaches.BROKEN_SUBJECT.finding(wording.subject)
    written = f"{wording.subject}\n{wording.text}"
    for match in _PLACEHOLDER.finditer(written):
        if not any(match[0] in fact for fact in (*wording.names, *wording.invoice_numbers)):
            yield breaches.PLACEHOLDER.finding(match[0])
    if override := _DIRECTION_OVERRIDE.search(written):
        yield breaches.REVERSED_TEXT.finding(_DIRECTION_OVERRIDE.sub("", written[override.end() :]))
