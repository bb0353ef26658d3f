"""Who pays: the customer above a job, under one name for each id."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from intake.readers.headers import Columns
from intake.readers.outline import Outline
from intake.readers.text import clean, fold, has_lost_digits, identifier, quoted

# "Parent:Child" or "Parent : Child", but neither "Studio 3:16" nor "Re: Store".
_LEVEL = re.compile(r" : |(?<=[^\d ]):(?=[^ /])|(?<=\d):(?=[^\d /])|(?<=\d{3}):(?=\d)")
_COMPANY_ENDING = re.compile(
    r"&|\b(and|inc|llc|llp|lp|ltd|limited|co|corp|plc|pc|p\.c|pllc|gmbh|ag|s\.?[al]|sarl|jr|sr)\b"
)
_NUMBERED = re.compile(r"([A-Za-z-]{0,6}\d[\d-]*) (.+)")


class Payer(NamedTuple):
    name: str
    id: str = ""
    job: str = ""


def split_levels(name: str) -> list[str]:
    return [level.strip() for level in _LEVEL.split(clean(name)) if level.strip()]


def find_payers(outline: Outline, columns: Columns) -> tuple[list[Payer], list[str]]:
    """One payer for each line, and notes."""
    written = [
        (line.names, line.cells.customer_id or line.account, line.cells.job)
        for line in outline.lines
    ]
    counts = Counter(written)
    is_partner_column = bool(re.search("partner|partenaire", columns.wording("customer")))
    payers = {key: _payer(*key, is_partner_column) for key in counts}
    notes = []
    if any(has_lost_digits(payer.id) for payer in payers.values()):
        notes.append(
            "The customer ids were ignored: a spreadsheet has rounded them, as in 4.6E+18."
        )
        payers = {key: payer._replace(id="") for key, payer in payers.items()}
    numbered = {key: _NUMBERED.fullmatch(payer.name) for key, payer in payers.items()}
    if outline.has_numbered_names and all(numbered.values()):
        payers = {key: Payer(m[2], m[1], payers[key].job) for key, m in numbered.items() if m}

    names: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, payer in payers.items():
        if payer.id and payer.name:
            names[payer.id][payer.name] += counts[key]
    usual = {id_: spellings.most_common(1)[0][0] for id_, spellings in names.items()}
    if nameless := {payer.id for payer in payers.values() if payer.id} - usual.keys():
        notes.append(f"Customers with no name go by their id, such as {quoted(min(nameless))}.")
    ids: dict[str, str] = {}
    for id_, spellings in names.items():
        ids |= {name: "" if name in ids else id_ for name in spellings}
    for key, payer in payers.items():
        id_ = payer.id or ids.get(payer.name, "")
        payers[key] = Payer(usual.get(id_, payer.name or id_), id_, payer.job)
    return [payers[key] for key in written], notes


def _payer(names: tuple[str, ...], id_: str, job: str, is_partner_column: bool) -> Payer:
    levels: list[str] = []
    for name in names:
        parts = split_levels(name)
        # A nested heading may repeat its parents, and QuickBooks calls a parent's own "- Other".
        levels += [part for part in parts if part.removesuffix(" - Other") not in levels]
    # The id beside "Parent:Child" is the child's.
    id_ = identifier(id_) if len(levels) < 2 else ""
    if is_partner_column and len(levels) == 1:
        company, _, person = levels[0].rpartition(", ")
        if company and not _COMPANY_ENDING.search(fold(person)):
            levels, id_ = [company, person], ""
    if job:
        levels = [*(levels or [""]), clean(job)]
    return Payer(levels[0] if levels else "", id_, ":".join(levels[1:]))
