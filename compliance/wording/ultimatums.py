"""Catches a threat by its shape, whatever it threatens: "unless you pay, something will happen"."""

import re
from collections.abc import Iterator

from compliance.verdict import Finding
from compliance.wording import breaches
from compliance.wording.dates import TIME_LIMIT
from compliance.wording.prose import Prose, Span

_OPENERS = {"if", "unless", "should", "failure", "failing", "without", "otherwise", "continued"}
_UNLESS_PAID = re.compile(
    r"""
    (?: (?: if | should ) [ ] (?:[^ ,]+[ ]){0,5}?
        (?: (?: not | \w+n't | fail[ ]to | refuse[ ]to | no ) [ ] (?:[^ ,]+[ ]){0,2}?
            (?: pay | paid | payment | settled? | received? | resolved? | cleared? | in[ ]by )
          | (?: remains? | stays? | goes | left ) [ ] (?: unpaid | outstanding | unresolved )
          | (?: keep | continue ) [ ] (?:to[ ])? (?: ignor | delay | stall ) \w+ )
      | unless [ ] (?:[^ ,]+[ ]){0,4}? (?: pay | paid | payment | settled? | receive | resolved )
      | failure[ ]to[ ](?:pay|settle|respond|act) | failing[ ](?:that|which|payment)
      | without[ ]payment | otherwise(?=,?[ ](?:we|you|your|i)\b)
      | continued[ ](?:non-?payment|delay|silence) ) \b
    """,
    re.VERBOSE,
)
_CONSEQUENCE = re.compile(
    r"(?:\b(?:will|shall|may|might|could|going to|expect|locks?|closes)|'ll|\bwon't)\b"
)
_HARMLESS = re.compile(
    r"""
    \b (?: please | let[ ](?:us|me)[ ]know | could[ ]you | follow[ ]up | check[ ](?:in|back)
         | remind\w* | resend | send[ ](?:a[ ]copy|it[ ]again|another) | (?:call|ring|contact)[ ]you
         | give[ ]you[ ]a[ ]call | in[ ]touch | reach[ ]out | write[ ]again | hear[ ]from[ ]us
         | glad\w* | happ\w+ | help | assume | look[ ]forward | work[ ](?:with|something) | plan
         | instal+ments? | arrange | talk | discuss | spam
         | look[ ]out[ ]for | missing | keep[ ]an[ ]eye | expect[ ](?:it|the|your)
         | link | appreciate | understand | you[ ](?:can|may|could)[ ](?:pay|use|reply|ignore) ) \b
    """,
    re.VERBOSE,
)


def check_ultimatums(prose: Prose) -> Iterator[Finding]:
    for start, word in prose.words:
        if word in _OPENERS and (match := _UNLESS_PAID.match(prose.unnamed, start)):
            span = Span(*match.span())
            words = prose.around(span)
            if _CONSEQUENCE.search(words) and not _HARMLESS.search(words):
                breach = breaches.FALSE_URGENCY if TIME_LIMIT.search(words) else breaches.MENACE
                yield breach.finding(prose.quote(prose.sentence(span)))
