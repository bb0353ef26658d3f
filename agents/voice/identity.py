"""Who has picked up. Doubt means asking again, since a stranger must hear nothing."""

import re
from difflib import SequenceMatcher
from typing import Literal

from agents.voice.heard import YesOrNo
from agents.voice.speech import spoken, tidied
from agents.voice.values import CallFacts

Speaker = Literal[
    "contact", "voicemail", "menu", "wrong_number", "absent", "fetching", "stranger", "unknown"
]

_THEM = r"(?:she|he|they|NAME)"
_VOICEMAIL = spoken(
    r"""
    (?<!to )(?<!you )(?<!can )leave (?:me |us )?(?:a|your) (?:\w+ )?(?:message|name|number)
    (?:after|at) the (?:tone|beep); (?<!to )(?<!her )(?<!his )voice ?mail; mail ?box
    record your message
    (?:i|we|no one|nobody) (?:\w+ ){1,3}(?:come to the phone|take your call|get to the phone)
    (?:person|number|party|subscriber|customer) you (?:\w+ ){0,3}(?:call|dial|reach)\w* (?:is|has)
    (?:missed|miss) your call~(?:leave|back); (?:currently|now) closed; voice messag\w+; beep$
    you have reached~(?:not available|unavailable|away from); call has been forwarded
    """
)
_MENU = spoken(
    r"""
    (?:press|dial) (?:one|two|three|four|five|nine|zero|pound|star|\d); your call is important
    party's extension; menu options; (?:stay|remain) on the line; next available
    state your name; screening (?:service|calls)
    """
)
_WRONG = spoken(
    rf"""
    wrong (?:number|person|place|business|company|guy|NAME)
    (?:no|not any) NAME(?= here| at| work|$)
    (?:nobody|no one|not anyone|not anybody)~(?:that name|named|called); there is no NAME
    never heard of (?:her|him|NAME); do not know (?:an?y?(?:one|body)?(?: named| called)? )?NAME
    (?:no longer|does not) (?:works?|with|own)(?: us| here| there| for)(?! on| today| \w+days)
    {_THEM} (?:has )?(?:left the (?:company|business|cafe)|quit|retired|was (?:fired|let go)|sold
      |moved)
    {_THEM} left (?:\w+ ){{0,3}}(?:months?|years?|in \w+ry); not (?:here|with us) anymore
    no longer (?:here|employed); just got this number; (?:private|personal) (?:residence|home)
    (?:has not|not) worked here; new owners?; who is NAME
    """
)
_FETCHING = spoken(
    r"""
    (?:get|grab|fetch|find|put|transfer you to|pass you to|hand you (?:over )?to) (?:her|him|NAME)
    here (?:she|he) (?:is|comes); here is NAME; NAME's (?:right )?here
    (?:she|he|NAME) is (?:right here|coming)
    (?:see|check) if (?:she|he|NAME); (?:phone|call|it is) for you; transfer you; put you through
    (?:she|he|NAME) just (?:walked|came|got) (?:in|back); NAME (?:phone|come)
    """
)
_ABSENT = spoken(
    rf"""
    {_THEM}(?:'s| is| are) (?:\w+ )?(?:not|out|off|away|busy|on|in|at|gone|with|unavailable
      |traveling|sick)
    {_THEM} (?:just |has |already )?(?:stepped|left|went|can not|will be|will not be|does not|gets
      |comes)
    (?:take|leave) a message; not (?:here|in|available|around)(?= right now| today| at the|$)
    my (?:mom|mum|dad|wife|husband|boss)(?:'s| is) (?:not|out|at|away)
    (?:tell|let|have|ask) (?:her|him); missed (?:her|him)
    """
)
_SOMEONE_ELSE = spoken(
    r"""
    (?:i am|this is|it is) not (?:NAME|her|him|she)(?! (?:calling|who)); ^not NAME
    (?:i am|this is|it is|just) (?:\w+ )?(?:her|his|NAME'?s) (?!speaking|yes|what|who|how|go|i|we
      |and|but|so|can)[a-z]+
    NAME'?s (?:phone|office|desk|line|assistant|husband|wife|partner|bookkeeper|son|daughter)
    (?:for|with) NAME(?= and| i| so|$); on (?:her|his|NAME's) behalf
    """
)
_A_ROLE = spoken(
    r"""
    (?:i am|this is) (?:\w+ )?(?:just |only )?(?:the|an?) (?:book ?keeper|accountant|manager
      |assistant|receptionist|barista|cook|cashier|server|employee|cleaner)
    (?:can|may) (?:talk to|speak (?:to|with)|tell) me
    i (?:handle|do|pay|look after) (?:the|her|all)
    """
)
_CLAIM = spoken(
    r"""
    (?:this is|it is|i am|you have got|you got|you have|speaking (?:to|with)|talking to
      |name is) (?:miss |ms |mrs |mr )?NAME(?!')
    NAME (?:here|speaking); ^(?:(?:yes|hi|hello|ok|sorry) )*NAME(?: yes)?$; ^yes NAME(?!'| is)
    """
)
_IT_IS_ME = spoken(
    r"""
    (?:this is|it is|that is|that would be|that will be|i am) (?:she|her|he|him|me)
    ^(?:(?:yes|hi|hello|oh) )*speaking(?! of); you (?:have )?(?:got|found|reached) (?:her|him|me)
    you are (?:speaking|talking) (?:to|with) (?:her|him); the one and only; ^you are$; ^i am$
    ^it is$; ^this is$; last (?:time )?i checked
    """
)
_INTRODUCTION = re.compile(
    r"\b(?:this is|my name is) (?!NAME|(?:a|an|the|she|her|he|him|me|it|about|not|so|just|really"
    r"|what|who|my|our|regarding|for|ridiculous|yes|i|we|how|going|getting|bad|kind)\b)[a-z]+"
    r"|\b(?!NAME|yes|is|am|are|hello|hi|you|she|he|her|me)[a-z]+ speaking\b"
)
_LIKE_ENOUGH = 0.74  # "dayna" and "dena" are Dana, but "donna" needs a yes


def with_name_marked(tidy: str, facts: CallFacts, *, is_lenient: bool = False) -> str:
    """The contact's name, however it was heard, becomes NAME."""
    name = facts.contact or (facts.customer if facts.is_private_person else "")
    parts = [part for part in tidied(name).split() if part not in ("mr", "ms", "mrs", "dr")]

    def marked(word: re.Match[str]) -> str:
        is_name = any(_sounds_like(word[0], part, is_lenient) for part in parts)
        return "NAME" if is_name else word[0]

    return re.sub(r"NAME(?: NAME)+", "NAME", re.sub(r"[^\W\d_]+", marked, tidy))


def _sounds_like(word: str, name: str, is_lenient: bool) -> bool:
    def skeleton(text: str) -> str:
        return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouyh]+", "a", text))

    if word in (name, f"{name}s"):
        return True
    is_like = is_lenient or SequenceMatcher(None, word, name).ratio() >= _LIKE_ENOUGH
    return len(word) > 3 and skeleton(word) == skeleton(name) and is_like and word != "done"


def who_speaks(tidy: str, answer: YesOrNo, facts: CallFacts, *, was_stranger: bool) -> Speaker:
    text = with_name_marked(tidy, facts, is_lenient=answer == "yes" and not was_stranger)
    if _VOICEMAIL.search(text):
        return "voicemail"
    if _MENU.search(text):
        return "menu"
    if _WRONG.search(text):
        return "wrong_number"
    is_anyone = not facts.contact and not facts.is_private_person
    claim, other = _CLAIM.search(text) or _IT_IS_ME.search(text), _SOMEONE_ELSE.search(text)
    if claim and not other:
        return "contact"
    if _FETCHING.search(text):
        return "fetching"
    if is_anyone and _A_ROLE.search(text):
        return "contact"
    is_yes = answer == "yes" and re.match(r"(?:\w+ ){0,2}?(?:yes|correct|that is right)\b", text)
    if (absent := _ABSENT.search(text)) and not (is_yes and absent[0].startswith("they")):
        return "absent"
    if other or _A_ROLE.search(text) or (answer == "no" and len(text.split()) < 4):
        return "absent"
    own_words = set(tidied(facts.customer).split())
    met = (match[0].split() for match in _INTRODUCTION.finditer(text))
    if not is_anyone and any(own_words.isdisjoint(words) for words in met):
        return "absent" if answer == "no" else "stranger"
    is_of_another = re.search(r"\b(?:she|he) (?:is|does|works)\b|NAME (?:is|works)\b", text)
    if is_of_another:
        return "stranger"
    return "contact" if is_yes and not was_stranger else "unknown"


def disowns(tidy: str, facts: CallFacts) -> Speaker | None:
    """After a yes, the speaker may turn out to be someone else."""
    text = with_name_marked(tidy, facts)
    if re.search(r"wrong (?:number|person|NAME)|no NAME here|i (?:do not|no longer) work", text):
        return "wrong_number"
    is_other = re.search(
        r"(?:i am|this is) (?:actually |really )?not (?:actually |really )?NAME"
        r"|(?:i am|this is) (?:actually |just )?(?:her|his|NAME's) "
        r"(?:sister|brother|son|daughter|husband|wife|mother|father|assistant|book ?keeper|partner)"
        r"|NAME(?:'s| is) (?:not (?:here|in)|out)|you (?:want|need) NAME",
        text,
    )
    return "absent" if is_other else None
