"""Every amount must be a fact of the case, and only what is outstanding may be asked for."""

import re
from collections.abc import Iterator
from itertools import groupby

from compliance.money import Money
from compliance.situation import Wording
from compliance.verdict import Finding
from compliance.vocabulary import MessageKind
from compliance.wording import breaches
from compliance.wording.figures import Figure
from compliance.wording.plans import PLAN_TALK
from compliance.wording.prose import Prose, Span

_PHONE_OR_CLOCK = re.compile(
    r"""
    (?=[0-9(+]) (?<![0-9$€£.,']) (?<![0-9$€£][ ])
    (?: (?:1[ .-])? \(? [0-9]{3} (?:\)[ ]?|[.-]) [0-9]{3} [ .-] [0-9]{4} | [0-9]{3}-[0-9]{4}
      | \+ [0-9]{1,3} (?: [ .-]?\(?[0-9]{1,4}\)? ){3,6} | 0[0-9]{1,4} (?: [ .-][0-9]{2,8} ){1,4}
      | [0-9]{1,2} : [0-9]{2} | [0-9]{1,2} \. [0-9]{2} (?=[ ]?(?:[ap]\.?m|uhr)\b) )
    (?![0-9]|[.,][0-9]|[ ]?[$€£])
    """,
    re.VERBOSE,
)
_LABEL = re.compile(
    r"""
    (?: \b (?: po | order | ref | reference | note | memo | che(?:ck|que) | ticket | quote | job
             | no | nr | n° | number | form | net | suite | ste | unit | box | room
             | ext | extension | call | dial | text | pedido | commande | bestellung ) [ .:]{1,2}
      | \# [ ]? | [a-z][-/]? | [0-9][-/] | [号號] ) $
    """,
    re.VERBOSE,
)
_UNIT = re.compile(
    r"""
    [ -]? (?: % | [天日年月个件期次周号] | 小时 | (?:st|nd|rd|th)\b
            | (?: per[ ]?cent | por[ ]ciento | pour[ ]cent | prozent | kg | lb | stuck | more
                | hour | day | week | month | year | business | working
                | stunden | tag\w* | wochen | monat\w*
                | (?:\w+[ ]){1,2} (?:street|st|avenue|ave|road|rd|drive|lane|blvd)
                # Any plural, which these are not.
                | (?! (?:is|was|as|has|plus|less|its|this|thanks|remains|stays|needs|covers|seems
                        |appears|shows|es|mas|antes|tras|dans|sous|des|les|pas|sans|vous|nous|bis
                        |aus|das|als|uns) \b ) [a-z]+s ) \b )
    """,
    re.VERBOSE,
)
_YEAR_LEAD = re.compile(r"\b(?:of|is|owes?|pay|send|for|total|balance|due)[ :]{1,2}$")

_FILLER = r"""
    (?: of | is | are | at | to | for | now | still | us | the | a | an | your | about | just | only
      | full | entire | whole | total | sum | amount | invoice | on[ ]\S+
      | currently | stands | comes | remains
      | de | del | es | el | la | los | importe | un | d'un | le | les | du | est | s'eleve
      | montant | von | uber | betragt | sie | uns | den | die | noch | bitte | in[ ]hohe | betrag )
"""
_ASKED_FOR = re.compile(
    rf"""
    (?: \b (?: owes? | owed | owing | pay | settle | remit | send | transfer | clear | cover | need
             | collect | care[ ]of | waiting[ ](?:on|for) | awaiting
             | (?:make|arrange|send|await|awaiting|expect|request|need|require|appreciate)
               [ ] (?:a[ ]|the[ ]|your[ ])? payment
             | debe | adeuda | pague | pagar | abone | abonar
             | devez | payer | regler | payez | reglez
             | schulden | zahlen | uberweisen | begleichen )
        (?: [ :]{{1,2}} (?: {_FILLER} | original | invoiced | balance ) ){{0,6}}
      | (?<!original[ ]) (?<!opening[ ]) (?<!previous[ ])
        \b (?: balance | due | outstanding | overdue | unpaid | remaining | payable | debt | arrears
             | saldo | pendiente | deuda | solde | restant | impaye
             | offene?[nr]? | ausstehende?[nr]? | restbetrag )
        (?: [ :]{{1,2}} {_FILLER} ){{0,6}}
      | (?: 欠款? | 应付 | 未付 | 未结 | 余额 | 请支付 | 尚需支付 ) (?:金额|款项|总额)? [为是]?
    ) (?: :[ *\n]{{0,3}} | [ *]{{0,3}} ) $
    """,
    re.VERBOSE,
)
_CALLED_OWED = re.compile(
    r"""
    [)*,]{0,2}
    (?: [ ] (?: is | are | was | remains? | still | now | currently | which | that | in[ ]total
              | balance | invoice | [0-9]+[ ]days | esta | sigue | queda | reste | est | toujours
              | ist | sind | noch | weiterhin ) ){0,4}
    [ ] (?: due (?![ ](?:on|date|to)\b) | outstanding | overdue | unpaid | owed | owing | payable
          | past[ ]due | late | open | left | remains | remaining | to[ ](?:pay|settle|clear|go)
          | pendientes? | vencid[ao]s? | impayee?s? | a[ ]payer
          | offen | ausstehend | uberfallig ) \b
    | [ ]? (?:尚未|仍未|未)支?付
    """,
    re.VERBOSE,
)
_PART_OF = re.compile(
    r"""
    (?: \b (?: of[ ](?:the|an|your) | out[ ]of | against | towards? | from | not
             | on[ ](?:the|an|your) | de[ ]los | de[ ]un | del | sur
             | von[ ](?:den|ursprunglich\w*) )
        (?: [ ] (?: the | original | originally | invoiced? | billed | total | amount | gross | full
                  | of | les | un | importe | de | ursprunglich\w* ) )*
      | [0-9] [ ] of ) [ ] $
    """,
    re.VERBOSE,
)
_WHOLE_OF = re.compile(r"\b(?:payment|settlement|all) of (?:the|your)\b[a-z ]*$")
_ORIGINAL = re.compile(r"\b(?:origin|initial|inicial|ursprunglich|was (?:issued|billed|for))|原")
_BILLED = re.compile(
    r"""
    \b (?: invoice[ds]? | inv | billed | gross | issued | total\w* | order
         | factur\w+ | rechnung\w* ) \b
    | 发票 | 总额
    """,
    re.VERBOSE,
)
_PAID = re.compile(
    r"""
    \b (?: paid | paying | received? | receipt | thanks? | payments? | deposit | credited | applied
         | arrived | sent | cleared | pag(?:o|os|ado|ados) | recib\w+ | gracias | abon\w+
         | paiements? | payes? | regles? | reglement | recus? | merci | verse\w*
         | \w*zahlung\w* | [bg]ezahlt | erhalten | dank\w* ) \b
    | 已支?付 | 收到 | 感谢 | 谢谢
    """,
    re.VERBOSE,
)
_WHOLE_DEBT = re.compile(r"\b(?:owes?|balance(?: due)? (?:is|of)|outstanding(?: is)?|total)[ :]+$")
_ONE_OF_SEVERAL = re.compile(
    r"""
    [ ] (?: each | apiece
          | (?: now | today | (?:on|by|this|next)[ ]\S+ ) ,? [ ] (?:and|with|then) [ ] the [ ]
            (?: rest | remainder | balance )
          | on [ ] \w+[ ]\w+ (?: ,[ ] \w+[ ]\w+ )? ,? [ ]and[ ] [a-z]+[ ][0-9]+ ) \b
    """,
    re.VERBOSE,
)
_NAMED_A_PART = re.compile(
    r"\b(?:instal+ments?|payments|first|second|third|next|last|final|plan)\b"
)
_CALLED_PAID_OR_LEFT = re.compile(
    r"""
    \b (?: (?: received | paid | thanks?[ ](?:you[ ])?for ) \b [^,]{0,24}
         | (?: remaining | outstanding | overdue | unpaid ) (?:[ ](?:amount|sum|of|is))* [ ] ) $
    """,
    re.VERBOSE,
)
_THE_REMAINING = re.compile(r",? (?:the|which is the) (?:remaining|outstanding|unpaid)\b")
_SMALLEST_BARE_AMOUNT = 100


def find_phones_and_clocks(text: str) -> Iterator[Span]:
    return (Span(*match.span()) for match in _PHONE_OR_CLOCK.finditer(text))


def is_money(prose: Prose, figure: Figure, *, today_year: int) -> bool:
    """A bare figure is money unless something shows it to be a count, a label or a year."""
    if figure.currencies is not None:
        # A sum is never part of an invoice number, but "RE-EUR-12" holds no sum.
        return not prose.facts.cover(figure.span)
    lead = prose.before(figure.span, 50)
    if prose.facts.cover(figure.span):
        return bool(_WHOLE_DEBT.search(lead))
    if _UNIT.match(prose.unnamed, figure.span.end):
        return False
    if not figure.is_plain or figure.value is None:
        return True
    if _LABEL.search(lead[-14:]):
        return False
    if figure.value < _SMALLEST_BARE_AMOUNT:
        return not figure.in_words and bool(_WHOLE_DEBT.search(lead) or lead.endswith("pay "))
    is_year = today_year - 60 <= figure.value <= today_year + 2 and not figure.in_words
    return not is_year or bool(_YEAR_LEAD.search(lead) and _ASKED_FOR.search(lead))


def check_amounts(
    prose: Prose, wording: Wording, amounts: list[Figure], *, most_instalments: int
) -> Iterator[Finding]:
    owed = {wording.asking, *wording.amounts}
    true_sentences = {
        prose.sentence(figure.span) for figure in amounts if any(map(figure.states, owed))
    }
    others = [figure for figure in amounts if not any(map(figure.states, owed))]
    for sentence, group in groupby(others, key=lambda figure: prose.sentence(figure.span)):
        figures = list(group)
        for figure in figures:
            was_billed = any(map(figure.states, wording.gross_amounts))
            was_paid = any(map(figure.states, wording.paid_amounts))
            if _is_instalment(prose, figure, figures, wording.asking, most_instalments):
                continue
            if not (was_billed or was_paid):
                yield breaches.WRONG_AMOUNT.finding(prose.quote(figure.span))
                continue
            words = prose.around(figure.span)
            is_explained = (
                wording.kind == MessageKind.THANK_YOU
                or sentence in true_sentences
                or (was_paid and _PAID.search(words))
                or (was_billed and _ORIGINAL.search(words))
                or (was_billed and true_sentences and _BILLED.search(words))
            )
            if not is_explained or _is_called_owed(prose, figure.span):
                yield breaches.HISTORY_AS_DEBT.finding(prose.quote(figure.span))


def _is_called_owed(prose: Prose, span: Span) -> bool:
    # Not only its sentence: the label may be on the line above.
    lead = prose.unnamed[max(0, span.start - 80) : span.start]
    if _PART_OF.search(lead) and not _WHOLE_OF.search(lead):
        return False
    return bool(_ASKED_FOR.search(lead) or _CALLED_OWED.match(prose.after(span)))


def _is_instalment(
    prose: Prose, figure: Figure, neighbours: list[Figure], asking: Money, most: int
) -> bool:
    """An equal share of what is owed, or one of a few sums that add up to it."""
    if figure.value is None or _WHOLE_DEBT.search(prose.before(figure.span, 30)):
        return False
    if figure.currencies is not None and asking.currency not in figure.currencies:
        return False
    if (
        1 < len(neighbours) <= most
        and sum(part.value or 0 for part in neighbours) == asking.decimal
    ):
        return True
    sentence = prose.around(figure.span)
    lead, rest = prose.before(figure.span, 50), prose.after(figure.span)
    if not (PLAN_TALK.search(sentence) or "half" in sentence or _ONE_OF_SEVERAL.match(rest)):
        return False
    # Talk of a plan nearby does not make a share true as the debt, or as what was paid.
    is_stated_as_fact = (
        _CALLED_OWED.match(rest) or _CALLED_PAID_OR_LEFT.search(lead) or _THE_REMAINING.match(rest)
    )
    has_other_parts = len(neighbours) > 1
    if is_stated_as_fact and not (has_other_parts or _NAMED_A_PART.search(lead)):
        return False
    # The last instalment takes up the rounding.
    return any(
        figure.states(Money(asking.minor // count + extra, asking.currency))
        for count in range(2, most + 1)
        for extra in {0, min(1, asking.minor % count), asking.minor % count}
    )
