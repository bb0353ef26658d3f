"""Takes card and account numbers out of text before it is stored or shown to a model."""

import re
from collections.abc import Collection

REDACTED = "[redacted]"

_GROUPED_DIGITS = re.compile(r"(?<![\d.,])\d(?:[ .\-\u00a0]?\d){12,40}(?!\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", re.IGNORECASE)
_SECURITY_CODE = re.compile(
    r"(\b(?:cv[vc]2?|csc|security code|card code|prüfziffer|cryptogramme)\b\D{0,12})\d{3,4}\b",
    re.IGNORECASE,
)
_LABELLED_ACCOUNT = re.compile(
    r"""(
        (?:\b(?:account|acct|a/c|routing|aba|sort\ code|bsb|card|konto(?:nummer)?|blz|compte|rib
            |cuenta|clabe|tarjeta|carte)\b|账号|帐号|卡号|账户)
        [^\d\n$€£¥]{0,16}
    )
    (\d(?:[ \-]?\d){5,30})(?![.,]?\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT_WORDS = {
    **dict(
        zip("zero one two three four five six seven eight nine".split(), range(10), strict=True)
    ),
    **dict(zip("ten eleven twelve thirteen fourteen".split(), range(10, 15), strict=True)),
    **dict(zip("fifteen sixteen seventeen eighteen nineteen".split(), range(15, 20), strict=True)),
    **dict(zip("twenty thirty forty fifty".split(), range(20, 60, 10), strict=True)),
    **dict(zip("sixty seventy eighty ninety".split(), range(60, 100, 10), strict=True)),
    "oh": 0,
}
_REPEATS = {"double": 2, "triple": 3}
_SPOKEN = rf"(?:{'|'.join([*_DIGIT_WORDS, *_REPEATS])}|\d{{1,4}})\b"
_SPOKEN_RUN = re.compile(
    rf"\b{_SPOKEN}(?:[ ,.-]{{1,2}}(?:(?:uh|um|then|and then|dash) )?{_SPOKEN}){{2,80}}",
    re.IGNORECASE,
)
_SPOKEN_LEAD_IN = re.compile(
    r"\b(?:card(?: number)?|visa|mastercard|amex|cv[vc]|c v [vc]|security code|on the back)"
    r"(?: is| it's| its| number| uh| um|[,:])* $",
    re.IGNORECASE,
)
_SHORTEST_CARD = 13
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def redact_cards(text: str) -> str:
    """Card numbers and their security codes, which may not even be stored."""
    text = _SPOKEN_RUN.sub(_without_spoken_card, text)
    text = _GROUPED_DIGITS.sub(lambda found: _without_card(found[0]), text)
    return _SECURITY_CODE.sub(rf"\1{REDACTED}", text)


def redact(text: str, *, keep: Collection[str] = ()) -> str:
    """Bank accounts too. `keep` holds invoice numbers, which can look the same."""
    if text in keep:
        return text

    def account(found: re.Match[str]) -> str:
        is_harmless = found[2] in keep or _ISO_DATE.fullmatch(found[2])
        return found[0] if is_harmless else f"{found[1]}{REDACTED}"

    def iban(found: re.Match[str]) -> str:
        is_iban = sum(map(str.isdigit, found[0])) >= 12 and found[0] not in keep
        return REDACTED if is_iban else found[0]

    return _LABELLED_ACCOUNT.sub(account, redact_cards(_IBAN.sub(iban, text)))


def _without_spoken_card(run: re.Match[str]) -> str:
    """One misheard digit spoils the checksum, so length or a lead-in is enough."""
    words = re.findall(_SPOKEN, run[0].lower())
    figures = sum(map(str.isdecimal, words))
    if figures == len(words) or figures >= _SHORTEST_CARD:
        return run[0]  # the checksum decides
    digits = 0
    for before, word in zip(["", *words], words, strict=False):
        is_second_half = _DIGIT_WORDS.get(before, 0) >= 20 and 0 < _DIGIT_WORDS.get(word, 0) < 10
        if word not in _REPEATS and not is_second_half:
            digits += len(str(_DIGIT_WORDS.get(word, word))) * _REPEATS.get(before, 1)
    is_led_in = _SPOKEN_LEAD_IN.search(run.string, max(0, run.start() - 40), run.start())
    return REDACTED if digits >= _SHORTEST_CARD or is_led_in else run[0]


def _without_card(run: str) -> str:
    """An expiry date or an amount may stand right beside the card's digits."""
    groups = re.findall(r"\d+", run)
    for start in range(len(groups)):
        for end in range(len(groups), start, -1):
            digits = "".join(groups[start:end])
            is_grouped_like_a_card = all(len(group) >= 4 for group in groups[start : end - 1])
            is_spelled_out = all(len(group) == 1 for group in groups)
            if (
                13 <= len(digits) <= 19
                and digits[0] in "23456"
                and (is_grouped_like_a_card or is_spelled_out)
                and _passes_luhn(digits)
            ):
                return " ".join([*groups[:start], REDACTED, *groups[end:]])
    return run


def _passes_luhn(digits: str) -> bool:
    doubled = (int(d) * (1 + position % 2) for position, d in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in doubled) % 10 == 0
