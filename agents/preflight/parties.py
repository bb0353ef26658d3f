"""Who a contract is between, and when it was made."""

import re

_OPENING = 3000
_FORM = r"(?i:inc|llc|l\.l\.c|ltd|limited|llp|l\.?p|corp|co|plc|pllc|p\.?c|gmbh|s\.a|n\.a)\b\.?"
_WORD = r"(?:[^\W_a-z]|[a-z](?=[A-Z]))[\w&'’.\-/!]*"
_JOIN = r"(?:(?:&|of|de|la|the|\+|and(?= (?:Sons?|Co|Partners|Associates)\b)) )"
_NAME = rf"{_WORD}(?: {_JOIN}*{_WORD}){{0,7}}(?:,? {_FORM})?"
_BETWEEN = re.compile(r"(?i)\b(?:between|among|zwischen|entre)\b:? (?:\(?[1a][.)] )?")
_AND = re.compile(r"(?i)\b(?:and|und|et|y)\b[:,]? (?:\(?[2b][.)] )?")
_ALIAS = re.compile(rf"(?i:d/b/a|\bdba|doing business as|trading as|t/a) [\"“]?({_NAME})")
_DEFINED = re.compile(rf"({_NAME}),? \((?i:the |hereinafter )?[\"“]")
_ROLE = (
    r"client|customer|buyer|purchaser|tenant|licensee|owner|company|contractor|consultant"
    r"|(?:service )?provider|supplier|vendor|seller"
    r"|reseller|distributor|prepared for|auftraggeber|kunde|cliente"
)
_LABELLED = re.compile(rf"(?m)^[ \t]*(?i:(?:the )?(?:{_ROLE})(?: name)?)[ \t]*:\s*({_NAME})")
_NO_NAME = re.compile(rf"(?i)(the )?({_ROLE}|part(y|ies)|you|us)|.*\b(agreement|contract|date)\b.*")
_MONTH = r"[^\W\d_]{3,10}\.?"
_DATED = re.compile(
    r"(?i)\b(?:dated?|effective|as of|made|entered into|signed)\b[^.\d]{0,40}?"
    rf"(\b{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?,? \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|\d{{1,2}}(?:st|nd|rd|th)? (?:day of )?{_MONTH},? \d{{4}})"
)


def parties_of(text: str) -> tuple[str, ...]:
    # A full stop at a paragraph's end must not run a name on into the next paragraph.
    opening = " ".join(re.sub(r"\.[ \t]*\n\s*\n(?=[A-Z0-9])", " ; ", text[:_OPENING]).split())
    names = [found[1] for found in _LABELLED.finditer(text[:_OPENING])]
    for between in _BETWEEN.finditer(opening):
        preamble = opening[between.end() :][:900]
        if not (first := re.match(_NAME, preamble)):
            continue
        preamble = re.split(r"(?i)whereas|recitals|\) ?\. ", preamble)[0]
        joins = list(_AND.finditer(preamble))
        # After a bracket or a comma "and" brings the next party; elsewhere it may be in a name.
        marked = [j for j in joins if re.search(r"[),;] ?$", preamble[: j.start()])]
        others = (re.match(_NAME, preamble[join.end() :]) for join in marked + joins)
        names += [first[0], *[other[0] for other in others if other][:1]]
        names += [found[1] for found in _ALIAS.finditer(preamble)]
        break
    if not names:
        names = [found[1] for found in _DEFINED.finditer(opening[:800])]
    cleaned = (_without_what_follows(name) for name in names)
    return tuple(dict.fromkeys(name for name in cleaned if not _NO_NAME.fullmatch(name)))


def _without_what_follows(name: str) -> str:
    name = re.split(r"(?<=\w{4})(?<!Corp)\.(?: |$)|(?<=LLC|LLP)\.|(?<=Ltd\.|Inc\.) ", name)[0]
    # An address often follows the legal form with nothing between them.
    ending = re.search(rf" (?:{_FORM}|AG\b)(?= (?!{_FORM}))", name)
    return re.split(r" AND ", name[: ending.end()] if ending and "Co" not in ending[0] else name)[0]


def date_of(text: str) -> str:
    found = _DATED.search(" ".join(text[:1200].split()))
    return found[1].replace("day of ", "") if found else ""
