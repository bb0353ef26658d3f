"""Comparing customers' names."""

import re
import unicodedata
from collections.abc import Mapping

from rapidfuzz import fuzz, process

_LEGAL_FORMS = frozenset(
    "ab ag and bv co company corp corporation gmbh inc incorporated kg limited llc llp lp ltd nv "
    "oy pc plc pllc pty sa sarl sas sl spa srl the".split()
)
_SIMILAR = 88


def same_name_key(name: str) -> str:
    """Equal for names that differ only in case and spacing, which are one customer."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())


def plain_name(name: str) -> str:
    """As a bank would pass it on: without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    if not letters.isascii():
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub(r"['’.]", "", letters)))


def bare_name(name: str) -> str:
    """Without its legal form either. Equal bare names are alike, not the same."""
    plain = plain_name(name)
    return " ".join(word for word in plain.split() if word not in _LEGAL_FORMS) or plain


def lookalikes(name: str, bare_names: Mapping[int, str]) -> list[int]:
    """The ids whose bare name resembles this one, holds it, or is held by it; closest first."""
    wanted = bare_name(name)
    if len(wanted) < 3:
        return [pk for pk, bare in bare_names.items() if wanted and bare == wanted]
    close = process.extract(wanted, bare_names, scorer=fuzz.ratio, score_cutoff=_SIMILAR, limit=20)
    found = [pk for _, _, pk in close]
    # Banks cut names short, and wrap them in words of their own.
    found += [
        pk
        for pk, bare in bare_names.items()
        if (wanted in bare or bare in wanted)  # quick, and rules out nearly all
        and len(bare) >= 4
        and (f" {wanted}" in f" {bare}" or f" {bare} " in f" {wanted} ")
    ]
    return list(dict.fromkeys(found))
