"""Finds a value beside or under its label, in text that keeps a page's columns."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

_CELL = re.compile(r"\S+(?: \S+)*")
_LINES_BELOW = 2


def folded(text: str) -> str:
    """Lower case with no accents, and of the same length, so that positions carry over."""
    return "".join(unicodedata.normalize("NFD", c)[0].lower()[0] for c in text.replace("’", "'"))


@dataclass(frozen=True, slots=True)
class Cell:
    line: int
    start: int
    text: str
    plain: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Label:
    cell: Cell
    words: str
    rest: str  # what follows it in its own cell


class Page:
    def __init__(self, text: str) -> None:
        lines = [line.expandtabs() for line in text.splitlines() if line.strip()]
        self.lines = [
            [Cell(number, f.start(), f[0], folded(f[0])) for f in _CELL.finditer(line)]
            for number, line in enumerate(lines)
        ]

    def cells(self, *, lines: int | None = None) -> Iterator[Cell]:
        return (cell for line in self.lines[:lines] for cell in line)

    def labels(self, pattern: str) -> Iterator[Label]:
        compiled = re.compile(rf"(?<![a-z])(?:{pattern})(?:(?![a-z])|(?<![a-z]))")
        for cell in self.cells():
            for found in compiled.finditer(cell.plain):
                yield Label(cell, found[0], cell.text[found.end() :].lstrip(" :.#"))

    def beside(self, label: Label) -> list[str]:
        """The rest of the label's line, cell by cell."""
        cells = [c.text for c in self.lines[label.cell.line] if c.start > label.cell.start]
        return list(filter(None, (text.lstrip(" :#") for text in [label.rest, *cells])))

    def below(self, label: Label) -> str:
        cell = label.cell
        for line in self.lines[cell.line + 1 :][:_LINES_BELOW]:
            overlaps = [(min(c.end, cell.end + 1) - max(c.start, cell.start - 1), c) for c in line]
            overlap, under = max(overlaps, key=lambda pair: pair[0])
            if overlap > 0:
                return under.text
        return ""
