"""Cuts a message small enough that no line of it is drowned by the rest."""

import re

_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b(?:mr|ms|dr|no|st|nr|co|sr))(?<!\b(?:mrs|inc|inv|ref|mar|feb|apr|jan|ltd))"
    r"(?<!\bam \d\.)(?<!\b(?:am|um|en|is) \d\d\.)(?<!\b(?:um|en|is) \d\.)\s+|(?<=[。！？；])|\n",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"(?<=[^\n]{50}[^\n.!?:。])\n(?=[a-zà-ÿ\d$]|I\b)|(?<=[a-z])\n(?=[a-z])")
_CLAUSE_END = re.compile(
    r"[,;:]\s|[，、—]|\s[-–]\s|\.{3}|\s(?=(?:but|and|because|so|otherwise|pero|porque|mais|aber|und)\s)",
    re.IGNORECASE,
)
_CHINESE = re.compile("[\u4e00-\u9fff]")
_WINDOW = 16  # words, for writers and speakers who use no punctuation


def sentences_of(text: str) -> list[str]:
    parts = _SENTENCE_END.split(_WRAPPED.sub(" ", text))
    return [part.strip() for part in parts if any(char.isalnum() for char in part)]


def clauses_of(sentence: str) -> list[str]:
    """Those long enough to mean something alone. A sentence of one clause has none."""
    clauses = [
        window
        for clause in _CLAUSE_END.split(sentence)
        if size_of(clause) >= 4
        for window in _windows(clause.strip())
    ]
    return [clause for clause in clauses if clause != sentence]


def size_of(text: str) -> int:
    """Roughly in words."""
    return len(text.split()) + len(_CHINESE.findall(text)) * 2 // 3


def _windows(clause: str) -> list[str]:
    if size_of(clause) <= _WINDOW + 4:
        return [clause]
    words = clause.split()
    units, glue = (list(clause), "") if size_of(clause) > 2 * len(words) else (words, " ")
    step = _WINDOW // 2
    return [glue.join(units[at : at + _WINDOW]) for at in range(0, len(units) - step, step)]
