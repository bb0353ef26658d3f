"""A contract's sentences, and the numbers that lawyers spell out in them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

_LONGEST_PASSAGE = 1400
_PUNCTUATION = str.maketrans("‘’“”–—‑⁄", "''\"\"---/", "\u00ad\u200b\ufffe\x02")
_PAGE_MARK = re.compile(r"(?im)^[ \t]*(<page>|(page )?-? ?\d{1,3} ?-?( of \d+)?|source: .*)[ \t]*$")
_BLOCK_END = re.compile(
    r"(?<![a-z,(])[ \t]*\n[ \t]*\n\s*(?![a-z])"
    r"|\n[ \t]*(?=[-*•] |\d{1,2}\.(?:\d{1,2}\.?)? +[A-Z]|[A-Z][\w ]{2,24}: )"
)
_SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=\.[\")])) (?=[\"(]?[A-Z0-9])")
_HEADING = re.compile(r"(?:[\d.]+ )?[A-Z][A-Za-z]+(?: (?:[A-Z][A-Za-z]+|and|of|&)){0,3}[.:]?")
_ABBREVIATION = re.compile(
    r"(?i)(\b(inc|ltd|co|corp|no|nos|mr|mrs|ms|dr|st|sec|art|approx)|\b[a-z]|\.[a-z])\.$"
)
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: n for n, word in enumerate(_UNITS)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_ANY = "|".join(sorted(_VALUES, key=len, reverse=True))
_SPELLED = re.compile(rf"\b(?:{_ANY})(?:[- ](?:hundred(?: and(?= (?:{_ANY})))?|{_ANY})){{0,4}}\b")
_PARTS = {"half": Decimal("0.5"), "quarter": Decimal("0.25"), "third": Decimal("0.3333")}
_SPELLED_FRACTION = re.compile(r"(?:\b(\d{1,3})[- ]and[- ])?\b(a|\d)[- ](half|quarter|third)s?\b")
_FRACTION = re.compile(r"(?<![\d/])(?:(\d{1,3})[- ]{1,3}(?:and )?)?([13])/([248])(?![\d/])")
_RESTATED = re.compile(
    r"(?<![\d.])[\d.]+ ?(%|days?)? ?[(\[] ?(\d{0,6}\.?\d{1,6}) ?(%|days?)? ?[)\]](?: ?(%))?"
)
_LONGER_SPAN = re.compile(r"within (\d\d?) (?:calendar )?(week|month)s?\b")
_DAYS_IN = {"week": 7, "month": 30}


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # as written, but for white space
    plain: str  # after its heading, in lower case, with each number once and in digits

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.plain) is not None


def sentences_of(text: str) -> list[Sentence]:
    found: list[str] = []
    for block in _BLOCK_END.split(without_page_marks(text)):
        pieces: list[str] = []
        for piece in _SENTENCE_END.split(" ".join(block.split())):
            if pieces and _ABBREVIATION.search(pieces[-1][-10:]) and len(pieces[-1]) < 2000:
                pieces[-1] += f" {piece}"
            elif piece:
                pieces.append(piece)
        for piece in pieces:
            found += _clauses(piece)
    return [
        Sentence(
            sentence, in_digits(f"{above} {sentence}" if _HEADING.fullmatch(above) else sentence)
        )
        for above, sentence in pairwise(["", *found])
    ]


def without_page_marks(text: str) -> str:
    """And with no run of white space longer than an empty line."""
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", _PAGE_MARK.sub("", lines))


def _clauses(sentence: str) -> list[str]:
    """A table or a list can run on for pages with no full stop."""
    most = rf".{{1,{_LONGEST_PASSAGE}}}"
    return [clause.strip() for clause in re.findall(rf"{most}$|{most}; |{most} |{most}", sentence)]


def comparable(text: str) -> str:
    """Equal for two copies of a passage, whatever their spacing, case and style of quotes."""
    return "".join(_normal(text).split())


def _normal(text: str) -> str:
    spaced = re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)
    return unicodedata.normalize("NFKC", spaced).translate(_PUNCTUATION).lower()


def in_digits(text: str) -> str:
    """`one and one-half percent (1 1/2%)` becomes `1.5%`."""
    text = re.sub(r" ?\bper ?cent(um)?\b| %", "%", _normal(text))
    text = re.sub(r"(?<=\d),(?=\d{1,2}%)", ".", text)
    text = re.sub(r"\b[li](?=/[248]\b)", "1", text)  # as OCR and old typewriters have it
    text = _SPELLED.sub(_spelled_number, text)
    text = _SPELLED_FRACTION.sub(_spelled_fraction, text)
    text = _FRACTION.sub(lambda f: str(int(f[1] or 0) + Decimal(f[2]) / int(f[3])), text)
    text = re.sub(r"\b0\.5 of 1%", "0.5%", text)
    text = _RESTATED.sub(_restated, text)
    return _LONGER_SPAN.sub(lambda f: f"within {int(f[1]) * _DAYS_IN[f[2]]} days", text)


def _spelled_number(found: re.Match[str]) -> str:
    total = 0
    for word in re.split("[- ]", found[0]):
        total = total * 100 if word == "hundred" else total + _VALUES.get(word, 0)
    return str(total)


def _spelled_fraction(found: re.Match[str]) -> str:
    count = 1 if found[2] == "a" else int(found[2])
    return str(int(found[1] or 0) + count * _PARTS[found[3]])


def _restated(found: re.Match[str]) -> str:
    unit = found[1] or found[3] or found[4] or ""
    return f"{found[2]}{'' if unit in ('', '%') else ' '}{unit}"
