"""The places whose law can govern a contract, each under one full name."""

import re
from functools import cache

from babel import Locale

_STATES = """Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware,
    District of Columbia, Florida, Georgia, Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas,
    Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi, Missouri,
    Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, North Carolina,
    North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina, South Dakota,
    Tennessee, Texas, Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming"""
_STATE_CODES = """AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT
    NE NV NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY"""
_OTHER_REGIONS = """Alberta, British Columbia, Manitoba, New Brunswick, Newfoundland and Labrador,
    Northwest Territories, Nova Scotia, Nunavut, Ontario, Prince Edward Island, Quebec,
    Saskatchewan, Yukon, Australian Capital Territory, New South Wales, Northern Territory,
    Queensland, South Australia, Tasmania, Victoria, Western Australia, England and Wales, Scotland,
    Northern Ireland"""
_OTHER_NAMES = {
    "England and Wales": "england, english, england & wales, wales",
    "Scotland": "scots, scottish",
    "District of Columbia": "washington dc, washington d c",
    "Quebec": "québec",
    "Newfoundland and Labrador": "newfoundland",
    "United States": "united states of america, usa",
    "United Kingdom": "uk, great britain",
    "People's Republic of China": "china, prc, chinese, p r china, p r c",
    "Taiwan": "republic of china",
    "Hong Kong": "hong kong sar, hksar",
    "Macao": "macau",
    "South Korea": "korea, korean",
    "Germany": "german, deutschland, deutsches, deutschem, deutsche",
    "France": "french, français, française",
    "Spain": "spanish, españa, español, española, españolas",
    "Mexico": "mexican, méxico, mexicana, mexicanas",
    "Austria": "austrian, österreich, österreichisches, österreichischem",
    "Switzerland": "swiss, schweiz, schweizer, schweizerisches, schweizerischem, suisse",
    "Netherlands": "dutch, holland",
    "Belgium": "belgian, belge",
    "Czechia": "czech",
    "Türkiye": "turkey, turkish",
    "United Arab Emirates": "uae",
    **{"Ireland": "irish", "Italy": "italian", "Sweden": "swedish", "Denmark": "danish"},
    **{"Norway": "norwegian", "Finland": "finnish", "Poland": "polish", "Greece": "greek"},
    **{"Portugal": "portuguese", "Israel": "israeli", "Japan": "japanese", "India": "indian"},
    **{"Canada": "canadian", "Australia": "australian", "Brazil": "brazilian"},
    **{"South Africa": "south african", "Russia": "russian", "Malaysia": "malaysian"},
}
_NOT_COUNTRIES = frozenset({"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"})
# Each is named beside one of its parts, whose law is then the one that counts.
_FEDERATIONS = frozenset({"United States", "Canada", "Australia", "United Kingdom"})
_WORD = re.compile(r"[^\W\d_]+|&")
_LONGEST_NAME = 5


def _listed(names: str) -> list[str]:
    return [" ".join(name.split()) for name in names.split(",")]


def _key(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name.casefold()))


@cache
def _full_names() -> dict[tuple[str, ...], str]:
    territories = Locale("en").territories.items()
    countries = [
        name for code, name in territories if code.isalpha() and code not in _NOT_COUNTRIES
    ]
    names = [name.removesuffix(" SAR China") for name in countries]
    names += _listed(_STATES) + _listed(_OTHER_REGIONS) + list(_OTHER_NAMES)
    found = {_key(name.replace("&", "and")): name.replace("&", "and") for name in names}
    found[_key("Peoples Republic of China")] = "People's Republic of China"
    for name, others in _OTHER_NAMES.items():
        found |= dict.fromkeys(map(_key, _listed(others)), name)
    return found


def place_in(text: str) -> str | None:
    """The first place that the text names; a state or province before its country."""
    words, names, found = _key(text), _full_names(), []
    at = 0
    while at < len(words):
        sizes = range(min(_LONGEST_NAME, len(words) - at), 0, -1)
        size = next((size for size in sizes if words[at : at + size] in names), 0)
        if size:
            found.append(names[words[at : at + size]])
        at += size or 1
    return min(found, key=_FEDERATIONS.__contains__, default=None)


def state_with_code(code: str) -> str | None:
    return dict(zip(_STATE_CODES.split(), _listed(_STATES), strict=True)).get(code)
