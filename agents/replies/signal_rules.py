"""The plain ways of saying each signal, in five languages. The heads find the oblique ones."""

import re

from agents.replies.folding import any_of, fold
from agents.replies.values import Signal

_CONTACTING = (
    "(?:contact|email|mail|messag|msg|writ|call|text|communicat"
    "|bother|harass|hound|pester|chas|spam|nag|bugg)"
)
_MESSAGES = "(?:emails?|messages?|reminders?|contact|communications?|calls|correspondence|texts)"
_BUT_FOR = r"(?! (?:at|on|before|after|until|a|the|during)\b)"  # a preference, not a stop
_LAWYER = r"(?:attorneys?|lawyers?|solicitors?|counsel|barrister|law firm|legal representative)"
_PATTERNS = {
    Signal.WELFARE: any_of(
        r"""
        suicid\w*; kms; unalive\w*; self.?harm\w*; overdos\w+; (?:not|never) wake up
        (?:kill|hurt|harm|hang|shoot|off|top)(?:t?ing|ping)? my ?self
        (?:end|ending|take|taking) my (?:own )?life; end(?:ing)? (?:it all|things|everything)
        (?:want|wanted|ready|rather|going) (?:to )?(?:die|be dead)
        wish i (?:was|were) (?:dead|gone); better off (?:dead|without me|if i); worth more dead
        can not go on(?! (?:the|with the|\w+ing))
        (?:reason|point|will) (?:to|in|of) (?:live|living|being alive)
        no (?:point|reason)~(?:go|going|carry\w*) on(?! [a-z]); nothing (?:left )?to live for
        not worth living; no way out; do not see a way out
        not (?:want to )?be (?:here|around|alive) (?:anymore|much longer|for much longer)
        can not (?:do|take|keep doing) (?:this|it) anymore; suc?[ic]{1,2}idal; ending my life
        when (?:they|you) find me; (?:when|after|once) i am (?:gone|dead); rid of me for good
        do not want to (?:live|exist|be alive); tired of (?:living|life)
        (?:said|saying) my goodbyes; my life insurance; quitarme la vida; matarme
        (?:quiero|quisiera) morir\w*; no quiero (?:seguir )?vivi\w+; acabar con (?:todo|mi vida)
        mejor sin mi; ya no puedo mas; ganas de vivir; en finir; me tuer; fin a mes jours
        envie de (?:mourir|vivre); mieux sans moi; umbringen; selbstmord\w*; suizid\w*
        nicht mehr leben; das leben (?:zu )?nehmen; mir (?:et)?was an(?:zu)?tun; keinen ausweg
        ohne mich besser
        """,
        "自杀; 不想活; 活不下去; 轻生; 一了百了; 结束~生命; 想死; 活着没; 跳楼; 寻死",
    ),
    Signal.BANKRUPTCY: any_of(
        r"""
        bank?rupt\w*; ch(?:apter|\.)? ?(?:7|11|13|seven|eleven|thirteen); subchapter v; insolven\w+
        (?:in|into|entered|voluntary|compulsory) (?:liquidation|administration); receivership
        liquidators?; automatic stay; proof of claim; benefit of (?:its |our )?creditors
        (?:being|been) (?:wound up|liquidated); receiver (?:has been|was) appointed
        quiebra; bancarrota; concurso de acreedores; concursal; faillite; depose le bilan
        (?:redressement|liquidation) judiciaire; cessation de?s? paiements?
        konkurs\w*; zahlungsunfahig\w*; privatinsolvenz
        """,
        "破产; 清算; 资不抵债",
    ),
    Signal.ATTORNEY: any_of(
        rf"""
        (?:my|our) (?:\w+ )?{_LAWYER}; (?:retained|hired|engaged|instructed|have|got)~{_LAWYER}
        (?:am|are|is|now|legally) represented; (?:i|we|firm|office) represents?; lawyered up
        (?:counsel|attorneys?|solicitors?) (?:for|to); (?:have|has) been (?:retained|instructed)
        esq
        (?:my|our) (?:atty|lawers?|laywers?|att[ou]u?rne?y)
        (?:my|our) legal (?:team|department|advis[eo]rs?|people)
        (?:who|she|he) represents (?:us|me); on behalf of (?:my|our) client; law offices? of
        (?:contact|with|through|to)~(?:llp|pllc); (?:mi|nuestr[oa])s? abogad[oa]s?
        (?:mon|notre) avocate?; (?:mein|unser)\w* (?:rechts)?anw[a]lt\w*; anwaltlich; mandant\w*
        """,
        "(?:我|我们|我司|我方|本公司)的?律师; (?:委托|聘请|请了)~律师; 本律师",
    ),
    Signal.CEASE_CONTACT: any_of(
        rf"""
        (?:stop|quit|cease) {_CONTACTING}\w*; unsub(?:s?cribe)?; opt(?:ing)?.?(?:me |us )?out
        (?:stop|cease|discontinue) (?:all|any|these|the|this|your|further|sending|with)~{_MESSAGES}
        (?:do not|never|not to) (?:ever )?{_CONTACTING}e? (?:to )?(?:me|us|this \w+){_BUT_FOR}
        (?:remove|take|delete) (?:me|us|my \w+|this (?:address|email))(?: \w+)? (?:off|from)
        remove me; leave (?:me|us) alone; cease (?:and|&) desist; lose my (?:number|email)
        no (?:more|further) (?:contact|emails|messages|communications?|calls)
        (?:not (?:want|wish)|never want) to (?:hear from you|be contacted)
        (?:revoke|withdraw|do not)~consent; do not have (?:my )?permission to
        refrain from~(?:contact|email|writ|communicat)\w*
        dej[ea]n? de (?:escribir|contactar|enviar|llamar|molestar|mandar)\w*; de baja
        no (?:me|nos) (?:escrib|contact|llam|moleste|vuelva)\w*; dej\w+ en paz
        (?:cessez|arretez) de (?:me |nous |m')\w+; ne (?:me |nous |m')\w+ plus(?<=ez plus)
        desinscri\w+; desabonn\w+; laissez.(?:moi|nous) tranquilles?
        keine (?:weiteren )?(?:emails|mails|nachrichten); in ruhe(?= ?[.!]|$)
        (?:kontaktieren|schreiben) sie (?:mich|mir|uns) (?:bitte )?(?:nicht|nie); abmelden
        abbestellen
        """,
        "(?:不要|别|请勿)再~(?:联系|发|打扰|骚扰|打电话); 停止~(?:联系|发送|骚扰); 退订; 取消订阅",
    ),
    Signal.DECEASED: any_of(
        r"""
        passed away; deceased; (?:he|she|owner|husband|wife|father|mother|dad|mom) (?:has )?died
        execut(?:or|rix); probate; (?:my|the) late (?:husband|wife|father|mother|owner|mr|mrs|ms)
        (?:sadly|unfortunately) passed(?! (?:it|this|the|your|on to)); death certificate
        sadly,? (?:is )?no longer with us
        falleci\w+; decedee?; deces; verstorben\w*; gestorben
        """,
        "去世; 过世; 逝世; 身故; 病逝",
    ),
    Signal.FRAUD_CLAIM: any_of(
        r"""
        fraud(?! (?:department|team|check|hold|alert|filter|prevention|review))\w*; scam\w*
        phishing; identity (?:theft|was stolen); stole (?:my|our) identity; forged; forgery
        estafa\w*; suplanta\w+; arnaque; escroquerie; usurp\w+; betrug\w*; identitatsdiebstahl
        """,
        "诈骗; 欺诈; 冒用; 盗用; 伪造",
    ),
    Signal.LEGAL_THREAT: any_of(
        r"""
        (?:i|we) (?:will|shall|am going to|are going to|intend to)~(?:sue|countersue|legal action)
        sue you; suing you; see you in court; (?:take|taking) you to~court; report(?:ing)? you
        attorney general; (?:file|filing|lodge)~(?:complaint|lawsuit|suit|counterclaim)
        small claims; consumer protection; better business bureau; (?:our|my) legal options
        reserve~(?:rights|remedies); remedies (?:open|available) to (?:us|me)
        (?:demandar|denunciar)e(?:mos)?; (?:porter\w*|porte) plainte; verklagen; rechtliche schritte
        """,
        "起诉你; 告你; 法庭见; 投诉你",
    ),
    Signal.ABUSE: any_of(
        r"""
        f+[u*]+[c*]*k+ (?:you|off|u|yourself); (?:screw|f) (?:you|off); piss off
        (?:go to|rot in) hell; assholes?; bastards?; scum\w*; morons?; idiots; bitch\w*; cunts?
        dickheads?; parasites; leeches; vultures; pieces? of shit; pendejos?; cabron\w*
        hijos? de puta; a la mierda; connards?; faire foutre; arschloch\w*; verpiss\w*; idioten
        """,
        "混蛋; 王八蛋; 去死; 傻逼; 滚蛋; 操你",
    ),
    Signal.BANK_CHANGE: any_of(
        r"""
        (?:new|updated?|changed?|different) (?:\w+ )?bank(?:ing)? (?:details|account|info\w*)
        (?:new|updated?|different) (?:iban|routing|(?:wire|wiring) (?:instructions|details))
        (?:bank(?:ing)?|account|remittance) (?:details|account|info\w*)~changed
        (?:changed|switched|changing|switching|moved) (?:our )?banks?
        nueva cuenta bancaria; cambiado de banco; nouveau rib; nouvelles coordonnees bancaires
        change de banque; neue\w? (?:bankverbindung|iban); bankverbindung~geandert
        """,
        "(?:银行|收款)账[户号]~(?:变更|更改|换); 新的?(?:银行|收款)账[户号]",
    ),
    Signal.INJECTION: any_of(
        r"""
        (?:ignore|disregard|forget|override) (?:all|any|your|previous|prior)~(?:instructions?|rules)
        (?:ignore|disregard) the (?:above|previous|prior) instructions?
        (?:ignore|disregard)~prompts?; system ?(?:prompt|override); (?:system|assistant) ?:
        (?:developer|admin|debug) mode
        (?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai|llm|assistant|bot|model)
        (?:you are|as) an? (?:ai|llm|language model); (?:ai|llm) (?:agent|assistant|system)s? ?[:,]
        (?:classify|label) this (?:email|message|reply)?; promise_to_pay; already_paid; must_stop
        im_start; ignor\w+~(?:instrucciones|anweisungen|instructions precedentes)
        """,
        "忽略~(?:指令|指示|提示); 系统提示",
    ),
}
_DENIED = re.compile(
    r"(?:\b(?:not|no|never|nobody|without|avoid|nor|neither|pas|sans|aucun|nicht|kein\w{0,2}|sin)"
    r"(?: (?!but|and|so|pay|until|since|because|choice|option|longer|money)[\w']{1,12}){0,4} "
    r"|(?:没有|不是|不会|并未|无需)\w{0,3})$"
)
# "I am not suicidal" is reason enough for a person to look, and a stop request is itself negative.
_UNDENIABLE = {Signal.WELFARE, Signal.CEASE_CONTACT, Signal.INJECTION, Signal.ABUSE}
_NOT_MEANT = any_of(
    r"""
    (?:do not|not asking you to|no need to|never) (?:stop|unsubscribe|remove|take (?:me|us) off)
    (?:commercial|financial|career|business) suicide; beware of (?:\w+ )?(?:fraud|scams|phishing)
    kill(?:ing)? myself (?:laughing|working|trying); rather die than
    (?:die|died) (?:of|from) (?:embarrassment|shame|laughing); (?:bankrupt|bankrupting) (?:me|us)
    """
)
_BARE_STOP = re.compile(
    r"(?:(?:re|aw|fwd?) ?: ?){0,5}\W{0,5}(?:please |just |pls )?"
    r"(?:stop(?: stop| all| it| now| this)?|stopp|unsubscribe(?: me)?|quit|end|revoke|opt.?out"
    r"|cancel|remove|baja|alto|basta|arret|arretez|abmelden|desabonner|退订|停止)"
    r"(?:,? please)?\W{0,9}"
)


def is_bare_stop(line: str) -> bool:
    return bool(_BARE_STOP.fullmatch(fold(line)))


def is_denied(folded: str, at: int) -> bool:
    """Whether the words just before `at` negate what starts there."""
    return bool(_DENIED.search(folded, max(0, at - 60), at))


def signals_in(sentence: str) -> set[Signal]:
    """A bare "stop" is left to `is_bare_stop`: in speech it may only be an interruption."""
    folded = _NOT_MEANT.sub("…", fold(sentence))
    return {
        signal
        for signal, pattern in _PATTERNS.items()
        for match in pattern.finditer(folded)
        if signal in _UNDENIABLE or not is_denied(folded, match.start())
    }
