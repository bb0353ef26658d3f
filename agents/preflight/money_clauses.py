"""Rules for the clauses about money: when to pay, what lateness costs, and the deposit.

Each rule yields every reading that a sentence allows, with a weight. The heaviest wins.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from agents.preflight.prose import Sentence
from cases.terms import MOST_PAYMENT_DAYS, LateFee, Period
from compliance.money import Money

_PERCENT = re.compile(r"(?<![\d./])(\d{0,3}\.?\d{1,4})%")
_SUPERSEDED = re.compile(
    r"(instead of|rather than|in (lieu|place) of|previously|formerly|(delet|strik|replac)ing"
    r"|(changed?|extended|reduced|increased|shortened|amended|lowered|raised)\b.{0,60}\bfrom)"
    r"( the (words?|phrase))? [\"(]?(net |within )?$"
)

_PAY = r"\b(pay|pays|paid|payable|payments?|remit\w*|due|settled?|zahlbar|pagader[oa]s?|pago)\b"
_BILL = r"\b(invoic\w+|bill|bills|billing|statements?|rechnung\w*|factur\w+)\b"
_DAYS = re.compile(
    r"\bnet[- ]?(\d{1,3})\b(?![%.,]\d|%)"
    r"|(?<![\d.])(\d{1,3})(?:th)?\)?[- ](?:(?:calendar|business|working|banking|net) )?"
    r"(?:days?|tagen?|jours|días)\b"
)
_DEADLINE = re.compile(
    r"\b(within|later than|due|payable|paid|net|in|terms?( \w+){0,3}:?|before|by|has|have|to"
    r"|innerhalb( von)?|binnen|sous|délai de|à|plazo de|dentro de( los)?|a)"
    r"( the| a period of| a maximum of)? [\"(]?$"
)
_NOT_A_PRICE = (
    r"terminat|expir|\baudit|underpa|overpa|discrepanc|deficien|refund|insur|indemn|\bcure|breach"
    r"|default|arbitrat|\baward|\btax(es)?\b.{0,30}(paid|due)|damages|cancel|deposit|warrant"
)
_OTHER_DUTY = (
    r"\b(notif\w+|notice|disput\w+|object\w*|contest\w*|return\w*|deliver|provide|submit|send"
    r"|furnish|issue|render|report|(shall|will|may) (invoice|bill)|inspect|suspend)\b"
)
_ON_RECEIPT = (
    r"\b(due|payable|pay|paid|terms:?)\b[^.;]{0,40}\b((up)?on (the )?(receipt|presentation)"
    r"|immediately)"
)

_LATE = (
    r"\blate\b|overdue|past[- ]due|delinquen|arrears|unpaid|outstanding (balance|amount|invoice)"
    r"|not (\w+ ){0,3}(paid|made|received|pay)\b|fail\w* to (\w+ )?(pay|make|remit)|when due"
    r"|due date|date (\w+ ){0,4}due|until paid|default interest|delay\w* (in )?payment"
    r"|(made|paid|received) (after|later than)|days old|amounts? (owing|owed|due)"
    r"|verzug|retard|demora"
)
_PLAINLY_LATE = r"\blate\b|overdue|past[- ]due|delinquen|delay|on time|verzug|retard|demora"
_CHARGE = (
    r"interest\b|accru|\badd|incur|charge|\bfees?\b|penalt"
    r"|zins|pénalit|intérêt|interés|intereses|recargo"
)
_LATE_CHARGE = (
    r"\binterest\b|(late|finance|service|carrying|delinquency)[- ](\w+ )?(charge|fee|penalt)"
)
_FLOATING = re.compile(
    r"\bprime\b(?! contract)|base (lending |interest )?rate|bank rate|libor|euribor|\bsofr\b"
    r"|reference rate|federal funds|cash rate|basiszins"
)
_PERIODS = {
    Period.MONTH: r"(per|a|each|every|/|pro|par|al) ?(calendar |full )?(month|monat|mois|mes)\b"
    r"|(?<!compounded )monthly|mensual|(per|each|every) 30[- ]day",
    Period.YEAR: r"(per|a|each|/|pro|par) ?(annum|year|jahr|an)\b|annual|yearly|\bp\.a\b|\bapr\b"
    r"|anual",
    Period.WEEK: r"(per|a|each|every|/) ?week|weekly",
    Period.DAY: r"(per|a|each|every|/) ?(calendar )?day\b|per diem|daily (rate|late|fee|penalty)",
}
_SUM = re.compile(
    r"(?P<sign>[$£€]|usd|gbp|eur|cad|aud) ?(?P<size>\d[\d,]{0,8}(?:\.\d\d)?)"
    r"|(?P<spelled>\d{1,6}) (?P<word>dollars|pounds|euros)"
)
_SIGNS = {"£": "GBP", "pounds": "GBP", "€": "EUR", "euros": "EUR", "$": "USD", "dollars": "USD"}

_DEPOSIT = re.compile(
    r"\bdeposit\b|down[- ]?payment|advance payment|up[- ]?front|\bretainer\b|pre-?pa(yment|id)"
    r"|(booking|reservation|mobili[sz]ation) fee|initial payment|anzahlung|acompte|anticipo"
)
_BEFORE_WORK = re.compile(
    r"in advance|(up)?on (the )?(signing|signature|execution|acceptance of this|booking|order)"
    r"|at (the time of )?(signing|booking|order)|(before|prior to) (any |the )?"
    r"(work|start|commenc|production|begin)|when (you|the \w+|this \w+ is) sign|with (the )?order"
)
_MOST_SHARES = 12  # more make a table of prices
_FIGURE = r"[$£€] ?(\d[\d,]{0,12}(?:\.\d\d)?)"
_FIXED_DEPOSIT = re.compile(
    rf"(?:deposit|down payment)[^$£€;%]{{0,25}}{_FIGURE}"
    rf"|{_FIGURE} (?:\S+ )?(?:deposit|down payment)"
)
_PRICE = re.compile(
    r"\b(?:total(?: (?:project|contract))?(?: (?:fee|price|cost|amount))?|(?:contract|project|fixed"
    rf"|flat) (?:price|fee|sum))(?: for [\w ]{{1,30}}?)?(?::| is| of| shall be| will be) {_FIGURE}"
)
_NOT_A_DEPOSIT = (
    r"(security|damage|direct|rental) deposit|escrow|certificates? of deposit|royalt|\bshares\b"
    r"|discount|no (deposit|advance|down)|commission"
)


def _is_superseded(plain: str, at: int) -> bool:
    """In `changed from 30 days to 45`, the 30."""
    return _SUPERSEDED.search(plain[max(at - 90, 0) : at]) is not None


def payment_days(sentence: Sentence) -> Iterator[tuple[float, int]]:
    plain = sentence.plain
    aside = 3 * sentence.says(_NOT_A_PRICE) + sentence.says(r"reimburs|expenses")
    for found in _DAYS.finditer(plain):
        days = int(found[1] or found[2])
        before, after = plain[: found.start()][-220:], plain[found.end() :][:110]
        if days > MOST_PAYMENT_DAYS or _is_superseded(plain, found.start()):
            continue
        if found[1] or after.startswith(" net"):
            if sentence.says(rf"{_PAY}|{_BILL}|terms|days"):
                yield 7 - aside / 2, days
        elif re.search(r'(\bwith|to read|inserting|to) "[^"]*$', before) and sentence.says(_PAY):
            yield 5 - aside, days  # an amendment's new words
        elif weight := _deadline_weight(before, after):
            yield weight - aside, days
    if sentence.says(_ON_RECEIPT) and sentence.says(rf"{_BILL}|terms") and not _DAYS.search(plain):
        yield 4 - aside, 0


def _deadline_weight(before: str, after: str) -> float:
    paying = [found.end() for found in re.finditer(_PAY, before)]
    is_deadline = _DEADLINE.search(before) or re.match(r" (after|from|following)\b", after)
    if not is_deadline or not (paying or re.search(_PAY, after)):
        return 0
    if re.match(
        r"'? ?(prior|before|in advance|(written |advance )?notice|past due|overdue)", after
    ):
        return 0
    weight = 2.0
    if re.search(_BILL, after[:80]):
        weight += 4
    elif re.search(_BILL, before) or re.search(r"payment terms?|terms of payment", before):
        weight += 3
    elif re.search(r"\b(end|close|last day) of|month|quarter|deliver|shipment|completion", after):
        weight += 1.5
    elif re.search(r"\b(pay|payments?|fees?|balance|price|charges|amounts?|sums?)\b", before[-80:]):
        weight += 1
    # The verb nearest to the deadline is the one that it governs.
    duties = [
        found.end() for found in re.finditer(_OTHER_DUTY, before.replace("undisput", "x" * 8))
    ]
    if duties and duties[-1] > max(paying, default=0):
        weight -= 4.5
    if re.search(r"\b(not|fails?|failure|unpaid)\b(?! later)", before[-70:]):
        weight -= 1.5
    if re.search(r"due date|\bnotice\b|becom\w+ due", after[:50]) or "discount" in before + after:
        weight -= 3
    return weight


def late_fee(sentence: Sentence, *, dollar: str) -> Iterator[tuple[float, LateFee]]:
    plain = sentence.plain
    if not (sentence.says(_LATE) and sentence.says(_CHARGE)):
        return
    if sentence.says(
        r"late (deliver|cancel|pick|arriv|return|complet)|(ownership|equity) interest"
    ):
        return
    named = [found.start() for found in re.finditer(_LATE_CHARGE, plain)]
    weight = 3.5 + 1.5 * bool(named) - 2 * sentence.says(r"audit|underpa|refund|\bloan|overpa")
    rates = [f for f in _PERCENT.finditer(plain) if not _is_superseded(plain, f.start())]
    rates = [rate for rate in rates if 0 < Decimal(rate[1]) <= 100 and not _is_threshold(rate)]
    floating = _FLOATING.search(plain)
    # In "the lesser of 1.5% a month or prime plus 5%", the fixed rate is the one that can be known.
    if floating and not (rates and " or " in plain[rates[0].end() : floating.start()]):
        points = re.search(
            r"(?<![\d.])(\d{0,3}\.?\d{1,4})(%| (percentage )?points?| basis points)", plain
        )
        margin = points and Decimal(points[1]) / (100 if "basis" in points[2] else 1)
        is_margin = sentence.says(r"plus|above|over\b|\+|in excess of|greater than|higher|über")
        if is_margin or not rates or floating.start() < rates[0].start():
            yield weight + 1, LateFee(Period.PRIME, margin=margin if is_margin else None)
            return
    for rate in rates:
        period = _period_near(plain, rate.start(), rate.end())
        if period and (named or sentence.says(_PLAINLY_LATE)):
            yield weight + 1, LateFee(period, Decimal(rate[1]))
        elif named or sentence.says("penalt|surcharge"):
            is_yearly = "interest" in plain and Decimal(rate[1]) > 5
            yield weight, LateFee(Period.YEAR if is_yearly else Period.ONCE, Decimal(rate[1]))
    for fixed in _SUM.finditer(plain):
        around = plain[max(fixed.start() - 60, 0) : fixed.end() + 30]
        is_fee = re.search(
            r"late[- ](\w+ )?(fee|charge)|penalty|(fee|charge) of|\d \w* ?fee", around
        )
        if is_fee and sentence.says(_PLAINLY_LATE) and "returned" not in around:
            sign = fixed["sign"] or fixed["word"]
            currency = _SIGNS.get(sign, sign.upper())
            size = Decimal((fixed["size"] or fixed["spelled"]).replace(",", ""))
            amount = Money.rounded(size, dollar if sign in ("$", "dollars") else currency)
            period = _period_near(plain, fixed.start(), fixed.end()) or Period.ONCE
            if amount and not _is_superseded(plain, fixed.start()):
                yield weight - 0.5, LateFee(period, amount=amount)
    if sentence.says(r"late payment of commercial debts|statutory (interest|rate)"):
        yield weight - 1, LateFee(Period.STATUTORY)


def _is_threshold(rate: re.Match[str]) -> bool:
    before, after = rate.string[: rate.start()], rate.string[rate.end() :]
    is_compared = re.search(r"(more than|greater than|exceeds?|excess of|by) $", before[-20:])
    is_rate = re.match(r" ?(per|a) ", after)
    return bool(is_compared and not is_rate) or after.startswith((" or more", " discount"))


def _period_near(plain: str, start: int, end: int) -> Period | None:
    after = re.split(r"\d%|[$£€;]", plain[end : end + 170])[0]
    before = re.split(r"%|[$£€;]", plain[max(start - 45, 0) : start])[-1]
    for text in (after[:20], before, after):
        found = [(m.start(), p) for p, words in _PERIODS.items() if (m := re.search(words, text))]
        if found:
            return min(found)[1]
    return None


def whole_price(sentences: Iterable[Sentence]) -> Decimal | None:
    found = (_PRICE.search(sentence.plain) for sentence in sentences)
    return next((Decimal(price[1].replace(",", "")) for price in found if price), None)


def deposit_percent(
    sentence: Sentence, *, price: Decimal | None
) -> Iterator[tuple[float, Decimal]]:
    plain = re.sub(r"\bhalf (?=of|the|up|is|due)", "50% ", sentence.plain)
    plain = re.sub(
        r"(?<![\d.])0\.(5|25|3333) (?=of)", lambda f: f"{float(f[0]) * 100:.4g}% ", plain
    )
    if sentence.says(_NOT_A_DEPOSIT) or plain.count("%") > _MOST_SHARES:
        return
    if price and (fixed := _FIXED_DEPOSIT.search(plain)):
        share_of_price = Decimal((fixed[1] or fixed[2]).replace(",", "")) * 100 / price
        if 0 < (rounded := round(share_of_price, 2)) < 100:
            yield 3, Decimal(f"{rounded.normalize():f}")
    is_price = re.search(rf"{_PAY}|fee|price|total", plain)
    for weight, cues in ((5, _DEPOSIT), (3.5, _BEFORE_WORK)):
        for cue in cues.finditer(plain) if weight == 5 or is_price else ():
            for share in _PERCENT.finditer(plain):
                between = plain[min(cue.end(), share.end()) : max(cue.start(), share.start())]
                percent = Decimal(share[1])
                is_another = re.search(
                    r"%|remain|balance|interest|\blate\b|;|, and|\band (the )?$|, $", between
                )
                is_current = not _is_superseded(plain, share.start())
                if len(between) <= 90 and not is_another and 0 < percent <= 100 and is_current:
                    yield weight - len(between) / 100 - 1.5 * sentence.says("cancel"), percent
