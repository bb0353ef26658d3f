"""How people say things on the phone, where that differs from how they write them."""

from agents.voice.speech import spoken

_BOSS = (
    r"(?:boss|partner|manager|owner|husband|wife|accountant|book ?keeper|cfo|controller|accounting"
    r"|accounts|finance|team|bank|office|books|records|numbers|statements?|brother|sister)"
)
_FEW = r"(?:two|three|four|five|six|eight|ten|twelve|\d{1,2}|a few|a couple(?: of)?|several)"

YES = spoken(
    r"""
    yes; correct
    (?:that is|you are|sounds|that sounds) (?:\w+ )?(?:right|good|fine|great|it|perfect|fair)
    ^(?:\w+ )?(?:ok|right|sure|fine|good|great); exactly; absolutely; definitely; of course; perfect
    (?:that|it|\w+day) (?:works|will work|will do|should work|is ok); works for (?:me|us); you bet
    confirm(?:ed)?$; i confirm; i agree; agreed$; deal$; go ahead; you (?:have )?got it; ^got it
    (?:let us|please|just) do (?:it|that); please do; will do; i do$; affirmative; indeed; certainly
    (?:i|we) can do that$; no problem; i authori[sz]e; \w+day it is; book it
    put (?:it|that|me) down
    that is (?:what i said|the plan|the one); i (?:guess|suppose)(?: so)?$; spot on; lock it in
    bingo
    """
)
NO = spoken(
    r"""
    ^(?:(?:oh|well|wait|actually|sorry|yes|ok) )*no(?! (?:problem|worries|that is (?:right|fine
      |correct|good)|yes|that works))
    (?:not|is not) (?:right|correct|quite|ok|what i said|going to work); that is wrong; incorrect
    (?:will|does) not work; do not agree; absolutely not; of course not; definitely not; negative
    (?:can not|do not) (?:do|charge|authori[sz]e|confirm|commit|promise); not really; scratch that
    cancel that; never ?mind; not yet
    """
)
HEDGE = spoken(
    r"""
    maybe; not sure; do not know; i will try; we will see; possibly; perhaps; it depends; might
    no (?:promises|guarantees?); ^yes right(?! that| yes)(?= like| as if| sure| good luck| and|$)
    as if
    thin air; money tree; grows? on trees; win the lottery; in your dreams; magic wand; gold bars
    sure (?:let me|i will) just; lying around; couch cushions; (?:yes|ok|sure) but; only if
    """
)
FAREWELL = spoken(
    r"(?:good ?)?bye; (?:have|got|need) to (?:go|run)$; hanging up; that is (?:all|everything)"
)
RETRACTION = spoken(
    r"""
    never ?mind; my (?:mistake|bad); i was (?:wrong|mistaken|thinking of|looking at); you are right
    (?:different|other|another|wrong) (?:invoice|vendor|supplier|order|one); mixed (?:\w+ )?up
    i (?:see|found) it; take (?:it|that) back; forget (?:it|that|what i said)
    """
)
NO_GRIEVANCE = spoken(
    r"""
    (?:not|no|never) (?:\w+ )?disput\w+; nothing (?:is |was )?wrong
    no (?:issue|problem|complaint)s?
    not (?:refusing|saying (?:i|we) (?:will not|can not) pay)
    not that (?:i|we) (?:will|can) not pay
    (?:thought|wish) (?:i|we) (?:had |have )?(?:already )?paid(?=.*\b(?:but|guess|apparently)\b)
    (?:i|we) (?:get|got|getting|are) paid; (?:have|has|had) not (?:been |yet )?paid; never paid
    (?:do not|no) need (?:for )?(?:a |the )?(?:payment )?plan
    (?:forget|skip|no|scrap) (?:the |a )?(?:payment )?plan
    (?:will|should|can|to) (?:be|get|have) (?:it |that |this |you )?(?:all )?(?=paid)
    """
)
ACTS = {
    "dispute": spoken(
        r"""
        (?:never|not) (?:even )?(?:got|get|received?|saw) (?:the|that|those|any|half|our
          |all) (?:\w+ )?(?:goods|order|shipment|delivery|stuff|products?|items?|supplies|equipment
          |beans|boxes|cases)
        (?:came(?: in)?|arrived|(?:showed|turned) up|got here|was|were) (?:all |\w+ly
          |half )?(?:broken|spoiled|rotten|damaged|defective|faulty|dented|ruined|soaked
          |expired|cracked|moldy|stale|short|missing|crushed|smashed|unusable|leaking)
        (?:sent|shipped|delivered) (?:us )?the wrong
        (?:sent|shipped) (?:it|them|that|everything|\w+ \w+) back
        (?:we|i) (?:returned|cancell?ed) (?:it|that|the|those|them|half|all|everything|most)
        (?:we were|i was|you|they) quoted; (?:quote|contract) (?:was|says|said)
        never (?:came|worked|finished)
        (?:invoice|bill|price|balance|total|charge) (?:\w+ ){0,2}(?:wrong|too high|off
          |a mistake)(?! date)
        (?:only|do not) owe; not (?:our|my) (?:invoice|bill|order|debt)
        (?:promised|owe) (?:us|me) a (?:credit|refund)
        (?:billed|charged|charging|billing) (?:us|me) (?:for|twice|double|more|too)
        (?:supposed to|should) (?:be|have|get) a (?:credit|refund)
        do not agree with; (?:it|that|bill|invoice|total) should (?:only )?(?:be|have been) (?:more
          |closer|less|lower|only|half)
        not pay\w* (?:\w+ ){0,3}(?:until|till) (?:you|they|someone|it is) (?:\w+ )?(?:fix|replac
          |deliver|credit|correct|finish)\w*
        why (?:would|should) (?:i|we) pay; (?:that|which) (?:does not|did not|never) even work
        not paying for; only (?:got|received|delivered)(?! (?:a|one|two) (?:min|sec|moment))
        (?:did not|never) (?:order|buy|bought)
        """
    ),
    "already_paid": spoken(
        rf"""
        already (?:sent|mailed|wired|took care|taken care|handled|went|cleared|been (?:paid|sent))
        (?:we|i|s?he|they|{_BOSS}) (?:have |has |just |already )*(?:sent|mailed|wired|paid
          |transferred|cut) (?:you |out )?(?:it|that|the (?:money|check|payment|\w+ \w+)
          |a (?:check|wire|payment))(?! back)
        (?:took|been taken) care of; (?:that|it) is (?:\w+ )?paid
        (?:it|that) (?:went out|cleared|was sent)
        you (?:\w+ )?(?:cashed|deposited)
        paid (?:that|it|this|you|in full) (?:already|last|yesterday|on|back)
        check(?:'s| is) (?:already )?in the mail
        """
    ),
    "plan": spoken(
        rf"""
        (?:split|spread|break|divide|stretch)\w* (?:it|this|that|the \w+|up|out)
        (?:a|the|that) plan(?<!is the plan)
        {_FEW} (?:\w+ )?(?:payments|parts|chunks|pieces|install?ments|goes|halves|checks|lots)
        over (?:time|(?:the next )?{_FEW} months)
        (?:hundred|thousand|grand|\d|fifty|dollars|bucks|something|little|bit) (?:a|per|each
          |every) (?:month|week)
        monthly; in (?:parts|chunks|pieces|thirds); half~(?:and|then) half; make payments
        second option; at a time; bit by bit; little by little
        """
    ),
    "callback": spoken(
        rf"""
        (?:call|ring|try|phone|reach|catch) (?:me |us |her |him |you )?(?:back|again|later|tomorrow
          |next|after|in|on|\w+day|this afternoon)
        (?:ask|check|talk|speak|run|clear|confirm|discuss|consult|look|go over|review
          |call)\w* (?:\w+ ){{0,3}}(?:my|our|the) (?:\w+ )?{_BOSS}
        (?:check|talk) (?:with|to) [a-z]+; get back (?:to|with) you; let you know; call ?back
        circle back
        (?:bad|not a (?:good|great)|terrible) time(?! (?:of|for (?:the )?business))
        (?:am|are) (?:driving|busy|swamped|slammed|in a meeting)
        in the middle of; can not talk; look into (?:it|this|that); think (?:about it|it over)
        (?:an|the) answer
        (?:need|get|needs to|has to) (?:\w+ ){{0,2}}(?:approv\w+|sign.?off); will (?:reply|respond)
        check back; (?:pick (?:this|it) up|talk|chat|speak|do this) (?:about (?:it|this) )?(?:again
          |later|tomorrow|next|another|some other|on|\w+day)
        (?:he|she|they|{_BOSS})(?:'s| is| are| will be| gets| comes) (?:not )?(?:back|in|out
          |away) (?:on |until |till )?(?:\w+day|tomorrow|next|the \w+)
        (?:has|have|needs?) to (?:ok|approve|sign|authori[sz]e); (?:i|we) (?:will|should) know
        now is (?:\w+ )?(?:not|bad|no good); (?:better|another|other) time; give me a (?:call|ring)
        (?:with|serving) (?:a )?customers?; (?:lunch|morning|dinner|breakfast) rush
        (?:need|have) to (?:check|look|verify); follow up
        """
    ),
    "hardship": spoken(
        r"""
        (?:do not|not) have (?:it|that kind of|any money|a dime|the money|enough|that much)
        nothing (?:left|to give|in the)
        (?:can not|barely|hardly) (?:even )?(?:make|making|cover|covering|meet|keep
          |keeping) (?:payroll|rent|ends|the lights|the doors)
        (?:business|sales|things|revenue|money|cash) (?:\w+ ){0,3}(?:terrible|awful|tanked|dried up
          |collapsed|tight|rough|down|bad|dead)
        tapped out; strapped; cleaned out; wiped out; maxed out; out of (?:money|cash)
        (?:love|like|want) to (?:pay|help)(?: \w+)? but; wish (?:i|we) could; out of business
        behind on (?:rent|everything|payroll|the \w+)
        (?:bleeding|losing|hemorrhaging) (?:money|cash)
        struggling; drowning; under ?water; going under; laid off; (?:in|out of) the hospital
        cancer; chemo
        (?:had|was) a (?:\w+ )?(?:fire|flood|stroke); flooded
        (?:shut|closed|closing) (?:down|the (?:cafe|shop|doors|business))
        lost (?:our|my) (?:biggest|lease|main); (?:flat|dead|totally) broke
        no (?:cash|income|way (?:i|we) can pay)
        account is (?:empty|overdrawn); money is not there; can not come up with
        """
    ),
    "refusal": spoken(
        r"""
        not (?:going to )?(?:get|see|seeing|getting|giving you|paying) (?:a|one|another
          |any) ?(?:cent|dime|penny|thing)
        pigs fly; hell freezes; over my dead body; not going to happen; no intention of; i refuse
        (?:do not|not) (?:want|intend|plan|feel like)\w* (?:to |on )?pay\w*; not interested
        pound sand; no (?:plans?|desire) (?:to|of|on) pay\w*; decided (?:not to|against) pay\w*
        ^(?:no )?(?:forget it|no way|not a chance|never)$; answer is no; do your worst
        not happening
        (?:send|take) (?:it|me|us) to (?:collections|court); sue (?:me|us)
        good luck (?:getting|collecting)
        """
    ),
    "promise": spoken(
        r"""
        (?:will|can|could|going to|let me|want to|like to|happy to|able to|should|would
          |let us) (?:\w+ ){0,2}?(?:pay|send (?!me|us)|wire|mail|cut|settle|take care|clear|cover
          |transfer|swing|put (?:it|a check|the))
        (?:will|can|should) (?:get|have) (?:it|that|this|you|the (?:money|check|payment))
        (?:check|payment) run
        (?:it|that|check|payment) (?:will go|goes|is going) out; put (?:me|us) down; so paid
        just pay
        """
    ),
}
# With a day in the past, these tell of a payment made, in whatever words.
DONE_BY_US = spoken(
    r"""
    (?:i|we|s?he|they) (?:just |already |actually )?(?:did|gave|put|made|ran|wrote|took care|handed
      |dropped|processed|submitted|posted|settled|covered|issued|released|zelled|venmoed)(?! not)
    (?:check|payment|wire|ach|transfer|money|funds) (?:was|were|went|left|cleared|got)(?! not)
    """
)
OF_PAYING = spoken(
    r"check; payment; wire; ach; transfer; online; cash; funds; link; portal; zelle\w*; balance"
)
PAUSE = spoken(
    r"""
    paus\w+; paws; (?:thirty|30) days?; first (?:one|option); (?:more|some|little) time; a month$
    breathing room; hold off; on hold; a break; freeze
    """
)
IN_ONE_GO = spoken(
    r"""
    in full; (?:whole|entire|full) (?:thing|amount|balance|lot|\w+ \w+ hundred)
    all (?:of it|at once)
    it all; (?:one|single) (?:payment|go|shot); lump sum; pay everything
    """
)
SOME_OF_IT = spoken(r"(?:part|some|portion) of it; partial; pay (?:some|part|something|a little)")
THE_REST = spoken(r"the (?:rest|remainder|remaining|balance|other \w+|2th half); (?:and|then) half")
RIGHT_NOW = spoken(
    r"""
    (?<!not )(?:pay|do|settle|take care of|handle|send|charge|run)(?: (?!not
      |but)\w+){0,4} (?:right now|now|right away)
    over the phone
    """
)
SAVED_METHOD = spoken(
    r"""
    on file; (?:saved|same|usual) (?:card|account|method); (?:charge|debit|run) (?:it|my|the|our|me)
    """
)
# In the order that they are looked for. A general question is only the last resort.
INTERRUPTS = {
    "repeat": spoken(
        r"""
        say (?:that|it) again; repeat; come again; pardon; what was that
        did not (?:catch|hear|get that)
        ^(?:sorry |wait )?(?:what|huh|sorry|excuse me)$; breaking up; cut(?:ting)? out
        one more time
        what did you say; can not hear; slow down; say again
        """
    ),
    "wait": spoken(
        r"""
        (?:hold|hang) on; (?:one|a|just a) (?:sec|second|moment|minute); bear with me; please hold
        let me (?:just )?(?:see|check|look|think|grab|pull|find|get my|open)
        """
    ),
    "who": spoken(
        r"""
        who(?: is| are| am i| did you say| was) ?(?:this|calling|you|\w+ing|that|it)
        (?:what|which) company
        """
    ),
    "robot": spoken(
        r"""
        (?:are you|is this|am i \w+ (?:to|with)) (?:an? )?(?:\w+ )?(?:robot|bot|ai|machine
          |recording|computer|real|human|person|automated)
        """
    ),
    "transcript": spoken(r"(?:is this|are you|am i) (?:\w+ ){0,2}(?:record|transcrib)(?:ed|ing)"),
    "genuine": spoken(r"scam\w*; how do i know; legit\w*; how did you get (?:this|my)"),
    "card": spoken(
        r"""
        redacted; (?:card|account|routing) number(?= is|$)
        (?:give|read) you (?:my|the|a|our) (?:\w+ )?card
        take (?:my|the) (?:\w+ )?card; here is (?:my|the) card; card over the phone
        """
    ),
    "preference": spoken(
        r"""
        (?:prefer|rather)~(?:emails?|texts?|mornings?|afternoons?)
        (?:email|text)~(?:instead|next time|from now on|in (?:the )?future|going forward)
        (?:next time|in (?:the )?future|from now on|going forward)~(?:email|text|call|use|send)
        (?:call|use|try|on) my (?:cell|mobile|office|other); only call
        (?:email|text|mornings?|afternoons?) (?:is|are|works?) (?:better|best)
        (?:new|update (?:my|our)) (?:email|number|address); best (?:time|way|number) to
        """
    ),
    "account": spoken(
        r"""
        how much
        (?:what|which) (?:is the |was the )?(?:invoice|balance|amount|total|bill|order|due date)
        what (?:is|was) (?:this|it|that) (?:\w+ )?(?:about|for|regarding|concerning|in reference to)
        when (?:was|is) (?:it|that|this) due; what do (?:i|we) owe; invoice number
        what do you (?:want|need)
        why are you calling; remind me
        """
    ),
    "link": spoken(
        r"""
        (?:send|resend|text|email|shoot|forward|need|get) (?:\w+ ){0,4}(?:link|copy|statement)
        (?:send|resend|email) (?:me |us |over )*(?:the|that|an) invoice
        never (?:got|received|saw) (?:the|an|that) invoice
        """
    ),
    "how_to_pay": spoken(
        r"""
        (?:how|where) (?:do|can|should|would) (?:i|we) (?:pay|send); payment (?:methods|options)
        do you (?:guys )?(?:take|accept); can (?:i|we) (?:pay (?:by|with|online)|use)
        """
    ),
    "discount": spoken(
        r"""
        discount; knock~off; settle (?:it )?for; call it (?:even|square|quits); waive; on the dollar
        (?:write off|forgive|forget) the rest; (?:lower|reduce) (?:it|the)
        would you (?:take|accept)
        """
    ),
}
QUESTION = spoken(
    r"""
    ^(?:(?:and|so|but|wait|ok|well|sorry|yes) )*(?:what(?! about| if i pa| if we pa)|why|where
      |how(?! about| does \w+day)|is there|are there|will (?:you|this|there|i|it)|do you
      |does (?:this|it)|are you|am i)
    (?:is|are) there (?:an?y? )?(?:late )?(?:fees?|interest|penalt\w+); what happens
    """
)
