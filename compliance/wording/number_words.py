"""Reads numbers written in words, in five languages."""

import re
from collections.abc import Iterable, Iterator

from compliance.wording.prose import Prose, Span

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince"
    " dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro"
    " veinticinco veintiseis veintisiete veintiocho veintinueve",
    "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    "null ein zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn vierzehn funfzehn"
    " sechzehn siebzehn achtzehn neunzehn",
)
_TENS_FROM_TWENTY = (
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
    "vingt trente quarante cinquante soixante septante huitante nonante",
    "zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig",
)
_SPANISH_HUNDREDS = (
    "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos"
    " novecientos"
)
_VALUES = {
    **{word: value for words in _COUNTING for value, word in enumerate(words.split())},
    **{word: 10 * n for words in _TENS_FROM_TWENTY for n, word in enumerate(words.split(), 2)},
    **{word: 100 * n for n, word in enumerate(_SPANISH_HUNDREDS.split(), 1)},
    **{"vingts": 20, "dozen": 12, "cien": 100},
}
SCALES = {
    **dict.fromkeys(["hundred", "cent", "cents", "hundert"], 100),
    **dict.fromkeys(["thousand", "grand", "mil", "mille", "tausend"], 1000),
    **dict.fromkeys(["million", "millions", "millon", "millones", "millionen"], 10**6),
}
_JOINTS = {"and", "y", "et", "und"}
_ENGLISH = {*_COUNTING[0].split(), *_TENS_FROM_TWENTY[0].split()} - {"six"}
_GERMAN_PARTS = [*_COUNTING[3].split(), *_TENS_FROM_TWENTY[3].split(), "hundert", "tausend", "und"]
_GERMAN_PART = re.compile("|".join(sorted(_GERMAN_PARTS, key=len, reverse=True)))

_CHINESE_DIGITS = {
    **{
        char: n
        for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖")
        for n, char in enumerate(row)
    },
    **dict.fromkeys("两兩", 2),
}
CHINESE_SCALES = {
    **{char: 10**n for row in ("十百千万", "拾佰仟萬") for n, char in enumerate(row, 1)},
    "亿": 10**8,
}
_CHINESE_NUMBER = re.compile(f"[{''.join([*_CHINESE_DIGITS, *CHINESE_SCALES])}]{{1,24}}")
_MOST_WORDS = 24


def find_number_words(prose: Prose) -> Iterator[tuple[Span, int]]:
    run: list[str] = []
    start = end = reach = 0
    for position, word in prose.words:
        if run and not _continues(run, word, gap=prose.unnamed[reach:position]):
            yield Span(start, end), _value(run)
            run = []
        if run and word in _JOINTS:
            reach = position + len(word)
        elif parts := _parts(word):
            start = start if run else position
            run += parts
            end = reach = position + len(word)
    if run:
        yield Span(start, end), _value(run)
    if prose.has_chinese:
        for match in _CHINESE_NUMBER.finditer(prose.unnamed):
            yield Span(*match.span()), _chinese_value(match[0])


def _continues(run: list[str], word: str, *, gap: str) -> bool:
    if word.startswith("cent") and run[-1] in _ENGLISH:
        return False  # "fifty cents" is not French
    joined = gap in (" ", "-", "\n") or (gap == ", " and run[-1] == "thousand")
    return joined and len(run) < _MOST_WORDS and bool(word in _JOINTS or _parts(word))


def _parts(word: str) -> list[str]:
    if word in _VALUES or word in SCALES:
        return [word]
    if len(word) > 9 and ("und" in word or "tausend" in word):
        parts = _GERMAN_PART.findall(word)
        if "".join(parts) == word:
            return [part for part in parts if part != "und"][:_MOST_WORDS]
    return []


def _value(words: Iterable[str]) -> int:
    total = group = 0
    previous = ""
    for word in words:
        if word.startswith("vingt") and previous == "quatre":
            group += 76
        elif word in _VALUES:
            group += _VALUES[word]
        elif SCALES[word] == 100:
            group = (group or 1) * 100
        else:
            total, group = total + (group or 1) * SCALES[word], 0
        previous = word
    return total + group


def _chinese_value(text: str) -> int:
    total = group = digit = 0
    for char in text:
        if char in _CHINESE_DIGITS:
            digit = digit * 10 + _CHINESE_DIGITS[char]
        elif CHINESE_SCALES[char] < 10_000:
            group, digit = group + (digit or 1) * CHINESE_SCALES[char], 0
        else:
            total, group, digit = total + (group + digit or 1) * CHINESE_SCALES[char], 0, 0
    if len(text) > 2 and text[-2] in CHINESE_SCALES:
        digit *= CHINESE_SCALES[text[-2]] // 10  # 八千四 is 8,400
    return total + group + digit
