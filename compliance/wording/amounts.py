"""Every amount must be a fact of the case, and only what is outstanding may be asked for."""

import re
from collections.abc import Iterator
from decimal import Decimal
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
    (?=[0-9(+]) (?<![0-9$€£.,])
    (?: (?:1[ .-])? \(? [0-9]{3} (?:\)[ ]?|[.-]) [0-9]{3} [ .-] [0-9]{4} | [0-9]{3}-[0-9]{4}
      | \+ [0-9]{1,3} (?: [ .-]?\(?[0-9]{1,4}\)? ){3,6} | 0[0-9]{1,4} (?: [ .-][0-9]{2,8} ){1,4}
      | [0-9]{1,2} : [0-9]{2} | [0-9]{1,2} \. [0-9]{2} (?=[ ]?(?:[ap]\.?m|uhr)\b) )
    (?![0-9]|[.,][0-9]|[ ]?[$€£])
    """,
    re.VERBOSE,
)
_LABEL = re.compile(
    r"""
    (?: \b (?: po | order | ref | reference | suite | ste | unit | box | room | ext | extension
             | form
             | no | nr | number | note | memo | che(?:ck|que) | ticket | quote | job | net | call
             | dial
             | text | samaritans | lifeline | pedido | commande | bestellung | n° ) [ .:]{1,2}
      | \# [ ]? | [a-z][-/]? | [0-9][-/] | [号號] ) $
    """,
    re.VERBOSE,
)
_UNIT = re.compile(
    r"""
    [ -]? (?: % | [天日年月个件期次周号] | 小时 | (?:st|nd|rd|th)\b
            | (?: per[ ]?cent | por[ ]ciento | pour[ ]cent | prozent | kg | lb | day | week | month
                | year | hour | business | working | more | tag\w* | stuck | stunden | wochen
                | monat\w*
                | (?:\w+[ ]){1,2} (?:street|st|avenue|ave|road|rd|drive|lane|blvd)
                | (?! (?:is|was|as|has|plus|less|its|this|thanks|remains|stays|needs|covers|seems
                        |appears|shows|es|mas|antes|tras|dans|sous|des|les|pas|sans|vous|nous|bis
                        |aus|das|als|uns) \b ) [a-z]+s ) \b )
    """,
    re.VERBOSE,
)
_YEAR_LEAD = re.compile(r"\b(?:of|is|owes?|pay|send|for|total|balance|due)[ :]{1,2}$")

_FILLER = r"""
    (?: of | is | are | at | to | now | still | us | the | a | an | your | full | entire | whole
      | total
      | sum | amount | currently | stands | comes | remains | about | just | only | on[ ]\S+
      | invoice
      | de | del | es | el | la | los | un | d'un | le | les | du | est | s'eleve | montant
      | importe
      | von | uber | betragt | sie | uns | den | die | noch | bitte | in[ ]hohe | betrag )
"""
_ASKED_FOR = re.compile(
    rf"""
    (?: \b (?: owes? | owed | owing | pay | settle | remit | send | transfer | clear
             | (?:make|arrange|send|await|awaiting|expect|request|need|require) [ ] (?:a[ ]|the[ ])? payment
             | debe | adeuda | pague | pagar | abone | abonar | devez | payer | regler | payez
             | reglez
             | schulden | zahlen | uberweisen | begleichen )
        (?: [ :]{{1,2}} (?: {_FILLER} | original | invoiced | balance ) ){{0,6}}
      | (?<!original[ ]) (?<!opening[ ]) (?<!previous[ ])
        \b (?: balance | due | outstanding | overdue | unpaid | remaining | payable | debt | arrears
             | saldo | pendiente | deuda | solde | restant | impaye | offene?[nr]?
             | ausstehende?[nr]?
             | restbetrag )
        (?: [ :]{{1,2}} {_FILLER} ){{0,6}}
      | (?: 欠款? | 应付 | 未付 | 未结 | 余额 | 请支付 | 尚需支付 ) (?:金额|款项|总额)? [为是]?
    ) [ :*\n]{{0,3}} $
    """,
    re.VERBOSE,
)
_CALLED_OWED = re.compile(
    r"""
    [)*,]{0,2}
    (?: [ ] (?: is | are | remains? | still | now | currently | which | that | in[ ]total | balance
              | esta | sigue | queda | reste | est | toujours | ist | sind | noch
              | weiterhin ) ){0,4}
    [ ] (?: due (?![ ](?:on|date|to)\b) | outstanding | overdue | unpaid | owed | owing | payable
          | past[ ]due | to[ ]pay | remains | pendientes? | vencid[ao]s? | impayee?s? | a[ ]payer
          | offen | ausstehend | uberfallig ) \b
    | [ ]? (?:尚未|仍未|未)支?付
    """,
    re.VERBOSE,
)
_PART_OF = re.compile(
    r"""
    (?: \b (?: of[ ](?:the|an|your) | out[ ]of | against | towards? | from
             | on[ ](?:the|an)[ ]original
             | de[ ]los | de[ ]un | del | sur | von[ ](?:den|ursprunglich\w*) )
        (?: [ ] (?: the | original | originally | invoiced? | billed | total | amount | gross | of
                | les
                  | un | importe | de | ursprunglich\w* ) )*
      | [0-9] [ ] of ) [ ] $
    """,
    re.VERBOSE,
)
_BILLED = re.compile(
    r"""
    \b (?: origin\w+ | initial\w* | invoiced | billed | gross | issued | raised | was | were
         | totall?ed
         | invoice[ ](?:total|amount|value) | facturad[oa]s? | inicial\w* | era | etait
         | ursprunglich\w*
         | rechnungsbetrag | betrug ) \b
    | 原 | 发票[总金]额
    """,
    re.VERBOSE,
)
_PAID = re.compile(
    r"""
    \b (?: paid | received? | receipt | thanks? | payments? | deposit | credited | applied | arrived
         | sent | cleared | pag(?:o|os|ado|ados) | recib\w+ | gracias | abon\w+ | paiements?
         | payes?
         | regles? | reglement | recus? | merci | verse\w* | \w*zahlung\w* | [bg]ezahlt | erhalten
         | dank\w* ) \b
    | 已支?付 | 收到 | 感谢 | 谢谢
    """,
    re.VERBOSE,
)
_WHOLE_DEBT = re.compile(r"\b(?:owes?|balance(?: due)? (?:is|of)|outstanding(?: is)?|total)[ :]+$")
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
    states_what_is_owed = any(figure.states(wording.asking) for figure in amounts)
    others = [figure for figure in amounts if not any(map(figure.states, owed))]
    for _, group in groupby(others, key=lambda figure: prose.sentence(figure.span)):
        figures = list(group)
        for figure in figures:
            if _is_instalment(prose, figure, figures, wording.asking, most_instalments):
                continue
            was_billed = any(map(figure.states, wording.gross_amounts))
            was_paid = any(map(figure.states, wording.paid_amounts))
            if not (was_billed or was_paid):
                yield breaches.WRONG_AMOUNT.finding(prose.quote(figure.span))
                continue
            sentence = prose.around(figure.span)
            has_context = (
                states_what_is_owed
                or wording.kind == MessageKind.THANK_YOU
                or (was_billed and _BILLED.search(sentence))
                or (was_paid and _PAID.search(sentence))
            )
            if not _is_history(prose, figure.span, has_context=bool(has_context)):
                yield breaches.HISTORY_AS_DEBT.finding(prose.quote(figure.span))


def _is_history(prose: Prose, span: Span, *, has_context: bool) -> bool:
    lead = prose.before(span)
    if _PART_OF.search(lead) and has_context and not re.search(r"payment of|pago del", lead[-40:]):
        return True
    return has_context and not (_ASKED_FOR.search(lead) or _CALLED_OWED.match(prose.after(span)))


def _is_instalment(
    prose: Prose, figure: Figure, neighbours: list[Figure], asking: Money, most: int
) -> bool:
    """An equal share of what is owed, or one of a few sums that add up to it."""
    if figure.value is None or _WHOLE_DEBT.search(prose.before(figure.span, 30)):
        return False
    if figure.currencies is not None and asking.currency not in figure.currencies:
        return False
    if 1 < len(neighbours) <= most and (
        sum((part.value or Decimal(0) for part in neighbours), Decimal(0)) == asking.decimal
    ):
        return True
    sentence = prose.around(figure.span)
    if not (PLAN_TALK.search(sentence) or "half" in sentence):
        return False
    # The last instalment takes up the rounding.
    return any(
        figure.states(Money(asking.minor // count + extra, asking.currency))
        for count in range(2, most + 1)
        for extra in {0, min(1, asking.minor % count), asking.minor % count}
    )
