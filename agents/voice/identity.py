"""Who has picked up. Only words that say "I am that person" confirm it, and doubt asks again.

The patterns of `speakers.py` choose how to close a call. Safety does not rest on them: a yes
counts only if all that goes with it is accounted for, so a wording never seen confirms nobody.
"""

import re
from typing import Literal

from agents.voice import speakers
from agents.voice.names import with_names_marked
from agents.voice.speech import spoken
from agents.voice.values import CallFacts

Speaker = Literal[
    "contact", "voicemail", "menu", "wrong_number", "absent", "fetching", "stranger", "unknown"
]

_YES = r"(?:yes|correct|that is (?:right|correct)|(?:it )?sure is|indeed|you bet|absolutely)"
_NICETY = (
    r"(?:oh|ok|well|so|hi|hey|sorry|right|sir|ma'?am|please|thanks|thank you|actually|and|but|look"
    r"|good (?:morning|afternoon|evening)|go (?:ahead|on)|unfortunately|fine|again|wait|i mean"
    r"|i said|of course|why)"
)
# What may follow a name. Any other word may be a surname, or "her husband".
_NEW_CLAUSE = (
    rf"(?=$| (?:{_YES}|{_NICETY}|hello|here|speaking|from|at|with|of|FIRM|the owner|owner|who|what"
    r"|how|when|which|where|i|we|is|are|can|could|do|did|if|it|this|that|you(?! (?:want|need|are))"
    r"|make|now|just|listen|no|hang|hold|one|let|give|before|my|the|not|in|on|call|about)\b)"
)
_NOT_ASSERTED = r"(?<!\bif )(?<!think )(?<!\bsay )(?<!pretend )(?<!like )(?<!\bnot )(?<!whether )"
_CLAIM = re.compile(
    rf"{_NOT_ASSERTED}\b(?:(?:this is|it is|i am|you(?: have)? (?:got|found)|you have|name is"
    r"|(?:speaking|talking) (?:to|with)) (?:miss |ms |mrs |mr |actually |still )?NAME"
    r"|(?:this is|i am) (?:she|her|he|him)|(?:this|it|that) (?:is|would be|will be) me|it is s?he"
    r"|you(?: have)? (?:got|found|reached) (?:her|him|me)"
    rf"|you are (?:speaking|talking) (?:to|with) (?:her|him)){_NEW_CLAUSE}"
    rf"|^(?:(?:{_YES}|{_NICETY}|hello|FIRM|it is|this is) )*(?:(?:NAME )?speaking(?! (?:of|on"
    rf"|with|from))|NAME here|the one and only|last (?:time )?i checked){_NEW_CLAUSE}"
    rf"|^(?:(?:{_YES}|{_NICETY}|FIRM) )*(?:(?:yes|FIRM) NAME|NAME yes|you are|i am|it is|this is)$"
    r"|^yes NAME(?= (?:(?:from|at|with|of) )?FIRM| (?:what|how|who|go ahead)\b)"
    r"|^NAME(?= that is me)"
)
_OPENS_WITH_YES = re.compile(rf"(?:{_NICETY} )*{_YES}\b")
# All that may go with a bare yes, short of talk about the account.
_GOES_WITH_YES = re.compile(
    rf"(?: (?:{_YES}|{_NICETY}|it is|i am|you are|this is|you do|you have|the same|that is my name"
    r"|i am (?:the owner|listening|here)"
    r"|what is (?:up|going on|it|this|wrong|the (?:matter|problem))"
    r"|(?:how|what) (?:can|may) i (?:help|do)(?: for)?(?: you)?(?: with)?(?: today)?|can i help you"
    r"|who(?: is| are| am i) (?:this|that|you|asking|calling|\w+ing (?:to|with))(?: calling)?"
    r"|who wants to know|what (?:is (?:this|it)(?: \w+)? (?:about|for)|do you (?:want|need))"
    r"|what is (?:this|it) (?:regarding|concerning|in \w+ to)|how are you|what|now"
    r"|(?:are you|is this) an? (?:real )?(?:robot|bot|ai|machine|recording|person|human)"
    r"|make it (?:quick|fast)|(?:it is (?:\w+ )?(?:loud|noisy)(?: in)?(?: here)?)))*"
)
# Words of someone who takes the call as their own, and words that put that in doubt.
_TAKES_THE_CALL = spoken(
    r"""
    (?:is (?:this|it)|you are calling) about; i know (?:what|why); what do you (?:want|need)
    what is (?:this|it) (?:\w+ )?(?:about|regarding); (?:got|saw) your (?:email|letter)s?
    (?:been|was) (?:meaning|expecting|going) (?:to call|your|this); go ahead
    i (?:\w+ ){1,3}a (?:minute|second|sec)
    """
)
_DOUBT = spoken(
    r"""
    NAME(?:'s)?; FAMILY; ALIKE; FIRM; she; her; he; him; his; they; this is(?! about); hello
    boss; owner; manager; wife; husband; mom; dad; partner; work here; message; pass (?:it|that)
    tell me; (?:handle|deal with|look after|in charge of); i (?:pay|do) the; not (?:me|the)
    with me; the one who; someone; somebody
    """
)
_MAY_BE_RECORDED = spoken(
    r"""
    messages?; reached; missed; unavailable; not (?:available|here|in|around); away; vacation
    out of (?:the )?(?:office|town); (?:can not|unable to) (?:answer|pick up|get to); leave
    can not talk
    (?:i|we) will (?:\w+ ){0,2}back; (?:shoot|send|drop) me a text; kidding; joking
    """
)
_INTRODUCTION = re.compile(
    r"\b(?:this is|my name is) (?!(?:a|an|the|she|her|he|him|me|it|about|not|so|just|really"
    r"|what|who|my|our|regarding|for|ridiculous|yes|i|we|how|going|getting|bad|kind)\b)[a-z]+"
    r"|\b(?!(?:yes|is|am|are|hello|hi|you|she|he|her|me|i|oh|ok|sorry)\b)[a-z]+ speaking\b"
    r"|\b(?:this is|i am|it is) (?:mr|mrs|ms|miss|[a-z]+) FAMILY"
    r"|^(?:(?:yes|hi|hello|no|FIRM) )*(?:(?:it is|i am) (?!here|fine|ok|busy|sorry|me)[a-z]+$"
    r"|(?!(?:am|is|right|not|over|yes|still)\b)[a-z]+ here\b)"
)
_DISOWNS_THE_NUMBER = spoken(
    r"""
    wrong (?:number|person|NAME); no NAME here; i (?:do not|no longer) work; not FAMILY
    (?:nobody|no one)~(?:NAME|that name); (?:different|another) NAME; never heard of (?:NAME|FIRM)
    NAME (?:does not|no longer) works?
    """
)
_DISOWNS_THE_NAME = spoken(
    r"""
    (?:i am|this is) (?:actually |really )?not (?:actually |really )?(?:NAME|her|him)
    (?:i am|this is) (?:actually |just |only )?(?:her|his|NAME's) (?!and|i|yes|speaking)[a-z]+
    (?<!this is )(?<!it is )(?<!i am )NAME(?:'s| is| will| does| handles| pays| deals| has| left)
    (?:want|need|ask|tell|get|grab|looking for|(?:talk|speak) to|let|meant?) NAME
    i (?:just|only) work here
    i am (?:just|only) (?:the|an?) (?:\w+ )?(?:barista|cook|cashier|server|employee|temp|kid)
    """
)


def who_speaks(
    tidy: str, facts: CallFacts, *, may_say_yes: bool, is_of_the_account: bool
) -> Speaker:
    """`may_say_yes`: our question was the last thing said, and no stranger is known to be there."""
    text = with_names_marked(tidy, facts)
    if speakers.SCREENER.search(text):
        return "menu"
    if speakers.VOICEMAIL.search(text):
        return "voicemail"
    if speakers.MENU.search(text):
        return "menu"
    if speakers.WRONG.search(text):
        return "wrong_number"
    is_anyone = not facts.contact and not facts.is_private_person
    is_other = speakers.SOMEONE_ELSE.search(text)
    if not is_other and _claims_the_name(text):
        return "contact"
    if speakers.FETCHING.search(text):
        return "fetching"
    if speakers.A_ROLE.search(text):
        return "contact" if is_anyone and not re.search("just|only", text) else "absent"
    if may_say_yes and not is_other and _is_a_plain_yes(text, is_of_the_account, is_anyone):
        return "contact"
    is_no = re.match(rf"(?:{_NICETY} )*no\b", text)
    is_met = _INTRODUCTION.search(text) and not is_anyone
    if is_other or speakers.ABSENT.search(text) or (is_no and (is_met or len(text.split()) < 4)):
        return "absent"
    is_of_another = re.search(r"\b(?:she|he|NAME) (?:is|does|works|owns)\b|have a NAME", text)
    return "stranger" if is_met or is_of_another else "unknown"


def _claims_the_name(text: str) -> bool:
    if not _CLAIM.search(text):
        return False
    rest = _CLAIM.sub("", text).strip()
    if _INTRODUCTION.search(rest) or re.search(r"\b(?:she|he|NAME) (?:is|will|can)\b", rest):
        return False
    # A recorded greeting names the contact too, but it does not answer our question.
    return bool(_OPENS_WITH_YES.match(text)) or not _MAY_BE_RECORDED.search(rest)


def _is_a_plain_yes(text: str, is_of_the_account: bool, is_anyone: bool) -> bool:
    if not (yes := _OPENS_WITH_YES.match(text)):
        return False
    rest = text[yes.end() :]
    if _GOES_WITH_YES.fullmatch(rest.replace(" FIRM", "") if is_anyone else rest):
        return True
    is_owned = is_of_the_account or _TAKES_THE_CALL.search(rest.strip())
    return bool(is_owned and not _DOUBT.search(rest) and not _INTRODUCTION.search(text))


def disowns(tidy: str, facts: CallFacts) -> Speaker | None:
    """After a yes, the speaker may turn out to be someone else: Dana does not speak of Dana."""
    text = with_names_marked(tidy, facts)
    if _DISOWNS_THE_NUMBER.search(text):
        return "wrong_number"
    return "absent" if _DISOWNS_THE_NAME.search(text) else None
