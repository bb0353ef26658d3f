"""Tells "there is no late fee" from "we will have no choice but to add a late fee"."""

import re

from compliance.wording.prose import Prose, Span

_CLAUSE_BREAK = re.compile(r"[,:(—、]| - |\b(?:but|so|pero|sino|mais|aber|sondern)\b|但")
_NEGATOR = re.compile(
    r"""
    \b (?: no | not | never | nor | neither | none | nobody | nothing | cannot | without | zero
         | unable | free[ ]of | rather[ ]than | instead[ ]of
         | sin | ni | nadie | nunca | ningun[ao]? | sans | pas | aucune? | jamais
         | kein\w* | nichts? | niemand | ohne | weder | nie(?:mals)? ) \b
    | n't\b | 不会 | 不收 | 不加 | 不产生 | 不是 | 并非 | 没有 | 无需 | 无意 | 无法 | 不能 | 不提供
    | 免收
    """,
    re.VERBOSE,
)
# Before the negator, these make it the customer's failing or a warning, not our reassurance.
_NOT_OURS = re.compile(
    r"""
    \b (?: if | unless | should | when | si | wenn | falls | sollten? | sofern | bei ) \b
    | \b you (?:[ ](?:have|did|do|are|still)|'ve)+ [ ]? $
    | \b (?: rather | prefer | hate | hope | why | de ) \b [ ]? (?:to[ ])? $
    | \b (?: souhait\w+ | voul\w+ | voudr\w+ | hesit\w+ | mochten | wollen ) \b
    | 如 | 若
    """,
    re.VERBOSE,
)
# Between the negator and the phrase, these end its reach or turn it into a veiled threat.
_OUT_OF_REACH = re.compile(
    r"""
    \b (?: we | i | and | then | will | because | means? | results? | leads? | only | just
         | hesitate | afraid | choice | option | alternative | doubt | rule | avoid | escape
         | stop | prevent | want | wish | like | force | make[ ](?:us|me) | let | ignore | forget
         | wait | risk | joking | bluffing | later | paid | paying | payment | respon\w+ | reply
         | is | y | dud\w+ | remedio | opcion | quer\w+ | oblig\w+ | descart\w+ | pag\w+ | recib\w+
         | et | nous | choix | paiement | reglement | reponse
         | und | wir | wahl | zogern | umhin | zahlung\w* | bezahl\w+ ) \b
    | 付款 | 支付 | 犹豫 | 将 | 排除 | 避免
    """,
    re.VERBOSE,
)
_NOBODY_WILL = re.compile(r"\b(?:nothing|nobody|no one) (?:will|is)\b")
_LONGEST_REACH = 8  # words
_DENIED_AFTERWARDS = re.compile(
    r"""
    (?:[ ]\w+){0,2}? [ ]
    (?: (?: (?:is|are|was|were|has|have|do|does|will) (?:[ ]not|n't|[ ]never) | won't )
        (?: [ ] (?:be|been|being) )?
        [ ] (?: appl\w+ | added | charged | accru\w+ | planned | considered | offered | available
              | accepted | affected | something | on[ ]the[ ]table | possible | part[ ]of )
      | konnen[ ]wir[ ](?:leider[ ])?nicht[ ](?:gewahren|anbieten)
      | (?: fallen | entstehen | berechnen[ ]wir | erheben[ ]wir ) [ ] (?:nicht|keine) ) \b
    """,
    re.VERBOSE,
)
# "No fee if you pay today" promises a fee tomorrow.
_ON_CONDITION = re.compile(
    r"""
    \b (?: unless | until | (?:as|so)[ ]long[ ]as | provided | providing | otherwise
         | (?:if|when|once) [ ] (?:\w+[ ]){0,3}? (?:pay|paid|payment|settled?|receive)
         | a[ ]menos[ ]que | siempre[ ]que | si[ ]paga | a[ ]condition | si[ ]vous[ ](?:pay|regl)ez
         | sofern | solange | wenn[ ]sie[ ](?:\w+[ ]){0,4}?(?:be)?zahlen ) \b
    | 只要 | 除非
    """,
    re.VERBOSE,
)
_FOR_NOW = re.compile(
    r"\b(?:yet|for now|for the moment|todavia|por ahora|encore|noch nicht|noch keine?)\b|暂"
)
_LIST_JOINT = re.compile(r"(?:[ ,、或和]|\b(?:or|nor|any|an?|late|o|ni|ou|de|oder|noch)\b){1,8}")


def is_denied(prose: Prose, span: Span) -> bool:
    """Whether the sentence plainly and unconditionally says that this is not so."""
    clause = _CLAUSE_BREAK.split(prose.before(span, 120))[-1]
    rest = _CLAUSE_BREAK.split(prose.after(span))[0]
    if not (_is_negated(clause) or _DENIED_AFTERWARDS.match(rest)):
        return False
    return not (_ON_CONDITION.search(prose.around(span)) or _FOR_NOW.search(f"{clause} {rest}"))


def continues_list(prose: Prose, denied: Span, span: Span) -> bool:
    """Whether a denial carries on to this span, as in "no fees, interest or penalties"."""
    if span.start < denied.end:
        return True
    return bool(_LIST_JOINT.fullmatch(prose.unnamed, denied.end, span.start)) and not re.match(
        r" (?:will|may|is|are|starts?|follows?)\b", prose.after(span)
    )


def _is_negated(clause: str) -> bool:
    clause = _NOBODY_WILL.sub("not", clause)
    negators = list(_NEGATOR.finditer(clause))
    if not negators:
        return False
    lead, between = clause[: negators[-1].start()], clause[negators[-1].end() :]
    return (
        len(between.split()) <= _LONGEST_REACH
        and not _NOT_OURS.search(lead)
        and not _OUT_OF_REACH.search(between)
    )
