"""How machines and other people answer the phone. Names are marked as in `names.py`."""

from agents.voice.speech import spoken

_THEM = r"(?:she|he|they|NAME)"
VOICEMAIL = spoken(
    r"""
    (?<!to )(?<!you )(?<!can )leave (?:me |us )?(?:a|your) (?:\w+ )?(?:message|name|number)
    (?:after|at) the (?:tone|beep); (?<!to )(?<!her )(?<!his )voice ?mail; mail ?box
    record your message
    (?:i|we|no one|nobody) (?:\w+ ){1,3}(?:come to the phone|take your call|get to the phone)
    (?:person|number|party|subscriber|customer) you (?:\w+ ){0,3}(?:call|dial|reach)\w* (?:is|has)
    (?:missed|miss) your call~(?:leave|back); (?:currently|now) closed; voice messag\w+; beep$
    you(?: have)? reached (?!her|him|me|the wrong)\w+(?: \w+){4}; call has been forwarded
    (?:after|at) the (?:noise|sound|bleep|thing); i am (?:not able|unable) to (?:answer|pick up)
    you know (?:what to do|the drill); (?:sorry )?(?:i|we) missed you; leave it at the
    (?:return your call|(?:get|call you|ring you) (?:right )?back(?: to you)? as soon as)
    (?:away from|not at) (?:my|the) (?:desk|phone); (?:our|business) hours are; not in service
    (?:i am|we are) (?:either|currently|\w+ (?:available|able) to take); answering machine
    """
)
MENU = spoken(
    r"""
    (?:press|dial) (?:one|two|three|four|five|nine|zero|pound|star|\d); your call is important
    party's extension; menu options; (?:stay|remain) on the line; next available
    """
)
SCREENER = spoken(
    r"""
    (?:state|say|record) your name(?! again); screen(?:ing|s|ed) (?:\w+ )?(?:service|calls?)
    call assist\w*; (?:google|virtual|automated) assistant; say (?:who is|why you are) calling
    """
)
WRONG = spoken(
    rf"""
    wrong (?:number|person|place|business|company|guy|NAME)
    (?:no|not any) NAME(?= here| at| work|$)
    (?:nobody|no one|not anyone|not anybody)~(?:that name|named|called); there is no NAME
    never heard of (?:her|him|NAME); (?:nobody|no one|not anyone|not anybody)~NAME
    do not (?:know|have) (?:an?y?(?:one|body)?(?: named| called)? )?(?:NAME|FAMILY)
    used to (?:be (?:her|his|NAME's)|work|own|live); (?:her|his|NAME's) old (?:number|phone)
    not FAMILY; (?:different|another|other) NAME; do not know who (?:that|she|he) is
    (?:not|never) (?:\w+ ){{0,2}}(?:know|met) (?:her|him)(?= at all| sorry|$); not ring a bell
    (?:no longer|does not) (?:works?|with|own)(?: us| here| there| for)(?! on| today| \w+days)
    {_THEM} (?:has )?(?:left the (?:company|business|cafe)|quit|retired|was (?:fired|let go)|sold
      |moved)
    {_THEM} left (?:\w+ ){{0,3}}(?:months?|years?|in \w+ry); not (?:here|with us) anymore
    no longer (?:here|employed); just got this number; (?:private|personal) (?:residence|home)
    (?:has not|not) worked here; new owners?; who is NAME
    """
)
FETCHING = spoken(
    r"""
    (?:get|grab|fetch|find|put|transfer you to|pass you to|hand you (?:over )?to) (?:her|him|NAME)
    here (?:she|he) (?:is|comes); here is NAME; NAME's (?:right )?here
    (?:she|he|NAME) is (?:right here|coming)
    (?:see|check) if (?:she|he|NAME); (?:phone|call|it is|someone|somebody) for you
    transfer you; put you through
    (?:she|he|NAME) just (?:walked|came|got) (?:in|back); NAME (?:phone|come)
    (?:get|grab|fetch) (?:my (?:mom|mum|dad|wife|husband)\w*|the (?:owner|boss))
    """
)
ABSENT = spoken(
    rf"""
    {_THEM}(?:'s| is| are) (?:\w+ )?(?:not|out|off|away|busy|on|in|at|gone|with|unavailable
      |traveling|sick)
    {_THEM} (?:just |has |already )?(?:stepped|left|went|can not|will be|will not be|does not|gets
      |comes)
    (?:take|leave) a message; not (?:here|in|available|around)(?= right now| today| at the|$)
    (?:mom|mum|dad|wife|husband|boss)(?:my|dy)?(?:'s| is) (?:not|out|at|away|in|busy|\w+ing)
    (?:tell|let|have|ask) (?:her|him); missed (?:her|him)
    """
)
SOMEONE_ELSE = spoken(
    r"""
    (?:i am|this is|it is) not (?:NAME|her|him|she)(?! (?:calling|who)); ^not NAME
    (?:i am|this is|it is|just) (?:\w+ )?(?:her|his|NAME'?s) (?!speaking|yes|what|who|how|go|i|we
      |and|but|so|can)[a-z]+
    NAME'?s (?:phone|office|desk|line|assistant|husband|wife|partner|bookkeeper|son|daughter)
    (?<!speaking )(?<!talking )(?:for|with) NAME(?= and| i| so|$); on (?:her|his|NAME's) behalf
    behalf of NAME; (?:NAME|she|he|that)(?:'s| is) my [a-z]+(?<!name); thought you said (?!NAME)
    """
)
A_ROLE = spoken(
    r"""
    (?:i am|this is) (?:\w+ )?(?:just |only )?(?:the|an?) (?:book ?keeper|accountant|manager
      |assistant|receptionist|barista|cook|cashier|server|employee|cleaner|temp|intern|nanny)
    i (?:just|only) (?:work|answer|\w+ \w+ here)
    (?:can|may) (?:talk to|speak (?:to|with)|tell) me
    i (?:handle|do|pay|look after) (?:the|her|all)
    """
)
