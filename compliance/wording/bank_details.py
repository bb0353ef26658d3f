"""Account, card and wallet numbers, and payment handles."""

import re

from compliance.wording.prose import Prose, Span

_LABELLED = re.compile(
    r"""
    (?: \b (?: account | acct | a/c | routing | aba | rtn | sort[ -]code | bsb | transit | iban
             | card | cuenta | clabe | tarjeta | compte | rib | carte
             | konto\w* | blz | bankleitzahl )
      | [账帳][号號户戶] | 卡[号號] )
    (?: [ .:\#°-]{1,3} (?: number|num|no|nr|n|is|ending|in|numero|bancari[ao]|bancaire|es|est|lautet
                         |ist ) \b ){0,4}
    [ .:\#°是为-]{0,4}
    (?P<digits> [0-9]{2,}+ (?: [ -][0-9]{2,}+ )*+ ) (?![.,][0-9])
    """,
    re.VERBOSE,
)
_SHAPED = re.compile(
    r"""
    (?<![a-z0-9])
    (?: [a-z]{2}[0-9]{2} (?: [ -]?[a-z0-9]{4} ) (?: [ -]?[0-9][a-z0-9]{3} )
        (?: [ -]?[a-z0-9]{4} ){0,5} (?: [ -]?[0-9]{1,3} )?           # IBAN
      | 0x[0-9a-f]{6,}+ | (?=[a-z]*+[0-9]) [a-z0-9]{25,}+            # wallets
      | [0-9]{4} (?: [ -][0-9]{4,6} ){2,4} | [0-9](?:[ -][0-9]){7,}+ # cards; digits spelt apart
      | (?<![-/.,]) [0-9]{8,}+ (?![.,][0-9])                         # account numbers
      | [$@][a-z][\w-]{3,}+ )                                        # handles
    """,
    re.VERBOSE,
)
_SWIFT = re.compile(r"(?i:swift|bic)\b[^\n.]{0,20}?\b[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?\b")
_DIGIT_WORD = "zero|oh|one|two|three|four|five|six|seven|eight|nine"
_SPELT_OUT = re.compile(rf"\b(?:(?:{_DIGIT_WORD})[ ,-]{{1,2}}){{5,}}+")
_OTHER_NUMBER = re.compile(
    r"""
    (?: \b (?: call|phone|tel|telephone|fax|ring|text|llame\w*|telefono?|appelez|po|order|tracking
             | pedido|commande|bestellung ) \b | 电话 | 致电 | 订单 ) [^0-9]{0,16} $
    | \+ $
    """,
    re.VERBOSE,
)
_FEWEST_DIGITS = 4


def find_bank_details(prose: Prose) -> list[Span]:
    found = [
        Span(*match.span())
        for match in _LABELLED.finditer(prose.unnamed)
        if len(match["digits"]) >= _FEWEST_DIGITS
    ]
    for match in _SHAPED.finditer(prose.unnamed):
        span = Span(*match.span())
        if not (prose.facts.cover(span) or _is_harmless(prose, span)):
            found.append(span)
    if "swift" in prose.unnamed or "bic" in prose.unnamed:
        found += (Span(*match.span()) for match in _SWIFT.finditer(prose.shown))
    return found + [Span(*match.span()) for match in _SPELT_OUT.finditer(prose.unnamed)]


def _is_harmless(prose: Prose, span: Span) -> bool:
    text = prose.unnamed[span.start : span.end]
    if text.isdigit():
        return len(text) <= 12 and bool(_OTHER_NUMBER.search(prose.before(span, 30)))
    # A list of the case's own invoice numbers can look like a card number.
    parts = [Span(*part.span()) for part in re.finditer(r"\S+", text)]
    return all(prose.facts.cover(Span(span.start + a, span.start + b)) for a, b in parts)
