"""Of all the dates and sums in a message, picks those of the payment promised or made."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from agents.replies.amounts import AmountMention, find_amounts, rounded
from agents.replies.dates import Calendar, DateMention, find_dates
from agents.replies.folding import any_of, fold
from agents.replies.number_words import in_digits
from agents.replies.values import ReplyContext

_Mention = TypeVar("_Mention", DateMention, AmountMention)

_MOST_MENTIONS = 60  # more is a table, of which no one entry is the payment
_CLAUSE_END = re.compile(
    r"[,;] |[.!?](?: |$)|[\n。—]|,(?!\d)| - "
    r"| (?=(?:but|and|so|when|once|after|because|pero|mais|aber) )"
)
_PAYING = any_of(
    r"""
    pa(?:y|id)\w*; sen[dt]\w*; wir(?:e|ed|ing); transfer\w*; check(?! (?:with|your|on|in)); ach
    funds; money; settl\w+; remit\w*; clear\w*; mail(?:ed)?; post(?:ed)?; (?:go|goes|going|went) out
    process\w*; (?:have|get|do|sort|take care of) (?:it|this); schedul\w+; start\w*; begin\w*; 1th
    put down; releas\w+; expect; (?:check|ap) run; batch
    can (?:do|manage); pag\w+; transf\w+; deposit[aeo]\w*; liquid\w+; abon\w+; pai\w+; regl\w+
    vire\w+; vers\w+; premier\w?; \w*zahl\w*; uberw\w+; begl\w+; geld
    """,
    "付; 转; 汇; 款; 结清; 还",
)
_HISTORY = re.compile(
    r"(?<!be )(?<!it )(?<!get )(?<!this )\b(?:paid|sent|was|were)\b(?! approved| scheduled)"
)
_REFERS_BACK = re.compile(r"[^\n]{0,60}\b(?:then|(?:same|that) (?:day|morning|afternoon))\b")
_ANOTHER_MATTER = any_of(
    r"""
    (?:was|were|is|been|fell) due; due (?:on|date)
    (?<!check )(?<!check is )(?<!check was )dated
    (?:invoice|invoice x|bill) due; (?:was|were) (?:going|planning) to pay; had planned
    approved(?= until)
    have a (?:good|great|nice|lovely); (?:am|are) out; (?:was|been) set up(?= $)
    invoice date; overdue; pays? (?:us|me); (?:i|we) get paid; checked; looked; spoke
    (?:i|we) (?:said|promised)
    (?:back|away|out|closed|off|leave|vacation|holiday) (?:\w+ )?(?:until|till|through)
    (?:travell?ing|office|town) (?:until|till|through)
    (?:am|is|are|be|get|gets) (?:back|away|off); return\w*; call\w*; ring; get back to; let you know
    your (?:email|reminder|message|letter|note); supposed to; should have(?! it)
    meant to; (?<!be )(?<!payment was )(?<!check was )deliver\w+; original\w*
    (?:the|our|a|that) deposit; vencio; vencida; echue; fallig; vom
    """,
    "到期; 回来",
)
_RULED_OUT = re.compile(
    r"(?:\b(?:not|instead of|rather than|no puedo|no podemos|pas|nicht)"
    r"(?: (?!until|till|get my|receive|before|later|avant|vor|hasta|problem|worry|disput)"
    r"[a-z']{1,10}){0,4} \W?)$"
)
_RULED_OUT_AFTER = re.compile(r" (?:will not|does not|is not|is no good|is out|no puedo)|不行")
_CORRECTION = any_of(
    r"""
    actually; make (?:that|it); i meant?; (?:scratch|strike|ignore|forget) that; correction
    (?<!the )wait; rather(?! than)
    instead(?! of); on 2th thoughts?; sorry(?!,? (?:for|about|to|it|this|we|i)); no(?=,); let'?s say
    better (?:say|make); change that; edit; oops; update(?=:); (?:moved|pushed|changed) to
    mejor; perdon; digo; plutot; pardon; en fait
    finalement; nein; doch; besser; korrektur
    """,
    "不对; 改成; 改为; 改到; 还是",
)
_EITHER = re.compile(
    r",? ?(?:or|o|ou|oder|或者?|/|-),?(?: (?:maybe|possibly|else|on|by|the|el|le|am))* ?"
)
_BESIDE = re.compile(r"[ ,(]{0,3}(?:which is |that is |den |on )?")
_SHARE_OF = re.compile(r" (?:of|de|du|des|von) ?(?:the |la )?")
_COUNT = re.compile(
    r"(?<![\d$.,])(\d\d?) ?(?:(?:equal|monthly|weekly|smaller|separate|even) ){0,2}"
    r"(?:payments|install?ments|parts|chunks|pieces|cuotas|pagos|plazos|partes|fois|versements"
    r"|mensualites|(?:monats)?raten|teilzahlungen|x\b|[期次笔])"
    r"|(?:over|across|for) (?:the next )?(\d\d?) (?:months|weeks)"
    r"|(?:split|divide)\D{1,24}?in(?:to)? (\d\d?)\b"
    r"|分(\d\d?)个月"
)
_STARTING = any_of(r"start\w*; begin\w*; from; 1th; payments; install?ments; half(?<!other half)")
_THE_REST = any_of("the (?:rest|remainder); el resto; le reste; den rest", "剩下")
_A_LATER_PART = any_of(
    """
    the (?:rest|remainder|remaining|other half|last(?= by| on| 1| payment| install?ment)|final)
    what is left; el resto; le reste; den rest
    """,
    "剩下",
)
_SAYS_EQUAL = any_of("equal\\w*; even(?:ly)?; iguales; egale?s; egaux; gleiche\\w?", "平均; 等额")
_INTERVALS = (
    (any_of(r"every (?:2|other) weeks?; bi.?weekly; fortnight\w*; quincenal\w*", "每2周"), 14),
    (
        any_of(
            r"weekly; (?:a|per|each|every) (?:week|wk); semanal\w*; par semaine; wochentlich",
            "每周",
        ),
        7,
    ),
    (
        any_of(
            r"""
            monthly; (?:a|per|each|every|next) month; \d months; mensual\w*; al mes; par mois
            monat\w+
            """,
            "每个?月; 个月",
        ),
        30,
    ),
)


@dataclass(frozen=True, slots=True)
class Terms:
    date: datetime.date | None = None
    amount: Decimal | None = None
    instalments: int | None = None
    days_between_instalments: int | None = None


def read_terms(
    text: str, context: ReplyContext, *, is_past: bool = False, is_plan: bool = False
) -> Terms:
    """A plan gives its first instalment. Sentences may be parted by line breaks."""
    text = "\n".join(in_digits(fold(line)) for line in text.split("\n"))
    numbers = {fold(number) for number in context.invoice_numbers}
    # People drop the prefix of INV-1042, and what is left looks like a sum.
    numbers |= {digits for number in numbers for digits in re.findall(r"\d{3,}$", number)}
    for number in sorted(filter(None, numbers), key=len, reverse=True):
        text = re.sub(
            rf"(?<![\w$,./]){re.escape(number)}(?![\w/]|[.,]\d| ?(?:dol|usd|eur|[$€]))",
            "invoice x",
            text,
        )
    dates = find_dates(text, Calendar(context.today, is_past, context.country))
    undated = list(text)
    for mention in dates:
        undated[mention.start : mention.end] = "\0" * (mention.end - mention.start)
    amounts = find_amounts(
        "".join(undated), outstanding=context.outstanding, currency=context.currency
    )
    day = _payment_date(text, dates, context.today, is_past=is_past, is_plan=is_plan)
    amount = _payment_amount(text, amounts, context, is_past=is_past, is_plan=is_plan)
    return _plan(text, day, amount, context) if is_plan else Terms(day, amount)


def _payment_date(
    text: str, mentions: list[DateMention], today: datetime.date, *, is_past: bool, is_plan: bool
) -> datetime.date | None:
    possible = [mention for mention in _merged(text, mentions) if _fits(mention, today, is_past)]
    if (is_plan or is_past) and len(possible) <= _MOST_MENTIONS:
        # A plan is dated by its first part, and a debt paid in parts by its last.
        parts = [mention for mention in possible if _is_of_a_later_part(text, mention) == is_past]
        possible = parts if parts or is_plan else possible
    chosen = _choose(text, possible, is_past=is_past)
    return chosen.value if chosen else None


def _is_of_a_later_part(text: str, mention: DateMention) -> bool:
    start = _clause_around(text, mention)[0]
    # "The rest in three payments from Friday" is the whole of a plan.
    return bool(_A_LATER_PART.search(text, start, mention.start)) and not _STARTING.search(
        text, start, mention.start
    )


def _fits(mention: DateMention, today: datetime.date, is_past: bool) -> bool:
    return mention.value is None or mention.value == today or (mention.value < today) == is_past


def _merged(text: str, mentions: list[DateMention]) -> list[DateMention]:
    """ "Friday the 20th" is one date, and "Monday or Tuesday" is one vague one."""
    merged: list[DateMention] = []
    for mention in mentions:
        if merged and _EITHER.fullmatch(text, merged[-1].end, mention.start):
            last = merged.pop()
            value = last.value if last.value == mention.value else None
            merged.append(DateMention(last.start, mention.end, value, is_exact=False))
        elif (
            merged
            and _BESIDE.fullmatch(text, merged[-1].end, mention.start)
            and (mention.is_exact != merged[-1].is_exact or mention.value == merged[-1].value)
        ):
            last = merged.pop()
            value = mention.value if mention.is_exact else last.value
            merged.append(DateMention(last.start, mention.end, value, is_exact=True))
        else:
            merged.append(mention)
    return merged


def _payment_amount(
    text: str, mentions: list[AmountMention], context: ReplyContext, *, is_past: bool, is_plan: bool
) -> Decimal | None:
    kept: list[AmountMention] = []
    for mention in mentions:
        # In "half of the $8,400", the second sum only says what is being divided.
        is_divided = (
            kept
            and kept[-1].value < context.outstanding
            and (
                mention.start < kept[-1].end
                or _SHARE_OF.fullmatch(text, kept[-1].end, mention.start)
            )
        )
        if not is_divided and not (is_plan and mention.value >= context.outstanding):
            kept.append(mention)
    chosen = _choose(text, kept, is_past=is_past)
    if chosen and not chosen.is_figure and chosen.value == context.outstanding:
        # "$3,000 towards the balance" is 3,000.
        clause = _clause_around(text, chosen)
        chosen = next(
            (m for m in kept if m.is_figure and _clause_around(text, m) == clause), chosen
        )
    return chosen.value if chosen else None


def _choose(text: str, mentions: Sequence[_Mention], *, is_past: bool) -> _Mention | None:
    """The first of those closest to talk of paying, unless a later one corrects it."""
    if len(mentions) > _MOST_MENTIONS:
        return None
    scored = [(_score(text, mention, is_past=is_past), mention) for mention in mentions]
    standing = [(score, mention) for score, mention in scored if score >= 0]
    if not standing:
        return None
    best, chosen = max(standing, key=lambda pair: pair[0])
    for score, later in standing:
        is_corrected = _CORRECTION.search(text, chosen.end, max(later.start, chosen.end))
        # "Next week, Tuesday probably" narrows a vague date down.
        is_narrowed = chosen.value is None and score >= best - 1 and later.start - chosen.end < 24
        if later.start > chosen.start and (
            is_corrected or is_narrowed or text.startswith(" instead", later.end)
        ):
            chosen = later
    return chosen


def _score(text: str, mention: DateMention | AmountMention, *, is_past: bool) -> int:
    start, end = _clause_around(text, mention)
    if _RULED_OUT.search(text, max(start, mention.start - 60), mention.start):
        return -1
    if _RULED_OUT_AFTER.match(text, mention.end):
        return -1
    paying = [match.start() for match in _PAYING.finditer(text, start, end)]
    other = [match.end() for match in _ANOTHER_MATTER.finditer(text, start, mention.start)]
    if other and not any(other[-1] <= at < mention.start for at in paying):
        # "I am back on Monday and will pay then" does give a date.
        return 0 if _REFERS_BACK.match(text, mention.end) else -1
    if not is_past and _HISTORY.search(text, start, end):
        return -1 if isinstance(mention, AmountMention) and "will" not in text[start:end] else 0
    return 2 if paying else 1


def _clause_around(text: str, mention: DateMention | AmountMention) -> tuple[int, int]:
    start = max(0, mention.start - 200)
    for boundary in _CLAUSE_END.finditer(text, start, mention.start + 1):
        start = boundary.end() if boundary.end() <= mention.start else start
    after = _CLAUSE_END.search(text, mention.end, mention.end + 200)
    return start, after.start() if after else mention.end + 200


def _plan(
    text: str, day: datetime.date | None, amount: Decimal | None, context: ReplyContext
) -> Terms:
    stated = _COUNT.search(text)
    count = int(next(filter(None, stated.groups()))) if stated else None
    if stated and count and amount and _THE_REST.search(text, 0, stated.start()):
        count += 1
    interval = next((days for pattern, days in _INTERVALS if pattern.search(text)), None)
    if amount is None and count and _SAYS_EQUAL.search(text):
        amount = rounded(context.outstanding / count, context.currency)
    if not count and amount:
        if amount == rounded(context.outstanding / 2, context.currency):
            count = 2
        elif interval:
            count = int((context.outstanding / amount).to_integral_value("ROUND_CEILING"))
    return Terms(day, amount, count or None, interval)
