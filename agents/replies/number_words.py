"""Turns numbers that are spelt out into digits, in folded text."""

import re


def _counted(words: str, start: int = 1, step: int = 1) -> dict[str, int]:
    return {
        word: start + step * place
        for place, spellings in enumerate(words.split())
        for word in spellings.split("/")
    }


_GERMAN_UNITS = _counted("ein zwei drei vier funf sechs sieben acht neun")
_GERMAN_TENS = _counted("zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig", 20, 10)
_VALUES = {
    **_counted(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen"
    ),
    **_counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    # "Once" and "seize" are left out, being English too.
    **_counted("dos tres cuatro cinco seis siete ocho nueve diez", 2),
    **_counted("doce trece catorce quince dieciseis diecisiete dieciocho diecinueve", 12),
    **_counted("veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa", 20, 10),
    **_counted("veintiuno veintidos veintitres veinticuatro veinticinco veintiseis", 21),
    **_counted("veintisiete veintiocho veintinueve", 27),
    **_counted("doscientos trescientos cuatrocientos quinientos seiscientos", 200, 100),
    **_counted("setecientos ochocientos novecientos", 700, 100),
    **_counted("deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze", 2),
    "quinze": 15,
    **_counted("vingt/vingts trente quarante cinquante soixante", 20, 10),
    **{word: value for word, value in _GERMAN_UNITS.items() if value > 1},
    **_counted("zehn elf zwolf dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn", 10),
    **_GERMAN_TENS,
    **{
        f"{unit}und{ten}": units + tens
        for unit, units in _GERMAN_UNITS.items()
        for ten, tens in _GERMAN_TENS.items()
    },
}
_SCALES = {
    **dict.fromkeys(("hundred", "cien", "ciento", "cent", "cents", "hundert"), 100),
    **dict.fromkeys(("thousand", "grand", "mil", "mille", "tausend"), 1000),
}
_ORDINALS = {
    **_counted(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
    ),
    "thirtieth": 30,
}
# Cents are money, and "grand" is French, unless a number leads up to them.
_OPENER = "|".join(sorted({*_VALUES, *_SCALES} - {"cent", "cents", "grand"}, key=len, reverse=True))
_FOLLOWER = rf"{_OPENER}|grand|(?<=deux |rois |atre |cinq |sept |huit |neuf )cents?"
_RUN = re.compile(
    rf"\b(?:(?:a |\d{{1,3}} )(?=hundred|thousand|grand\b|mil\b|mille\b)|(?=(?:{_OPENER})\b))"
    rf"(?:{_OPENER}|grand)\b"
    rf"(?:(?:(?<=hundred) and|(?<=thousand) and|(?<=nta) y)?[ -](?:{_FOLLOWER})\b){{0,8}}"
)
_ORDINAL = re.compile(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(_ORDINALS)})\b")
_GERMAN_COMPOUND = re.compile(r"\b[a-z]{0,20}(?:tausend|hundert)[a-z]{0,40}\b")
_CHINESE_DIGITS = {**_counted("零 一 二/两 三 四 五 六 七 八 九", 0)}
_CHINESE_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_CHINESE_RUN = re.compile(
    r"(?<![\d.])(?!一[半下定起直共些])(?:[零一二两三四五六七八九十][零一二两三四五六七八九十百千万]{0,11})"
)
_CHINESE_WEEKDAY = re.compile("(?:周|星期|礼拜)[一二三四五六]")


def in_digits(folded: str) -> str:
    """ "two thousand eight hundred on the twenty first" is "2800 on the 21th"."""
    folded = _CHINESE_WEEKDAY.sub(lambda day: f"周{_CHINESE_DIGITS[day[0][-1]]} ", folded)
    folded = _CHINESE_RUN.sub(lambda run: str(_chinese(run[0])), folded)
    folded = _GERMAN_COMPOUND.sub(_german, folded)
    folded = _ORDINAL.sub(lambda day: f"{_VALUES.get(day[1], 0) + _ORDINALS[day[2]]}th", folded)
    return _RUN.sub(_western, folded)


def _western(run: re.Match[str]) -> str:
    if run[0] == "sept" and not re.match(r" (?:jours|semaines|fois)", run.string[run.end() :]):
        return run[0]
    return " ".join(map(str, _numbers(re.split("[ -]", run[0]))))


def _numbers(words: list[str]) -> list[int]:
    """Usually one, but "five ten" is two."""
    finished, thousands, rest = [], 0, 0
    for word in words:
        if _SCALES.get(word) == 1000:
            thousands, rest = thousands + (rest or 1) * 1000, 0
        elif word in _SCALES:
            rest = (rest or 1) * 100
        elif word.startswith("vingt") and rest % 100 == 4:
            rest += 76
        elif value := int(word) if word.isdecimal() else _VALUES.get(word, 0):
            if rest % (10 if value < 10 else 100) and rest % 100 not in (60, 80):
                finished.append(thousands + rest)
                thousands = rest = 0
            rest += value
    return [*finished, thousands + rest]


def _german(compound: re.Match[str]) -> str:
    words = [word for word in re.split("(tausend|hundert)", compound[0]) if word]
    if all(word in _VALUES or word in _SCALES or word == "ein" for word in words):
        return str(_numbers(words)[0])
    return compound[0]


def _chinese(run: str) -> int:
    total, digit, scale = 0, 0, 1
    for char in run:
        if char in _CHINESE_DIGITS:
            digit = _CHINESE_DIGITS[char]
            scale = 1 if char == "零" else scale
        else:
            scale = _CHINESE_SCALES[char]
            total = (total + digit) * scale if char == "万" else total + (digit or 1) * scale
            digit = 0
    # A last digit takes the next place down: 八千四 is 8400.
    return total + digit * max(scale // 10, 1)
