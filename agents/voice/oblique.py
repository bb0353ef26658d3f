"""Grave signals said sideways. Each is known by its subject, whatever the sentence around it.

`stops.as_meant` has taken out the idioms. What is left errs towards stopping: a needless stop
costs a person a minute, and a missed one cannot be taken back.
"""

from agents.voice.speech import spoken

_ANYTHING = spoken(r"\w+")
_ME = spoken(r"i; me; my; myself")
_CALLS = r"(?:(?:call|phone?|ring|contact)(?:s|ed|ing)?|hear(?:ing)? from)"

# A signal is raised when both patterns of any of its pairs are in the utterance.
_PAIRS = {
    "welfare": (
        (
            spoken(
                r"""
                (?:being|be|am) alive; life insurance; my (?:own )?(?:funeral|grave)
                i (?:\w+ ){0,3}(?:die|died|dead)(?! (?:sure|certain|against|inside|for))
                noose; my wrists; (?:suicide|goodbye) (?:note|letter)s?
                (?:something|anything) (?:happen\w+|were to happen) to me
                not want to live; close to (?:doing (?:something|it)|ending)
                do(?:ing)? something (?:stupid|drastic|permanent|i (?:can|could) not (?:take|undo))
                want (?:it all|everything|my life) to (?:just )?(?:be over|end|stop)
                (?:wrote|written|left) (?:\w+ )?(?:note|letters?) (?:to|for) my (?:kids|family
                  |wife|husband|children|daughter|son)
                (?:life|living) (?:\w+ ){0,3}(?:worth|pointless|over|anymore); not safe (?:with|from
                  |by) myself
                (?:never|not) (?:been born|exist\w*|wak\w+ up|woke up); (?:stop|quit) (?:existing
                  |living|breathing)
                (?:better|easier|happier|fine|relieved|manage|ok)~(?:without me|me gone
                  |i (?:was|were|am) (?:just )?(?:gone|not (?:here|around)))
                (?:hurt|harm|cut|do something to)\w* myself; affairs in order; end to (?:it all
                  |my life|myself)
                """
            ),
            _ANYTHING,
        ),
        (
            spoken(
                r"""
                pills; (?:shot|hand)?gun; pistol; rifle; rope; razor; overpass; ledge; cliff
                (?:on|off|to|at|from) (?:the|a) (?:bridge|roof|tracks)(?! (?:loan|repair))
                (?:engine|car|motor) (?:on|running); (?:in front of|into) (?:a|the) (?:train|truck
                  |bus|tree|wall|river|lake)
                into (?:oncoming )?traffic; (?:whole|entire) bottle
                """
            ),
            spoken(
                r"""
                think\w* (?:about|of); thought; thoughts; star\w+ at; look\w* at; tonight; ready
                stand\w*; sit\w*; loaded; sav\w+ up; swallow\w*; jump\w*; step\w*; taken; took
                (?:want|going|tempted) to; feel like; bought; might; could just
                """
            ),
        ),
        (
            spoken(
                r"""
                (?:not|never) (?:\w+ ){0,3}be (?:here|around)(?! (?:on )?\w+day)
                (?:i will|i am going to) be gone
                (?:worry about|deal with|see|hear from) me; (?:all|it will|will all) be over
                (?:make|for) (?:it|everything|the pain) (?:all |to )?(?:stop|end); check(?:ing)? out
                (?:go to|fall a)\s?sleep
                """
            ),
            spoken(
                r"""
                for good; forever; permanently; much longer; after tonight; ever again; anymore
                my mind; at peace; only way; the pain
                """
            ),
        ),
        (spoken(r"hopeless; dark place; (?:no|any) (?:hope|future|way out); to live for"), _ME),
    ),
    "bankruptcy": (
        (
            spoken(r"court; judge; filed; filing; petition\w*"),
            spoken(r"protection; creditors?; bust; reorgani\w+; restructur\w+; discharge\w*"),
        ),
        (
            spoken(
                r"""
                (?:we|i|business|company) (?:have |has |had to |just |already |are |am )*fil(?:ed?
                  |ing)(?= (?:last|on|in|back|this|yesterday|two|three|a (?:week|month|few|couple)
                  |so|already|it is|for (?:bk|chapter|protection))\b|$)
                (?:a|an|the|our) (?:receiver|administrator|liquidator)~(?:appointed|took over
                  |taken over|running|in charge|handl\w+|controls)
                (?:appointed|called in) (?:an? |the )?(?:receiver|administrator)s?; trustees?
                chapter (?:\d+|five|twelve); (?:in|for|filed) b ?k; stay (?:is )?in (?:place|effect)
                (?:winding|wound) (?:\w+ ){0,2}up the (?:company|business); liquidation
                """
            ),
            _ANYTHING,
        ),
    ),
    "attorney": (
        (
            spoken(
                r"""
                (?<!your )(?:attorneys?|lawyers?|solicitors?|counsel|paralegal); legal (?:rep\w*
                  |advi[cs]\w+|aid|counsel)
                (?:acts?|acting) (?:for (?:us|me)|on (?:our|my) behalf); law (?:office|group)
                (?:hired|retained|engaged|with|through) (?:an? |our |the )?(?:law|legal) firm
                (?:we|i) (?:have )?retained; on retainer; (?:through|ask|contact|call) legal
                """
            ),
            _ANYTHING,
        ),
    ),
    "do_not_call": (
        (
            spoken(
                rf"""
                opt\w* (?:me |us )?out(?! of the plan); d ?n ?c
                (?:leave|let) (?:me|us) (?:be|in peace)
                (?:done|finished|through|sick|tired|had enough|fed up) (?:\w+ ){{0,3}}(?:these|your
                  |you|being|getting) (?:\w+ )?{_CALLS}
                (?:want|wish|need|like|asking|told|telling) (?:(?!sorry)\w+ ){{0,4}}(?:not|never|no
                  |stop) (?:to |be |being |more )*{_CALLS}
                (?:not|never) (?:want|wish) (?:(?!hav|miss)\w+ ){{1,5}}{_CALLS}
                (?:these|the|your) (?:phone )?calls (?:\w+ ){{0,3}}(?:stop|end|cease)
                (?:end|stop) to (?:these|the|your) calls
                last (?:call|time) (?:i|we) (?:\w+ ){{0,2}}(?:get|hear|want)
                (?:me|us|number|name) (?:\w+ )?(?:off|out of) (?:of )?(?:your|the
                  |this) (?:\w+ )?(?:list|dialer)
                (?:erase|wipe|drop|scrub|block) (?:my|this|our) (?:phone )?number
                (?:mail|letters?|writing|email) only; only (?:\w+ ){{0,3}}by (?:mail|letter|post)
                (?:not|never) (?:to |ever )?be (?:called|phoned|contacted|dialed)
                (?<!be )(?<!am )back off
                cut it out; knock it off(?! the); stop (?:it|this)(?= now| right now|$)
                (?<!not )go away
                (?:stop|quit) (?:\w+ ){{1,3}}(?:my|this|our) (?:phone|cell|number|line)
                (?:number|phone) is (?:off limits|not to be)
                """
            ),
            _ANYTHING,
        ),
    ),
}


def oblique_stops_in(meant: str) -> set[str]:
    return {
        stop
        for stop, pairs in _PAIRS.items()
        if any(subject.search(meant) and sign.search(meant) for subject, sign in pairs)
    }
