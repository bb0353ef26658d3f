"""Finds invoice numbers in a payment's reference."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from payments.matching.values import Item

_WORD = re.compile(r"[^\W_]+")
_INVOICE_WORD = re.compile(r"(?:INVOICES?|INV|RECHNUNG|FACTURE|FACTURA|NO|NR|REF)(?=\d|$)")
_OTHER_NUMBERS = frozenset({"CHECK", "CHEQUE", "CHK", "CHQ", "PO", "ORDER", "ACCT", "ACCOUNT"})
_LONGEST_NUMBER_IN_WORDS = 5


@dataclass(frozen=True, slots=True)
class Mention:
    items: list[Item]  # several where customers share a number
    is_whole: bool  # the number as issued, rather than its digits alone


def _squash(text: str) -> str:
    return "".join(_WORD.findall(text.upper())).lstrip("0")


def _serial(text: str) -> str:
    runs = re.findall(r"\d+", text)
    return runs[-1].lstrip("0") if runs else ""


class NumberIndex:
    def __init__(self, items: Iterable[Item]) -> None:
        self._whole: dict[str, list[Item]] = defaultdict(list)
        self._serials: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            if squashed := _squash(item.number):
                self._whole[squashed].append(item)
                self._serials[_serial(item.number)].append(item)

    def mentions(self, reference: str) -> list[Mention]:
        words = _WORD.findall(reference.upper())
        found, start = [], 0
        while start < len(words):
            mention, length = self._mention_at(words, start)
            if mention:
                found.append(mention)
            start += length
        return found

    def _mention_at(self, words: list[str], start: int) -> tuple[Mention | None, int]:
        before = words[start - 1] if start else ""
        if before in _OTHER_NUMBERS:
            return None, 1
        is_announced = len(words) == 1 or bool(_INVOICE_WORD.fullmatch(before))
        for length in range(min(_LONGEST_NUMBER_IN_WORDS, len(words) - start), 0, -1):
            run = words[start : start + length]
            number = "".join(run).lstrip("0")
            # Two plain numbers side by side are two invoices, unless one was issued that way.
            items = [
                i for i in self._whole.get(number, []) if length == 1 or not i.number.isdigit()
            ]
            if items and (len(number) >= 3 or is_announced):
                return Mention(items, is_whole=True), length
        word = words[start]
        digits = _INVOICE_WORD.sub("", word, count=1).lstrip("0")
        if digits.isdigit() and (len(digits) >= 3 or is_announced) and digits in self._serials:
            return Mention(self._serials[digits], is_announced or not word.isdigit()), 1
        return None, 1
