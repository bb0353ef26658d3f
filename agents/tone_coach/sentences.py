"""Cuts a draft into sentences, with its facts masked so that only the manner is left to judge."""

import re
from collections.abc import Iterable

from compliance.situation import Wording
from compliance.wording.folding import visible

# Stand-ins are ordinary words and figures, which the encoder reads better than tags.
NAME, SUM, DAY, INVOICE, LINK = "Alex", "$500", "5/5", "A-1", "[link]"

_STAND_IN = re.compile("|".join(map(re.escape, (NAME, SUM, DAY, INVOICE, LINK))))
_COMPANY_SUFFIX = re.compile(r",? (?:co|corp|inc|llc|llp|ltd|plc|gmbh|sarl)\.?$", re.IGNORECASE)
_MONTH = r"""
    (?: jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec | january|february|march|april|june|july
      | august|september|october|november|december | enero|febrero|marzo|abril|mayo|junio|julio
      | agosto|septiembre|octubre|noviembre|diciembre | janvier|février|mars|avril|mai|juin
      | juillet|août|septembre|octobre|novembre|décembre | januar|jänner|februar|märz|juni|juli
      | oktober|dezember )
"""
_DATE = re.compile(
    rf"""
    (?=[0-9adfjmnos]) (?<![a-z0-9])
    (?: (?: [0-9]{{1,2}} (?:st|nd|rd|th|er|\.)? [ ] (?:de[ ]|of[ ])? {_MONTH} \b
          | {_MONTH} \.? [ ] [0-9]{{1,2}} (?:st|nd|rd|th)? \b )
        (?: ,? [ ] (?:de[ ])? [0-9]{{4}} )?
      | (?:[0-9]{{4}}年)? [0-9]{{1,2}}月[0-9]{{1,2}}日
      | [0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}} | [0-9]{{1,2}} [./] [0-9]{{1,2}} [./] [0-9]{{2,4}} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FIGURE = r"[0-9]++(?:[.,'’][0-9]++|[ ][0-9]{3}(?![0-9]))*+"
_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹](?:US|CA)?|USD|EUR|GBP|CAD|AUD|CHF|CNY|JPY|MXN|INR)"
_MONEY = re.compile(
    rf"{_SIGN} ?{_FIGURE}(?: USD)?|{_FIGURE} ?(?:{_SIGN}|dollars|dólares|Dollar|euros?|美?元)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[MDN][rso]\.)\s+|(?<=。)|\n+")
_CHINESE_END = re.compile(r"(?<=[\u4e00-\u9fff][!?])(?=\S)")
_WRAPPED_LINE = re.compile(r"(?<=[a-z,])\n(?=[a-z])")
_GREETING = re.compile(
    r"""
    ^ (?: (?: Hi | Hello | Hey | Dear | Good[ ](?:morning|afternoon) | Hola | Estimad[ao] | Bonjour
            | Hallo | Guten[ ]Tag | Liebe[r]? | Sehr[ ]geehrter? ) [ ] )?
    (?: (?: M[rs]s?\.? | Frau | Herr | Madame | Monsieur | Sra?\. ) [ ] )?
    (?P<name> \w+ ) [,:] \s* (?P<first> \S? )
    """,
    re.VERBOSE | re.MULTILINE,
)
_LETTER = re.compile(r"[^\W\d_]")


def sentences_of(wording: Wording) -> list[str]:
    text = visible(f"{wording.subject}\n\n{wording.text}".replace(wording.pay_link or LINK, LINK))
    text = _replace(text, _name_forms(wording.names), NAME)
    text = _without_greetings(text, wording.names)
    # A short number such as "24" may be an invoice's, and still mean hours.
    text = _replace(text, (n for n in wording.invoice_numbers if len(n) > 3), INVOICE)
    text = _MONEY.sub(SUM, _DATE.sub(DAY, _WRAPPED_LINE.sub(" ", text)))
    if not text.isascii():
        text = _CHINESE_END.sub("\n", text)
    return [part.strip() for part in _SENTENCE_END.split(text) if _LETTER.search(part)]


def quote(sentence: str) -> str:
    """Without the stand-ins, which a rewriter might take for facts."""
    return _STAND_IN.sub("…", sentence)


def _without_greetings(text: str, names: Iterable[str]) -> str:
    """A greeting says nothing of tone, and would blur the sentence that it opens."""
    known = {NAME, *(word for name in names for word in name.split())}
    return _GREETING.sub(
        lambda match: match["first"].upper() if match["name"] in known else match[0], text
    )


def _name_forms(names: Iterable[str]) -> set[str]:
    whole = {visible(name).strip() for name in names}
    lines = {line for name in whole for line in name.splitlines()}
    return whole | lines | {_COMPANY_SUFFIX.sub("", name) for name in whole}


def _replace(text: str, facts: Iterable[str], stand_in: str) -> str:
    for fact in sorted(filter(None, facts), key=lambda fact: (-len(fact), fact)):
        kept, start = [], 0
        found = text.find(fact)
        while found >= 0:
            end = found + len(fact)
            if not (_joins(text[found - 1 : found]) or _joins(text[end : end + 1])):
                kept += [text[start:found], stand_in]
                start = end
            found = text.find(fact, end)
        text = "".join(kept) + text[start:]
    return text


def _joins(neighbour: str) -> bool:
    return neighbour.isascii() and neighbour.isalnum()
