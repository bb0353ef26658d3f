"""Invoice numbers that are not the case's."""

import re
from collections.abc import Iterator

from compliance.situation import Wording
from compliance.wording.folding import fold
from compliance.wording.prose import Prose, Span

_REFERENCE = re.compile(
    r"(?<![a-z0-9])(?:[a-z]++[-/_]){0,4}+[a-z]*+[0-9][a-z0-9]*+(?:[-/_][a-z0-9]++)*+(?![.,][0-9])"
)
_INTRODUCED = re.compile(
    r"""
    (?: \b (?: invoices? | inv | facturas? | factures? | rechnung(?:en|snummer|snr)? )
        (?: [ .:-]{1,2} (?: numbers? | nos? | nr | n[°o]? | num | numero ) )?
      | (?:[发發]票|[账帳][单單]) (?:编?号码?)? )
    [ .:°]{0,2} \#? [ ]? $
    """,
    re.VERBOSE,
)
_A_COUNT = re.compile(r" (?:days?|weeks?|months?|times|dias|jours|tage\w*)\b| ?[天%$€£]")
_SERIES = re.compile(r"[a-z]+(?=[-/_]?[0-9])")


def find_invoice_numbers(prose: Prose, wording: Wording, text: str) -> Iterator[tuple[Span, bool]]:
    """Whatever `text` presents as an invoice number, and whether it is one of the case's."""
    known = {fold(number) for number in wording.invoice_numbers}
    series = {"inv"} | {match[0] for number in known if (match := _SERIES.match(number))}
    for match in _REFERENCE.finditer(text):
        reference, span = match[0], Span(*match.span())
        if prose.facts.cover(span):
            continue
        in_series = (prefix := _SERIES.match(reference)) and prefix[0] in series
        lead = text[max(0, span.start - 24) : span.start]
        if in_series or (_INTRODUCED.search(lead) and not _A_COUNT.match(text, span.end)):
            yield span, any(_is_short_for(reference, number) for number in known)


def _is_short_for(reference: str, number: str) -> bool:
    """`1042` and `INV1042` are both fair ways to write `INV-1042`."""
    bare, whole = (re.sub(r"[^a-z0-9]", "", text) for text in (reference, number))
    return bare in (whole, whole.lstrip("abcdefghijklmnopqrstuvwxyz")) or bare == f"inv{whole}"
