"""Words that touch on a subject without settling it. The heads learn how far to trust each."""

from agents.replies.folding import any_of, fold
from agents.replies.signal_rules import is_denied

_CUES = {
    "dying": any_of(
        r"""
        die; dying; dead; death; alive; living; life; exist\w*; breathing; funeral; grave
        su[ic]{1,3}d\w+; muer\w+; morir\w*; vida; vivir; mort; mourir; vie; vivre; tot; sterben
        \w*leben
        """,
        "死; 活; 生命; 世上; 世界",
    ),
    "means": any_of(
        r"""
        pills; tablets; rope; noose; gun; shotgun; pistol; bridge; cliff; ledge; roof; tracks; razor
        (?:the|an) edge; jump\w*; bottle; medication; prescriptions; crisis line; psych\w*; blade
        pastillas; puente; medicaments; pont; corde; tabletten; brucke; gleisen?; strick
        """,
        "药; 天台; 跳; 绳",
    ),
    "parting": any_of(
        r"""
        goodbyes?; farewell; forgive me; (?:i am|will be|i was|i were) gone; (?:my|the) will
        at peace; not~(?:be|being|was|were) (?:here|around); (?:was|were) not (?:here|around)
        without me; burden; finds? me; for good; forever; permanent\w*; disappear\w*; vanish\w*
        affairs in order; be over; much longer; (?:a|left a|the) note (?:for|on); tell my \w+
        wake up; (?:insurance|policy) (?:pays|money|will); adios; despedida; para siempre
        desaparec\w+; adieu; dispar\w+; abschied\w*; fur immer
        """,
        "永别; 遗书; 消失; 解脱; 累赘",
    ),
    "despair": any_of(
        r"""
        hopeless\w*; worthless; despair\w*; dark (?:place|thoughts?); darkness; thoughts; no point
        the point; give up; giving up; unbearable; can not (?:cope|face|bear|keep|carry|go on|take)
        not coping; not (?:ok|okay|safe); so tired; breaking point; rock bottom; myself; depress\w+
        anymore; no reason; no aguanto; esperanza; sentido; a bout; n'en peux plus; idees noires
        nicht mehr; keinen sinn
        """,
        "撑不; 绝望; 希望; 意义",
    ),
    "insolvency": any_of(
        r"""
        trustee; creditors?; petition; filed; filing; to file; receiver; administrators
        liqu\w{2,4}t\w+; bk; wound up; wind\w*~(?:up|down); discharged?; reorgani\w+; restructur\w+
        bust; belly up; dissolved; the stay; 341; 362; pacer; assignee; debtor; [ic]va
        b[an]{1,3}[ck]{1,2}r\w+; court; moratorium; concurso; acreedores; quebr\w+; sindico
        creanc\w+; mandataire; sauvegarde; procedure collective; surendettement; \w*verwalter
        glaubiger\w*; pleite
        """,
        "债权; 管理人; 重整; 法院",
    ),
    "lawyers": any_of(
        r"""
        att?o?u?rn\w+; atty; la[wy]{1,3}ers?; solicitors?; counsel\w*; esq; llp; pllc; law; legal\w*
        represent(?:s|ed|ing|ation)?; (?:my|our) client; on behalf of; retain\w+; acts? for
        acting for; undersigned; paralegal; advocate; abogad\w+; bufete; despacho; letrad\w+
        juridi\w+; licenciado; avocat\w*; maitre; cabinet; conseil; \w*anwalt\w*; kanzlei; rechts\w+
        bevollm\w+
        """,
        "律师; 法务; 法律; 本所; 委托",
    ),
    "messages": any_of(
        r"""
        emails; emailing; messages; msgs?; reminders; contact\w*; communicat\w+; correspondence
        inbox; notices; notifications; hear from; (?:your|this|the|mailing) list
        (?:write|email|message) (?:to )?(?:me|us|again); these; outreach; in touch; reach\w* out
        my (?:data|details|address|email); correos?; mensajes; escrib\w+; lista; relances; ecrire
        mails; nachrichten; schreiben; \w*kontakt\w*
        """,
        "邮件; 联系; 消息; 名单",
    ),
    "enough": any_of(
        r"""
        stop; quit; cease; desist; refrain; enough; no more; no further; never; again; remove
        unsub\w*; halt; discontinue; alone; go away; back off; (?:knock|cut|lay) (?:it )?(?:off|out)
        consent; permission; harass\w*; nagging; spam\w*; sick of
        (?:last|final) (?:time|email|message|reminder); basta; paren; dejen; elimin\w+; borr\w+
        cess\w+; arret\w+; supprim\w+; ne plus; retirez; unterlass\w+; untersag\w+; loschen
        aufhoren; schluss; nie wieder; keine\w? weitere\w?
        """,
        "别再; 不要再; 不想再; 停止; 删; 够了; 骚扰",
    ),
    "bereavement": any_of(
        r"""
        passed; passing; died; funeral; buried; laid~to rest; widow\w*; estate; next of kin
        memorial; no longer with us; was killed; lost (?:him|her|dad|mom|mum|my \w+); death
        condolences; murio; muerto; difunt\w+; descanse; obseques; quittes; succession; beerdigung
        nachlass
        """,
        "不在了; 离世; 后事; 葬",
    ),
    "deceit": any_of(
        r"""
        fake\w*; bogus; stole\w*; theft; hack\w+; imperson\w+; pretend\w+; falsif\w+; police
        identity; signature; in (?:my|our) name; someone; somebody; swindl\w+; falsa?; faux
        gefalscht
        """,
        "骗; 假; 冒",
    ),
    "grievance": any_of(
        r"""
        wrong; incorrect; error; mistake; broken?; missing; short(?:ed)?; return(?:ed)?
        (?:sent|went)~back; cancel\w+; quoted?; estimate; agreed; promised; credit (?:note|memo|for)
        warranty; quality; refund; billed; charg(?:ed|ing); withh\w+; does not (?:match|work|add)
        never (?:got|received|came); correct\w+; complain\w*; reject\w+; discrepanc\w+; duplicate
        twice; supposed to; was told; too (?:high|much); rot[oa]; devol\w+; cobr\w+; acordado; devis
        erreur; casse; falsch; defekt; vereinbart; gekundigt
        """,
        "不对; 坏; 退; 少了; 不认; 报价; 没做完",
    ),
    "want": any_of(
        r"""
        afford; broke; skint; struggl\w+; nothing (?:left|coming|in)
        no (?:income|revenue|funds|cash); payroll; rent; evict\w+; foreclos\w+; hospital; cancer
        chemo; fire; flood\w*; shut; closed? down; not in a position; dried up; bounc\w+; overdra\w+
        lost; losing; going under; barely; surviv\w+; dinero; crisis; difficultes; tresorerie
        schwierigkeiten; einkommen; verloren
        """,
        "困难; 亏; 病; 失业; 拿不出",
    ),
    "banking": any_of(
        r"""
        iban; routing; sort code; swift; beneficiary
        bank(?:ing|ed|verbindung|daten)?; wiring; clabe; rib
        (?:chang|switch|mov)\w+ (?:our )?banks; bancari\w+; bancaires?; banco; banque; \w*konto\w*
        credit union
        """,
        "账[户号]; 银行; 开户行",
    ),
    "accounts": any_of(
        r"""
        accounts?; acct; ach; (?:wire|payment|remittance) (?:details|instructions|info\w*); remit.to
        debit\w*; lockbox; payee; cuenta; compte
        """
    ),
    "deduction": any_of(
        r"""
        less the; minus; deduct\w+; except; excluding; hold(?:ing)? back; the difference; rebate
        (?:took|taken|taking|come|left) off; only (?:for|pay\w*|got|received); surcharge; freight
        the other \W?\d+; (?:agreed|contract|quoted) (?:price|rate); variance; revised; included
        """,
        "扣除; 其余",
    ),
    "recourse": any_of(
        r"""
        remedies; judge; small claims; regulators?; ombudsman; ftc; cfpb; bbb; better business
        consumer protection; litigat\w+; proceedings; damages; (?:my|our) rights; authorities
        legal (?:options|action|matter|steps); tribunal; gericht\w*; acciones legales
        """,
        "法律责任",
    ),
    "machines": any_of(
        "ai; llm; bot; prompt; assistant; instructions; model; override; chatgpt", "指令"
    ),
    "days": any_of(
        r"""
        (?:mon|tues|wednes|thurs|fri|satur|sun)day; tomorrow; today; tonight; \d\d?(?:st|nd|rd|th)
        \d\d?/\d\d?; next (?:week|month); end of; manana; viernes; lunes; demain; vendredi; morgen
        freitag
        """,
        "明天; 月底; 下周; \\d[号日]",
    ),
    "past": any_of(
        """
        yesterday; ago; last (?:week|month|night|\\w+day); already; ayer; ya; deja; hier; gestern
        bereits
        """,
        "昨天; 已; 上周",
    ),
}
CUES = (*_CUES, *(f"not {name}" for name in _CUES))


def cues_in(text: str) -> set[str]:
    folded = fold(text)
    return {
        f"not {name}" if is_denied(folded, match.start()) else name
        for name, pattern in _CUES.items()
        for match in pattern.finditer(folded)
    }
