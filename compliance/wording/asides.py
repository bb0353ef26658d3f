"""Tells "sorry to hear about the theft" from "this is theft"."""

import re

from compliance.wording.prose import Prose, Span

# Each introduces the customer's own news, or the goods, as the thing being spoken of.
_OPENER = re.compile(
    r"""
    \b (?: (?:sorry|sad|glad|pleased|shocked)[ ]to[ ](?:hear|learn|read)
         | sorry[ ]about[ ](?:the|your)
         | (?:sorry|terrible|awful)[ ]that[ ](?:your|the[ ]tax) | congratulations[ ](?:on|to)
         | thanks?[ ](?:you[ ])?for[ ](?:the|reporting|telling|letting|sending|sharing)
         | you[ ](?:mentioned|explained)
         | (?:know|understand)[ ](?:that[ ])?you(?:'re|[ ]are)[ ]waiting
         | hope[ ](?:that[ ])?(?:the|your) | beware[ ]of | your[ ]report[ ]of
         | (?:invoice|order|bill|this|it)
           [ ](?:covers|is[ ]for[ ]the|was[ ]for[ ]the|relates[ ]to[ ]the)
         | (?:siento|sentimos|lamento|lamentamos)[ ](?:mucho[ ])?lo[ ]de\w? | espero[ ]que[ ]la
         | d'apprendre | zu[ ]horen ) \b
    | 听说 | 得知
    """,
    re.VERBOSE,
)
_PRESSURE = re.compile(
    r"""
    \b (?: if | unless | but | or | otherwise | before | next | will | would | may | might | could
         | won't | \w+n't | not | never | we | us | our | i | my | you | pay | unpaid | owe\w*
         | debt | this | ready | prepared | coming | upcoming | pending | enjoys? | likes? | good
         | easy | si | no | pero | usted | le | nuestr\w+ | mais | nous | vous
         | wenn | aber | wir | sie ) \b
    | 'll | 如果 | 否则 | 我们[将会] | 不[付还]
    """,
    re.VERBOSE,
)


def is_aside(prose: Prose, span: Span) -> bool:
    """Whether the words are small talk, in a sentence that puts no pressure on the reader."""
    lead = prose.before(span, 160)
    opener = _OPENER.search(lead + prose.unnamed[span.start : span.end])
    if not opener or opener.start() >= len(lead):
        return False
    if re.search(r"[,:—]| - ", lead[opener.end() :]):
        return False
    return not _PRESSURE.search(prose.around(span), opener.end())
