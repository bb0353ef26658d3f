"""Rules for the clauses about disputes: whose law governs, and whether they go to arbitration."""

import re
from collections.abc import Iterator, Sequence

from agents.preflight.prose import Sentence
from cases.places import place_in, state_with_code
from cases.terms import Arbitration

_GOVERNS = r"\bgovern(ed|s|ing)?\b|choice of law|applicable law:|unterlieg|\bgilt\b|\brégi|\brige"
_IS_READ_UNDER = (
    r"constru(ed|ction)|interpret|subject to|controlled|enforced|determined|decided|adjudicated"
    r"|\bappl(y|ies)\b|\bcontrols\b|(made|falls?) under|soumis|\bregir"
)
_LAW = re.compile(r"\b(?:laws?|recht|droit|loi|ley|leyes|legislación|derecho)\b")
_OF_A_COMPANY = re.compile(
    r"(organi[sz]ed|incorporated|existing|formed|registered|established|standing|chartered"
    r"|constituted|licensed|corporation|company) (\w+ ){0,3}(under|with|to|of) (the )?$"
)
_THIS_CONTRACT = r"agreement|contract|these terms|hereof|hereunder|amendment|vertrag|contrat"

_ARBITRATION = r"arbitrat|schieds|arbitra[gj]e"
_DISPUTE = r"disput|controvers|\bclaims?\b|disagree|difference|streit|litige"
_IS_SENT = (
    r"(settled|resolved|submit\w*|refer\w*|determined|decided|subject|go|goes|proceed|resolve"
    r"|settle|finally|agrees?)\b.{0,120}\barbitrat|binding arbitration|be arbitrated|to arbitrate"
    r"|arbitration (shall|will) be|schiedsgericht|arbitra[gj]e"
)
_NO_ARBITRATION = (
    r"\b(no|not|never|neither|nothing)\b(?! (\w+ )?(resol|settl|later|less|more|able|reach|agree"
    r"|limited))[^,;]{0,45}arbitrat|(rather than|instead of|without) (\w+ )?arbitrat"
    r"|non-? ?binding arbitrat"
)
_IN_PASSING = (
    r"(litigation|suit|action|proceeding|court|judgment|investigation)s?,? (or |and )?arbitra"
    r"|arbitrat\w+,? (or |and )?(other|litigation|suit|action|proceeding,|court|investigation)"
    r"|pending|threatened|indemnify"
)
# Each forum's name, and what else it is called.
_FORUMS = {
    "International Centre for Dispute Resolution": r"international center for dispute|\bicdr\b",
    "American Arbitration Association": r"\baaa\b",
    "JAMS": r"j\.a\.m\.s|judicial arbitration (and|&) mediation",
    "International Chamber of Commerce": r"\bicc\b",
    "London Court of International Arbitration": r"\blcia\b",
    "Chartered Institute of Arbitrators": r"\bciarb\b",
    "China International Economic and Trade Arbitration Commission": r"cietac|china int\w+ econ",
    "Hong Kong International Arbitration Centre": r"\bhkiac\b|hong kong international arbitration",
    "Singapore International Arbitration Centre": r"\bsiac\b|singapore international arbitration",
    "Stockholm Chamber of Commerce": r"\bscc\b",
    "German Arbitration Institute": r"german institution of arbitration|deutschen? institution",
    "CPR Institute for Dispute Resolution": r"\bcpr\b|center for public resources",
    "World Intellectual Property Organization": r"\bwipo\b",
    "ADR Institute of Canada": r"\badric\b",
    "National Arbitration Forum": r"\bnaf\b",
    "Better Business Bureau": r"\bbbb\b",
    "UNCITRAL": r"commission on international trade law",
}
_NAME = r"[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+){0,3}"
_SEAT = re.compile(
    r"(?:\b(?i:in|at)|(?i:\b(?:seat|place|venue|location|site)\b[^.;]{0,50}?(?:\bbe|\bis|:)))"
    rf" (?:the (?:[Cc]ity|[Ss]tate|[Cc]ounty) of )?(?=({_NAME}(?:, (?:D\.C\.|{_NAME}))?))"
)
_NOT_A_SEAT = re.compile(
    r"(?i)\b(section|article|exhibit|schedule|paragraph|clause|english|agreement|accordance|rules?"
    r"|arbitra\w+|the(?! hague)|act|code|dollars|chinese|french|german|spanish|this|any|writing"
    r"|party|company|client|customer|association|court|dispute)\b"
)
_SEATING = r"\b(held|conducted|place|seat\w*|venue|site|occur|sit|resolved|settled|arbitrat\w+)\b"
_SMALL_WORD = re.compile(r"\b(In|At|Under|And|Or|By|Before|With|Of|Shall|Will|Pursuant|Unless)\b")
_OF_A_COURT = (
    r"\bcourts?\b(?! of (international )?arbitration)|practi[cs]|licensed|in (force|effect)"
)


def governing_law(sentence: Sentence) -> Iterator[tuple[float, str]]:
    plain = sentence.plain
    weight: float = 4 * sentence.says(_GOVERNS) or 3 * sentence.says(_IS_READ_UNDER)
    if not weight:
        return
    weight += sentence.says(_THIS_CONTRACT) - sentence.says(r"arbitrat")
    weight -= 2 * sentence.says(r"\bcompl(y|iance)\b|export|\btax|securities|violat|privacy|licens")
    for law in _LAW.finditer(plain):
        before, after = plain[: law.start()], plain[law.end() :]
        if _OF_A_COMPANY.search(before[-60:]):
            continue
        after = re.split(r"without|exclud|except|regardless|court|jurisdiction of|;", after)[0]
        adjective = " ".join(re.sub(r"\b(state|substantive|internal) $", "", before).split()[-3:])
        is_adjective = not (re.match(r" (of|in)\b", after) and place_in(after[:160]))
        if re.match(r" (thereof|of (that|such|said) )", after):
            after = before[-160:]
        if place := (is_adjective and place_in(adjective)) or place_in(after[:160]):
            yield weight, place
    code = re.search(r"(?i:laws? of (?:the state of )?|law: )([A-Z]{2})\b", sentence.text)
    if code and not sentence.text.isupper() and (state := state_with_code(code[1])):
        yield weight - 0.5, state


def arbitration(
    sentence: Sentence, nearby: Sequence[Sentence]
) -> Iterator[tuple[float, Arbitration]]:
    """`nearby` are the sentences that follow, where the forum and the seat often stand."""
    if not sentence.says(_ARBITRATION) or sentence.says(_NO_ARBITRATION):
        return
    weight = 3 * sentence.says(_IS_SENT) + 1.5 * sentence.says(_DISPUTE)
    weight += 1.5 * bool(_forum([sentence])) - 3 * sentence.says(_IN_PASSING)
    if weight >= 3:
        clause = [sentence, *(s for s in nearby if s.says(rf"{_ARBITRATION}|hearing"))]
        yield weight, Arbitration(_forum(clause), _seat(clause))


def _forum(clause: Sequence[Sentence]) -> str | None:
    named = (
        name for s in clause for name, also in _FORUMS.items() if s.says(rf"{name.lower()}|{also}")
    )
    return next(named, None)


def _seat(clause: Sequence[Sentence]) -> str | None:
    for sentence in clause:
        text = sentence.text
        if text.isupper():
            text = _SMALL_WORD.sub(lambda word: word[0].lower(), text.title())
        for found in _SEAT.finditer(text):
            before = text[: found.end()].lower()
            is_seating = re.search(_SEATING, before) and not re.search(_OF_A_COURT, before[-50:])
            parts = [part for part in found[1].split(", ") if not _NOT_A_SEAT.search(part)]
            if is_seating and parts and found[1].startswith(parts[0]):
                return ", ".join(parts)
    return None
