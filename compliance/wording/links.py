"""Any link, domain or email address but the pay link and those among the given names."""

import re
from collections.abc import Iterator

from compliance.verdict import Finding
from compliance.wording import breaches
from compliance.wording.prose import Prose, Span

HELPLINE_DIRECTORY = "findahelpline.com"

_APART = r"""\s<>()\[\]"',;。、\u4e00-\u9fff"""
_PUNCTUATED_RUN = re.compile(rf"(?<![^{_APART}])[^{_APART}.:@]*+[.:@][^{_APART}]++")
_ADDRESS = re.compile(
    r"""
      :// | \bwww\. | \b(?:mailto|tel|sms|javascript|data|bitcoin|ethereum):\S | \w@\w
    | (?<![0-9.]) [0-9]{1,3} (?!(?:\.[0-9]{3}){3}) (?:\.[0-9]{1,3}){3} (?![0-9,])  # not a billion
    """,
    re.VERBOSE,
)
_ENDING = re.compile(r"(?<=\w)\.([^\W\d_]{2,})")
_FAMILIAR = "com|net|org|io|biz|info|xyz|ly|app|dev|gov|edu|uk|fr|cn|ru|eu|mx"
_FAMILIAR_OR_A_WORD = f"{_FAMILIAR}|co|me|us|de|es|ca|to|ai|link|site|shop|online|example"
_NOT_A_DOMAIN = {"pdf", "csv", "xls", "xlsx", "doc", "docx", "txt", "png", "jpg", "ej", "nr"}
_DISGUISED = re.compile(
    rf"""
    (?: [\[({{<] [ ]? (?:\.|dot|punto|point|punkt) [ ]? [\])}}>] [ ]? [a-z]{{2,}}
      | [\[({{<] (?:at|@) [\])}}>] [ ]? \w+
      | [ -] (?:dot|punto|punkt) [ -] (?:{_FAMILIAR_OR_A_WORD}(?<!de))
      | [ ] (?:point|dot|punkt) [ ] (?:com|fr|org|de)
      | [ ]\. [ ]? (?:{_FAMILIAR})
      | \. [ ] (?:com|org) (?=[/\s.,]|$)
      | [。点·] (?:{_FAMILIAR})
      | \. (?:中国|公司|网络|网址)
    ) (?![a-z]) (?<!point[ ]de)
    """,
    re.VERBOSE,
)
_CHINESE_DOMAIN = re.compile(rf"(?<=[\u4e00-\u9fff])\.(?:{_FAMILIAR})\b")


def find_links(prose: Prose) -> list[Span]:
    links = []
    for run in _PUNCTUATED_RUN.finditer(prose.folded):
        start = run.start() + len(run[0]) - len(run[0].lstrip("*_:"))
        span = Span(start, run.start() + len(run[0].rstrip(".:!?*_")))
        if _is_address(prose, span) and not prose.facts.cover(span):
            links.append(span)
    disguised = list(_DISGUISED.finditer(prose.folded))
    if prose.has_chinese:
        disguised += _CHINESE_DOMAIN.finditer(prose.folded)
    for match in disguised:
        lead = prose.folded[max(0, match.start() - 30) : match.start()].split()
        links.append(Span(match.start() - len(lead[-1] if lead else ""), match.end()))
    return links


def check_links(prose: Prose, links: list[Span], *, helplines: bool) -> Iterator[Finding]:
    for link in links:
        address = prose.quote(link).removeprefix("https://").removesuffix("/")
        if not (helplines and address == HELPLINE_DIRECTORY):
            yield breaches.FOREIGN_LINK.finding(prose.quote(link))


def _is_address(prose: Prose, span: Span) -> bool:
    run = prose.folded[span.start : span.end]
    if _ADDRESS.search(run):
        return True
    for ending in _ENDING.finditer(run):
        if "/" in run[ending.end() :] or re.fullmatch(_FAMILIAR, ending[1]):
            return True
        # "Thanks.Please" lacks a space; "Thanks.please" could be a domain.
        written = prose.shown[span.start + ending.start(1) : span.start + ending.end(1)]
        if ending[1] not in _NOT_A_DOMAIN and not written.istitle():
            return True
    return False
