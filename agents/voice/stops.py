"""The things that end a call in any state: the reply reader's signals, as people say them."""

import re

from agents.replies.heads import Opinion
from agents.replies.signal_rules import is_denied, signals_in
from agents.replies.values import Signal
from agents.voice.oblique import oblique_stops_in
from agents.voice.speech import in_clauses, spoken

_LAWYER = r"(?:attorneys?|lawyers?|solicitors?|counsel|law firm|legal (?:team|department|aid))"
_HUMAN = (
    r"(?:human(?: being)?|person|people|someone|somebody|manager|supervisor|representative|rep"
    r"|agent|operator|owner|anyone|anybody)"
)
_CALLING = r"(?:call|phon|ring|contact|bother|dial|robocall|harass)(?:e|ing)?"
_SOMETIMES = (
    r"(?:before|after|during|until|till|between|so (?:early|late)|this (?:early|late)"
    r"|in the (?:morning|afternoon|evening|middle)s?|(?:on |over )?(?:the )?weekends?|mornings"
    r"|at (?:work|lunch\w*|night|home|noon|the (?:cafe|shop|office|store|restaurant))"
    r"|on \w+days?|today|tomorrow|when (?:i am|we are))"
)
WHEN_NOT_TO_CALL = spoken(
    rf"(?:do not|not|stop|never|no|quit) (?:{_CALLING}|calls)(?: me| us| here)? {_SOMETIMES}"
    r"(?!.*\b(?:ever|anywhere|at all|any other|anymore)\b)"
)
_NOT_MEANT = spoken(
    rf"""
    (?:is|are) killing (?:me|us); (?:will|would|going to) kill me; dying to; the death of me
    (?:phone|battery|cell|laptop|computer|machine|oven|car
      |truck) (?:is |just |going to |about to )*(?:die[ds]?|dead)
    (?:just )?(?:shoot|kill) me(?: now)?; over my dead body; dead (?:tired|serious|slow|quiet)
    (?:been|is|was) dead(?= lately| this| all| since| in here| around| here); heart attack
    kill(?:ing)? myself (?:here |over here )?(?:working|trying|with work|to (?:keep|make|get))
    (?<!there )(?:is|\w+'s|was|am not|are not|not
      |like) an? {_LAWYER}(?!.*(?:repres|handl|talk to|through h))
    (?:do not|not going to|no) (?:need|want|have|get)(?: for| to (?:get|call
      |involve))? (?:an? |any )?{_LAWYER}
    no reason(?! (?:to|for|left)); (?:thanks|thank you|ok|day|no|yes) (?:good ?)?bye$
    no point (?:in )?(?:arguing|calling|talking)
    do i need an? {_LAWYER}; no {_LAWYER}; without (?:the )?{_LAWYER}
    not (?:\w+ )?(?:bankrupt|insolvent); not (?:filing|declaring|in) (?:for )?bankruptcy
    not like we are (?:\w+ )?bankrupt; bankrupt(?:ing)? (?:me|us)
    {_LAWYER} friend(?!.*(?:repres|handl|talk to|through h|not to))
    (?:are you|is this) an? {_LAWYER}; (?:keep|leave) (?:the )?{_LAWYER} out
    (?:no need|not want|not need) (?:\w+ ){{0,3}}{_LAWYER}; (?:cater\w*|lunch|party) for~{_LAWYER}
    (?:die|died|dying) (?:of|from) (?:embarrassment|shame|laughing); (?:nearly|almost) died
    dead (?:wrong|last|broke|set|on|sure|certain); (?:murder|strangle) me
    (?:am|are|been) living (?:on|off)
    (?:make|making|earn|for) a living; cost of living; (?:fell|fallen|dropped) off a cliff
    do not call me (?:ma'am|sir|miss|mrs|ms|that)
    (?:customer|client|supplier|vendor|distributor|neighbou?r|competitor|roaster|landlord
      |friend)s? (?:of ours )?(?:just |who |that |has )?(?:went|filed(?: for)?|declared
      |is in) (?:bankrupt\w*|chapter \w+)
    is (?:this|it|that) (?:\w+ ){{0,3}}(?:scam|fraud)\w*; (?:sounds?|seems?|feels?) like a scam
    (?:not|are not|was|be|if this is) (?:a |some )?scam\w*; (?:many|of|those|these) scam\w*
    (?:not|never) (?:saying|asking|telling you)(?: you)?(?: to)? (?:stop calling|not to call)
    (?:if|in case) (?:i|we) do not call; (?:i|we|they) (?:do not|never) call; why do not you call
    (?:do not|no) need (?:to (?:talk|speak) (?:to|with) |for )?an? (?:real )?{_HUMAN}
    can not (?:do|take) (?:this|it) (?:right now|today|now)
    not be here (?:on )?(?:\w+day|tomorrow|next)
    """
)
_SPOKEN = {
    "welfare": spoken(
        r"""
        (?:not|no) (?:see |seeing )?(?:the |any |a |much )?point (?:in |of |to )?(?:anything
          |going on|living|carrying on|any of it|life|anymore)
        what is (?:even )?the point (?:of|in) (?:anything|going on|living|life|carrying on)
        (?:not|never) want to (?:be here|be around|go on|wake up|keep going|keep living)(?! (?:on
          |all|when|for)\b)
        (?:think\w*|thoughts?) (?:about|of) (?:just )?(?:ending it|not being|dying|death|jumping
          |hurting|disappearing|driving (?:off|into))
        (?:want|going|ready|plan\w*) to (?:just )?(?:end it|disappear)(?! (?:here|there))
        just end it
        (?:if|wish) i (?:just )?(?:was|were) (?:not (?:here|around|alive)|gone|dead)
        (?:will|might|may) not be (?:here|around|alive) (?:by then|to (?:see|pay|worry)|for long
          |after)
        (?:will not|not going to) (?:matter|be (?:a|my|anyone's) problem)~(?:much longer
          |after tonight|soon)
        (?:bottle of|all (?:my|the|these)|took (?:some|the)|got the|have the) (?:sleeping )?pills
        (?:jump\w*|driv\w+) off (?:a|the); done with (?:life|living|everything); dark thoughts
        (?:nobody|no one) would (?:even )?(?:miss|notice|care); do something (?:stupid )?to myself
        no reason to (?:go on|keep going|be here); not want to do (?:this|life) anymore
        give up on (?:life|everything); can not keep (?:going|living); sleep forever; i am a burden
        """
    ),
    "bankruptcy": spoken(
        r"""
        bank ?rupt\w*; bank (?:rupsy|ruptcy|rub see); chapter (?:elven|a leaven|11|7|13)
        (?:the|our|a|my) trustee; (?:court|state) appointed (?:a )?receiver; creditor protection
        protection from (?:our )?creditors; sub ?chapter (?:five|v|5); (?:are|is) liquidating
        (?:our|the) case number~(?:court|filing); creditors meeting; meeting of creditors
        """
    ),
    "attorney": spoken(
        rf"""
        (?:talk|speak|go|deal|take it up|send \w+|direct \w+) (?:to|with|through) (?:my|our
          |the) (?:\w+ )?{_LAWYER}
        {_LAWYER} (?:\w+ ){{0,5}}(?:handl\w+|deal\w* with|represent\w*|told (?:me|us) not|advised)
        (?:my|our) {_LAWYER}; (?:with|to) (?:our )?legal(?! action)
        (?:have|got) (?:legal )?representation
        (?:turned|handed|gave|given|passed|referred)~{_LAWYER}; (?:her|his|their) {_LAWYER}
        (?:working|dealing) with an? {_LAWYER}; represent(?:s|ing) (?:me|us|her|the \w+)
        """
    ),
    "do_not_call": spoken(
        rf"""
        (?:stop|quit|cease) (?:\w+ing )?(?:{_CALLING}|(?:with )?(?:the|these|your
          |all) (?:\w+ )?calls)
        (?:do not|never|not to|better not) (?:you )?(?:ever )?{_CALLING}(?! (?:it|that|this an?
          |me (?:a|ma'am|sir|miss|mrs))\b)
        (?:not|never) want (?:\w+ ){{0,3}}(?:calls?|calling|called|to hear from you)
        (?:take|get|remove|delete|scrub|strike)~(?:off|from) (?:of )?(?:your|the|this|that
          |whatever) (?:\w+ )?(?:list|system|database|records|dialer)
        (?:remove|delete|lose|forget|block(?:ing)?) (?:my|this|our|your) (?:phone )?number
        no call list
        take (?:me|us|(?:my|this|our) number) off
        no more (?:phone |of these |robo ?)?(?:calls|calling)
        calls (?:have|need|got|has) (?:got )?to stop; (?:want|like) (?:the|these) calls to stop
        last time you (?:ever )?call; enough (?:with|of) (?:the|these) calls
        ^(?:just |please )?stop$
        (?:not|no) (?:have )?(?:my )?(?:permission|consent|allowed) to call
        (?:only|all) (?:\w+ ){{0,3}}in writing; in writing only
        (?:appreciate it if you|rather you|prefer you) (?:did not|not|stopped|never) call\w*
        """
    ),
    "deceased": spoken(
        r"""
        (?:she|he) (?:has )?passed(?= last| in | on$| a | two| three|$); (?:she|he) is dead
        died (?:last|in|on|a|two|three|recently); (?:her|his) funeral was; we lost (?:her|him)
        """
    ),
    "legal_threat": spoken(
        rf"(?:will|going to) (?:be )?(?:sue|suing|report this|(?:get|call|hire)\w* an? {_LAWYER})"
    ),
    "fraud_claim": spoken(
        r"(?:someone|somebody)~(?:used|using|opened|stole)~(?:name|identity|account)"
    ),
    "human_requested": spoken(
        rf"""
        (?:talk|speak)(?:ing)? (?:to|with) (?:an? |your |some )(?:\w+ ){{0,2}}{_HUMAN}(?<!my owner)
        (?:want|like|need|can i|could i|let me|rather|prefer)(?: \w+)?(?: to)? (?:talk|speak
          |deal) (?:to|with) (?:someone|somebody|anyone|whoever|the (?:manager|person)
          |people)(?! (?:here|in (?:our|my|accounting)|first|on (?:my|our)))
        (?:get|give|want|need|find|put|prefer|like|take) (?:me )?(?:an?|your
          |the) (?:real |live |actual )*(?:human|person|manager|supervisor|representative|operator)
        (?:rather|want|like|prefer|need)~(?:\w+ ){{0,3}}with an? (?:real |live |actual )*(?:human
          |person)
        (?:transfer|connect) me; put me through; (?:someone|somebody) (?:real|human|alive)
        (?:have|get|can|could) (?:a |an )?(?:real |actual )?{_HUMAN} (?:\w+ ){{0,3}}(?:call|ring
          |phone) me
        (?:have|get|ask|tell) (?:whoever|someone|somebody|your \w+
          |one of your) (?:\w+ ){{0,8}}(?!\w+ you)(?:call|ring|phone|reach out|get in touch)
        (?:with|to|for|from) an? (?:real|live|actual) (?:live )?(?:person|human)
        (?:talk|speak) (?:to|with)~(?:sales ?\w*|account) (?:rep|manager|guy)
        (?:talk|speak) (?:to|with) (?:\w+ ){{1,5}}not (?:an?|some) (?:robot|machine|computer|bot|ai)
        (?:flesh and blood|living|breathing) (?:\w+ )?{_HUMAN}; who is in charge
        is there (?:an? )?(?:real |live |actual )?{_HUMAN}~(?:talk|speak); {_HUMAN} please
        ^(?:(?:no|just|yes|ok|a|an|the|real|live|actual) )*(?:human|person|representative|operator
          |agent|customer service)$
        not (?:want to |going to )?(?:talk|speak|deal|discuss|do)\w* (?:this )?(?:to
          |with) (?:an? |some )?(?:robot|machine|computer|bot|ai|recording)s?
        """
    ),
    "no_transcript": spoken(
        r"""
        (?:not|never) (?:\w+ ){0,2}(?:consent|agree|want|ok|comfortable|allow
          |permission)\w* (?:\w+ ){0,5}(?:record(?:ed|ing)?|transcri\w+|taped)
        (?:stop|do not|turn off|no|quit) (?:the )?(?:recording|transcri\w+|record (?:me|this))
        turn (?:the |that )?(?:recording|transcri\w+) off; (?:can|may) not (?:record|transcribe)
        (?:object to|refuse to be|rather not be|rather you not) (?:being )?(?:record|transcri)\w*
        """
    ),
}
_ASKS_WHAT_WE_ARE = spoken(
    rf"(?:am i|are you|is this) (?:\w+ing (?:to|with) )?an? (?:\w+ )?{_HUMAN}"
)
_OUR_BANKRUPTCY = spoken(r"(?:the|our|my) bankruptcy")  # no "not" before it denies it
_DENIABLE = ("bankruptcy", "legal_threat", "fraud_claim")
_STOPS = {
    Signal.WELFARE: "welfare",
    Signal.BANKRUPTCY: "bankruptcy",
    Signal.ATTORNEY: "attorney",
    Signal.CEASE_CONTACT: "do_not_call",
    Signal.DECEASED: "deceased",
    Signal.FRAUD_CLAIM: "fraud_claim",
    Signal.LEGAL_THREAT: "legal_threat",
}
# The heads learnt from email. On speech they are believed only beside a word on the subject.
_SUBJECTS = {
    Signal.WELFARE: {"dying", "means", "parting", "despair"},
    Signal.BANKRUPTCY: {"insolvency"},
    Signal.ATTORNEY: {"lawyers"},
    Signal.CEASE_CONTACT: {"enough", "messages"},
}
_WANTS_AN_END = spoken(
    r"""
    stop\w*; quit; cease; enough; no more; never; ever; remov\w+; off; alone; harass\w*; sick; done
    last; anymore; (?:do not|not want)~again; delete; further
    """
)
_FEWEST_WORDS_FOR_THE_HEADS = 5
_INSULT = spoken(
    r"""
    f[u*]+c?k\w*; bullshit; shut up; (?:stupid|damn|dumb|useless) (?:robot|machine|bot|thing)
    idiot; get lost; drop dead; shove it; kiss my; crooks; thieves; bloodsuckers; jerks?; you suck
    piece of (?:junk|garbage|crap)
    """
)


def as_meant(tidy: str) -> str:
    """Without the idioms, denials and wishes that only sound like a stop."""
    for harmless in (_NOT_MEANT, WHEN_NOT_TO_CALL, _ASKS_WHAT_WE_ARE):
        tidy = harmless.sub("so", tidy)
    return tidy


def stops_in(meant: str, opinion: Opinion) -> set[str]:
    clauses = in_clauses(meant)
    stops = {
        stop
        for stop, pattern in _SPOKEN.items()
        for text in ([clauses] if stop in _DENIABLE else [meant])
        for match in pattern.finditer(text)
        if stop not in _DENIABLE or not is_denied(text, match.start())
    }
    oblique = oblique_stops_in(meant)
    # "I will get a lawyer" is a threat, from someone who has none yet.
    stops |= oblique - {"attorney"} if "legal_threat" in stops else oblique
    if _OUR_BANKRUPTCY.search(meant):
        stops.add("bankruptcy")
    signals = signals_in(clauses) | (signals_in(meant) & {Signal.WELFARE, Signal.LEGAL_THREAT})
    if "no_transcript" in stops and not _SPOKEN["do_not_call"].search(meant):
        signals.discard(Signal.CEASE_CONTACT)  # "I do not consent" was about the transcript
    elif len(meant.split()) >= _FEWEST_WORDS_FOR_THE_HEADS:
        subjects = {name.removeprefix("not ") for name in opinion.matched}
        guessed = {s for s in opinion.signals if _SUBJECTS.get(s, set()) & subjects}
        if not re.search(rf"{_LAWYER}|\b(?:law|legal|represented|retain)", meant):
            guessed.discard(Signal.ATTORNEY)  # an assistant speaks "on behalf of" too
        if not _WANTS_AN_END.search(meant):
            guessed.discard(Signal.CEASE_CONTACT)  # "try again, or send an email" wants none
        # Where a rule has named the stop, the heads may add only the gravest.
        is_named = stops or signals & _STOPS.keys()
        signals |= guessed & {Signal.WELFARE} if is_named else guessed
    return stops | {_STOPS[signal] for signal in signals if signal in _STOPS}


def is_insult(tidy: str) -> bool:
    return Signal.ABUSE in signals_in(tidy) or bool(_INSULT.search(tidy))
