"""The signs, codes and words that mark a figure as money."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from babel import Locale

from compliance.money import known_currencies
from compliance.wording.prose import Prose, Span

_LOCALES = ("en_US", "es", "fr", "de", "zh")
_WORDS = {
    "$": "dollar dollars dolar dolares buck bucks",
    "£": "pound pounds quid sterling libra libras livres pfund",
    "USD": "usd usdc 美元 美金",
    "EUR": "eur euro euros 欧元 歐元",
    "GBP": "gbp 英镑 英鎊",
    "CAD": "cad 加元",
    "AUD": "aud 澳元",
    "HKD": "港元 港币",
    "JPY": "jpy yen yens yenes 日元 円",
    "CNY": "cny rmb yuan yuanes 人民币",
    "CNY TWD HKD": "元 圆 块",
    "CHF XAF XOF XPF": "chf franc francs franken francos",
    "MXN ARS CLP COP PHP UYU DOP": "peso pesos",
    "INR PKR LKR": "rs rupee rupees",
    "SEK NOK DKK ISK": "kr kronor kroner kronen",
    "XXX": "usdt btc eth bitcoin",
}
_NATIONS = {
    "USD": "us u.s. american estadounidenses americains",
    "CAD": "canadian canadienses canadiens kanadische",
    "AUD": "australian australianos australiens australische",
}
_NATION_OF = {word: code for code, words in _NATIONS.items() for word in words.split()}
_NATION = "|".join(map(re.escape, _NATION_OF))
_SIGN = r"[$£¥¢฿\u20a0-\u20c0]"
_CHINESE = "|".join(word for words in _WORDS.values() for word in words.split() if word > "z")
_BEFORE = re.compile(
    rf"(?:(?<![a-z])([a-z]{{0,3}}{_SIGN}|f cfa|[a-z]{{2,4}})\.?|({_SIGN}|人民币))[ *(-]{{0,2}}$"
)
_AFTER = re.compile(
    rf"""
    (?:[.,]-)? [ ]?
    (?: (?P<nation>{_NATION}) [ -] (?=dol) )?
    (?P<mark> [a-z]{{0,3}}{_SIGN} (?:[ ]?[a-z]{{2}}\b)? | f[ ]cfa | [a-z]{{2,9}}\b | {_CHINESE} )
    (?: [ ] (?P<nation_after>{_NATION}) \b (?<!us) )?
    """,
    re.VERBOSE,
)


class Marked(NamedTuple):
    span: Span  # the figure with its marks
    currencies: frozenset[str] | None  # those it could be in; None for a bare figure


def read_currency(prose: Prose, figure: Span) -> Marked:
    text, (start, end) = prose.unnamed, figure
    readings = []
    if before := _BEFORE.search(text, max(0, start - 8), start):
        mark = Span(*before.span(before.lastindex or 0))
        if codes := _codes(prose, mark):
            readings.append(codes)
            start = mark.start
    if after := _AFTER.match(text, end):
        mark = Span(*after.span("mark"))
        if not prose.quote(mark).isupper() and (sign := re.match(_SIGN, after["mark"])):
            mark = Span(mark.start, mark.start + sign.end())  # "8 400 $ au total"
        opens_next_figure = text[mark.end : mark.end + 1].isdigit() and after["mark"] < "\u4e00"
        if not opens_next_figure and (codes := _codes(prose, mark)):
            readings.append(codes)
            end = mark.end
            if nation := after["nation"] or after["nation_after"]:
                readings.append(frozenset({_NATION_OF[nation]}))
    return Marked(Span(start, end), frozenset.intersection(*readings) if readings else None)


def _codes(prose: Prose, mark: Span) -> frozenset[str] | None:
    folded = prose.unnamed[mark.start : mark.end].replace(" ", "")
    marks = _marks()
    if folded in marks:
        return marks[folded]
    # Only in capitals: "all", "try" and "top" are currency codes too.
    code = re.sub(_SIGN, "", folded).upper()
    if code in known_currencies() and prose.quote(mark).isupper():
        return frozenset({code})
    sign = re.search(_SIGN, folded)
    return marks.get(sign[0], frozenset({sign[0]})) if sign else None


@cache
def _marks() -> dict[str, frozenset[str]]:
    marks: defaultdict[str, set[str]] = defaultdict(set)
    for locale in _LOCALES:
        for code, symbol in Locale.parse(locale).currency_symbols.items():
            if symbol not in known_currencies():
                marks["".join(symbol.lower().split()).removesuffix(".")].add(code)
                for sign in re.findall(_SIGN, symbol):
                    marks[sign].add(code)
    marks["c$"].add("CAD")
    marks["s$"].add("SGD")
    for codes, words in _WORDS.items():
        for word in words.split():
            marks[word] |= marks[codes] if codes in ("$", "£") else set(codes.split())
    return {mark: frozenset(codes) for mark, codes in marks.items()}
