"""Finds the sums named in English, Spanish, French, German or Chinese, typed or spoken."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import get_currency_precision

from agents.replies.folding import any_of

_FIGURE = re.compile(
    r"(?<![\d.,/#:a-z])(?<![a-z]-)(?P<before>(?:us)?[$€£¥] ?|(?:usd|eur|gbp|cad|aud|rmb|cny) ?)?"
    r"(?P<whole>\d{1,3}(?:(?:,\d{3}){1,3}|(?:\.\d{3}){1,3}"
    r"|(?: \d00| \d{3}(?=[,.]\d\d| ?[$€]| eur| dol| usd)))"
    r"|\d{1,10})(?:[.,](?P<fraction>\d\d?))?(?!\d)(?P<scale> ?k\b|千|万)?"
    r"(?P<after> ?(?:[$€£](?!\d)"
    r"|(?:usd|eur|gbp|cad|dollars?|dolares|bucks|euros?|pounds|quid|pesos)\b"
    r"|美元|美金|欧元|元|块))?(?:(?: and)? (?P<cents>\d\d?) cents\b)?"
)
_REFERENCE_BEFORE = re.compile(
    r"(?:\b(?:invoice|inv|check|chk|ref|reference|confirmation|conf|number|no|nr|po|order|id|trace"
    r"|account|acct|routing|ending(?: in)?|ext|suite|net|factura|facture|rechnung|ticket|case|year)"
    r"(?: is| was)?[ .:#-]{0,3}|# ?|\d-|发票|单号)$"
)
_NOT_MONEY_AFTER = re.compile(
    r"[a-z]|[-/:]\d| ?(?:%|percent|(?:am|pm|cents|days?|weeks?|months?|years?|hours?"
    r"|units|cases|boxes|payments|install?ments|dias|jours|tage)\b|[年月日号天个期次箱])"
)
_SCALES = {"k": 1000, "千": 1000, "万": 10_000}
_PERCENT = re.compile(
    r"(?<![\d.])(?<!off )(?<!other )(?<!remaining )(\d{1,3}) ?(?:%|percent\b)(?! off| discount)"
)
_SHARES = (
    (
        any_of(
            r"""
            (?<!and a |other )(?<!2th |2nd )(?<!remaining )half(?! an? (?:hour|day)| of the month)
            1/2; 50/50; mitad; moitie; halfte
            """,
            "一半",
        ),
        2,
    ),
    (any_of("(?:a|1) 3th; 1/3; un tercio; un tiers; ein drittel", "3分之1"), 3),
    (any_of("(?:a|1) quarter(?= of| now| on| today| each); un quart; ein viertel"), 4),
    (
        any_of(
            r"""
            in full; full (?:\w+ )?(?:amount|balance|payment|sum); the (?:\w+ ){0,2}balance; the lot
            (?:whole|entire) (?:\w+ )?(?:thing|amount|lot|invoice|sum|bill); all of it; it all
            (?:pay|paid|send|settle|clear) everything
            (?:outstanding|remaining|total) (?:amount|balance); (?:our|my|your) (?:\w+ )?balance
            (?:other|2th|2nd|remaining) (?:half(?! of the month)|50 ?%)
            the (?:total|remainder|rest); fully paid; what (?:we|i) owe; el (?:saldo|total)
            totalidad; (?:pago|importe|monto) (?:completo|total); por completo; le solde; totalite
            integralite; integralement; montant total; vollstandig; in voller hohe
            (?:gesamt|rest)(?:betrag|summe)
            (?:gesamten?|vollen?|offenen?|kompletten?) (?:betrag|summe|saldo)
            """,
            "全额; 全款; 全部; 余款; 尾款; 余额; 付清",
        ),
        1,
    ),
)
_SMALLEST_BARE = Decimal(20)  # below this, a number with no currency is usually a count


@dataclass(frozen=True, slots=True)
class AmountMention:
    start: int
    end: int
    value: Decimal
    is_figure: bool  # as opposed to a share of what is owed
    has_currency: bool = False


def rounded(amount: Decimal, currency: str) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-get_currency_precision(currency)), ROUND_HALF_UP)


def find_amounts(text: str, *, outstanding: Decimal, currency: str) -> list[AmountMention]:
    """In order. `text` is folded, with its numbers in digits and its dates blanked out."""
    found = [
        AmountMention(*match.span(), rounded(outstanding / parts, currency), is_figure=False)
        for pattern, parts in _SHARES
        for match in pattern.finditer(text)
    ]
    for match in _PERCENT.finditer(text):
        share = rounded(outstanding * int(match[1]) / 100, currency)
        found.append(AmountMention(*match.span(), share, is_figure=False))
    for match in _FIGURE.finditer(text):
        value, has_currency = _value_of(match), bool(match["before"] or match["after"])
        if value and (has_currency or _is_bare_sum(match, value, outstanding)):
            found.append(AmountMention(*match.span(), rounded(value, currency), True, has_currency))
    return sorted(found, key=lambda mention: mention.start)


def _value_of(match: re.Match[str]) -> Decimal:
    whole = re.sub(r"\D", "", match["whole"])
    value = Decimal(f"{whole}.{match['fraction'] or 0}")
    scale = _SCALES.get((match["scale"] or "").strip(), 1)
    return value * scale + Decimal(match["cents"] or 0) / 100


def _is_bare_sum(match: re.Match[str], value: Decimal, outstanding: Decimal) -> bool:
    return (
        min(_SMALLEST_BARE, outstanding) <= value <= outstanding * 3
        and not match["whole"].startswith("0")
        and not _REFERENCE_BEFORE.search(match.string, max(0, match.start() - 24), match.start())
        and not _NOT_MONEY_AFTER.match(match.string, match.end())
    )
