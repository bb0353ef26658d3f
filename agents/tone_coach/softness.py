"""Finds a reminder that is too soft to get an invoice paid."""

import re
from collections.abc import Sequence

from agents.tone_coach.sentences import quote
from agents.tone_coach.values import Review
from compliance.situation import Wording
from compliance.vocabulary import MessageKind, Stage
from compliance.wording.folding import fold

_ASKS = re.compile(
    r"""
    \b (?: (?: please | kindly | (?:could|can|would|will)[ ](?:you|we) | (?:we|i)[ ](?:\w+[ ])?ask
             | asking | need | needs | must | request | expect | require | insist | appreciate
             | grateful | urge | time[ ]to | like )
           \b [^.?!]{0,80}?
           \b (?: pay | paid | payment | settle\w* | remit\w* | clear\w* | transfer | date | when
                | resolve\w* | care[ ]of | balance | address | schedule\w* | instal\w+ )
         | (?:^|[,:;][ ]|\b(?:or|and|so)[ ]) (?:pay|settle|remit|send[ ](?:the[ ])?payment)
         | (?:please|kindly|(?:could|can|would|will)[ ]you|chance[ ]of) [ ] (?:\w+[ ])?
           (?:send|get|make|sort|deal|handle|release|process|arrange|bring|put) \w*
         | (?:payment|balance|invoice|this|it) [ ] (?:\w+[ ]){0,2}?
           (?:is[ ](?:now[ ])?(?:required|expected|requested)|(?:must|needs[ ]to)[ ]be)
         | (?:commit[ ]to|agree|confirm|name|set|pick|propose) [ ] (?:on[ ])? a [ ] (?:\w+[ ])? date
         | when[ ](?:can|could|will|should|may|do|would) | (?:what|which)[ ](?:date|day)
         | (?:us|me)[ ](?:know[ ])?(?:when|(?:a|the)[ ](?:\w+[ ])?date)
         | pague\w* | abone\w* | liquide\w* | realice\w* | efectue\w*
         | que[ ]fecha | cuando[ ]pod\w+
         | (?:rogamos|pedimos|solicitamos|favor|podria\w*|necesitamos|agradece\w+) \b [^.?!]{0,80}?
           \b (?:pag\w+|abon\w+|fecha|liquid\w+|cuando)
         | reglez | payez | quelle[ ]date
         | (?:veuillez|merci[ ]d|prions|demandons|pourriez|pouvez-vous|remercions[ ]d) [^.?!]{0,80}?
           \b (?:regl\w+|pa[iy]\w+|date|quand|vers\w+)
         | (?:uberweisen|begleichen|zahlen|bezahlen)[ ]sie | wann
         | (?:bitten?|konnten[ ]sie) \b [^.?!]{0,80}? (?:zahl|uberweis|gleich|termin|datum) \w* ) \b
    | (?:请|請|烦|能否|望) [^。]{0,30}? (?:付|结清|汇款|日期|时间) | 何时
    """,
    re.VERBOSE,
)
_DOES_NOT_MATTER = re.compile(
    r"""
    \b (?: (?:doesn't|does[ ]not|won't)[ ](?:really[ ])?matter[ ](?:to[ ]us[ ])?(?:if|whether|when)
           [ ](?:you|it|this|we)[ ](?:\w+[ ]){0,2}?(?:pay|paid)
         | (?:pay|paying|payment|invoice|money|balance)[ ](?:\w+[ ]){0,2}?
           (?: (?:doesn't|does[ ]not)[ ](?:really[ ])?matter | is[ ](?:\w+[ ])?optional
             | (?:isn't|is[ ]not|is[ ]no)[ ](?:\w+[ ])?(?:important|big[ ]deal) )
         | (?:don't|do[ ]not)[ ](?:really[ ])?(?:mind|care)[ ](?:if|whether|when)
           [ ](?:you|it|this|we)[ ](?:\w+[ ]){0,2}?(?:pay|paid)
         | (?:don't|do[ ]not)[ ](?:worry|bother)[ ](?:about[ ])?(?:paying|the[ ](?:invoice|money))
         | (?:fine|okay|ok|worries|problem)[ ]if[ ]you[ ](?:never|don't|do[ ]not)[ ]pay
         | if[ ]you[ ](?:ever[ ])?feel[ ]like[ ](?:it|paying)
         | no[ ](?:rush|hurry)[ ](?:at[ ]all[ ])?to[ ]pay
         | no[ ](?:importa|pasa[ ]nada)[ ]si[ ](?:no[ ])?paga
         | peu[ ]importe[ ](?:si|que|quand)[ ]vous[ ](?:pay|regl)\w+
         | (?:egal|nicht[ ]wichtig),?[ ](?:ob|wann)[ ]sie[ ](?:be)?zahlen ) \b
    | 付不付[^。]{0,4}(?:没关系|无所谓|可以) | 不付也
    """,
    re.VERBOSE,
)
_UNLESS_IT_IS_PAID = re.compile(r"\b(?:already|if you(?:'ve| have) (?:paid|sent)|on its way)\b")


def review_softness(wording: Wording, sentences: Sequence[str]) -> Review | None:
    if wording.kind != MessageKind.REMINDER:
        return None
    folded = [fold(sentence) for sentence in sentences]
    for sentence, words in zip(sentences, folded, strict=True):
        if _DOES_NOT_MATTER.search(words) and not _UNLESS_IT_IS_PAID.search(words):
            return shrugs(sentence)
    is_firm = wording.stage is not None and wording.stage.rung >= Stage.FIRM.rung
    if is_firm and not any(map(_ASKS.search, folded)):
        return Review(
            outcome="too_soft",
            reasoning="A firm reminder has to ask. Add a plain, courteous request to pay now, "
            "or to name the date on which payment will be made.",
        )
    return None


def shrugs(sentence: str, confidence: float = 1.0) -> Review:
    return Review(
        outcome="too_soft",
        reasoning=f"“{quote(sentence)}” tells the customer that paying does not matter. "
        "Take it out, and ask courteously for payment or a date.",
        confidence=confidence,
    )
