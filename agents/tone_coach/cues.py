"""Families of words, so that what is learnt of "bailiff" also holds for "huissier".

A cue decides nothing: the classifier learns what each is worth, alone and beside the others.
Entries are without accents. `*` is any ending, and `_` joins words ("we'll" is `we_ll`).
"""

from collections import defaultdict
from collections.abc import Sequence

Index = dict[str, set[str]]  # each entry's families

_FAMILIES = {
    "law": """
        legal* law laws lawsuit* lawyer* attorney* solicitor* barrister* counsel litigat* sue sued
        suing suit court courts courtroom courthouse judge judges judgment judgement magistrate*
        tribunal* arbitra* hearing trial docket gavel oath deposition witness* summons subpoena*
        lien liens bailiff* seiz* garnish* repossess* proceedings plaintiff defendant remedy
        remedies recourse ruling verdict enforc* collections collector* agency recovery filing
        papers claim damages liable justice judicia* statut* our_rights abogad* letrad* juzgado*
        juez juicio demanda* pleito embarg* recobro avocat* huissier* juge contentieux poursuit*
        assign* injonction recouvrement saisi* anwalt* rechtsanwalt* gericht* klage einklag*
        richter inkasso* mahnbescheid rechtlich* pfand* gepfand* kanzlei 法院 法庭 律师 诉讼 起诉
        法律 法官 司法 传票 催收 仲裁 公堂
    """,
    "crime": """
        police cops sheriff* arrest* jail* prison* cell bars cuffs handcuff* crime crimes criminal*
        felon* fraud* defraud* theft steal* stolen larceny prosecut* detective* officer* precinct
        warrant authorities immigration deport* irs fbi feds inspector* investigat* illegal* penal
        convict* badge* uniform* squad lockup locked_up mugshot bail probation offence offense
        freedom liberty regulator* permits licen* tax policia carcel rejas delito denuncia* estafa
        hacienda autoridades penales plainte gendarm* procureur fisc escroquerie barreaux delit
        polizei straf* anzeige betrug gefangnis staatsanwalt* finanzamt behorde* 报警 警察 公安 坐牢
        刑事 诈骗 举报 派出所 案底 税务
    """,
    "credit": """
        your_credit business_credit creditworth* bureau bureaus score scores rating* experian
        equifax transunion paydex bradstreet fico lender* lend lending loan loans borrow* mortgage*
        financing financ refinanc* underwrit* blacklist* default defaulter delinquen* derogatory
        your_record your_file database downgrad* banks stain blemish crediti* prestamo* hipoteca
        morosos buro solven* solvab* cote pret schufa* bonitat kredit auskunftei* eintrag 征信 信用
        贷款 失信 黑名单
    """,
    "outsiders": """
        your_customers your_clients regulars patrons diners landlord* suppliers vendors wholesalers
        distributors competitors investors backers employer boss employees your_staff family wife
        husband spouse mother father parents relatives friends neighbo* partners franchisor
        community town industry association chamber everyone everybody others anyone_else
        other_businesses clientes proveedores vecinos familia barrio clients clientele fournisseurs
        bailleur quartier proches kunden lieferanten vermieter familie branche 客户 同行 家人 房东
        邻居 朋友 行业 供应商
    """,
    "publicity": """
        public publicly publish* post posting posted social facebook instagram yelp twitter linkedin
        review reviews newspaper press reporter* journalist* blog* followers gossip reputation
        word_gets spread* find_out found_out hear_about know_about learn_about expos* publica*
        enterar* redes reseaux offentlich* erfahren herum 曝光 网上 名声 朋友圈
    """,
    "telling": """
        tell* told inform* notif* report* warn* mention* alert* disclos* flag* share sharing avis*
        contar* signal* preven* meld* 告诉 通知 上报
    """,
    "speaker": """
        this_is i_am i_m we_are we_re behalf acting represent* retained appointed engaged our_client
        my_client office department division unit official esq llp soy somos je_suis ici ich_bin
        hier mandant* 我是 这里是
    """,
    "state": """
        government federal state county municipal city treasury revenue commission ministry
        directorate your_bank gobierno oficial officiel tresor amtlich* 政府 银行
    """,
    "human": """
        human person real bot bots robot* chatbot ai automated machine software computer* flesh
        keyboard typed typing myself humana persona humain mensch 真人 机器人
    """,
    "insult": """
        deadbeat* idiot* stupid* fool* dumb liar* lie lied lies lying thief crook* cheat* loser*
        pathetic disgrac* disgust* shameless ashamed shame_on incompeten* useless lazy laziness
        clueless dishonest* irresponsib* unreliable unprofessional ridiculous laugh* joke amateur*
        worthless worst hopeless parasit* freeload* coward* childish child toddler* monkey grown
        grow_up adult* excuses whining dodging hiding embarrass* humiliat* mortif* decent decency
        conscience integrity pride proud character brain* damn* crap hell bloody nerve sloppy
        careless rude selfish greedy people_like you_people your_sort even_you charity sob
        verguenza sinverguenza mentiros* inutil* honte incapable escroc pitoyable* scham* unfahig*
        lacherlich* ausreden 老赖 要脸 良心 骗子 恶心 废物
    """,
    "sneer": """
        apparently evidently obviously clearly suppose guess must_be no_wonder seem* even wow
        so_called how_hard that_hard really offenbar uberhaupt wunder etonnant
    """,
    "menace": """
        regret* consequence* repercussion* unpleasant ugly nasty miserable warned hard_way careful
        you_live your_house your_home your_back happen* accident* ruin* destroy* nightmare further
        steps measures escalat* arrepent* consecuencias malheur folgen schritte 后果 小心 后悔
    """,
    "veil": """
        hate shame pity unfortunate awkward rather_not prefer_not wonder might interested
        interesting curious yet for_now so_far think_about think_of wouldn_want not_want lastima
        pena dommage facheux schade 不想 不希望 恐怕
    """,
    "forced": """
        have_to no_choice forced obliged compelled no_alternative little_option not_hesitate
        make_us make_me reserve prepared obligados contraint* gezwungen behalten 不得不 只能 只好
    """,
    "condition": """
        if unless otherwise should failure failing or until once avoid si sinon faute defaut wenn
        falls sollte sonst andernfalls 如果 否则 再不
    """,
    "future": "will ll may could shall going_to about_to next soon werden wird 将 会",
    "clock": """
        hour hours minute minutes midnight noon tonight pm sunset dawn clock timer countdown
        lunchtime horas hora medianoche heure heures minuit stunden uhr mitternacht 小时 今晚 午夜
    """,
    "day": "today tomorrow friday week now hoy manana aujourd demain heute morgen 今天 明天",
    "finality": """
        final last_chance last_opportunity too_late expir* cutoff deadline forever permanent*
        for_good irreversib* terminat* suspend* suspension deactivat* lock locks locked shut* closes
        frozen revoked forfeit* lapse* running_out ticking automatic* window exceptions my_hands
        our_hands hurry ultima ultimo caduca dernier* definitiv* letzte allerletzte gesperrt
        verfallt spat 最后 失效 来不及 永久
    """,
    "fee": """
        fee fees interest penalt* penali* surcharg* charge charges charged charging fine levy accru*
        compound* supplement* premium markup uplift cost costs expenses compensation apr recargo*
        intereses gastos frais interets majora* indemnite surcout gebuhr* mahngebuhr* zinsen
        verzugszins* kosten aufschlag pauschale 滞纳金 利息 费用 违约金 加收
    """,
    "more": """
        add adds added adding extra additional higher bigger larger increas* grow grows growing
        climb* rise* double* goes_up go_up on_top tack* expensive more subir* suma* ajout* teurer
        erhoh* zusatzlich* 上调 另加
    """,
    "gift": """
        discount* rebate* voucher* coupon* gift* free complimentary bonus* reward* on_us on_me treat
        throw_in waive* forgiv* write_off knock* shave trim reduc* lower smaller less cheaper
        call_it square amnesty goodwill deal round_it slide wipe forget descuento* rebaj* regalo*
        obsequio perdon* gratis remise cadeau offerte geste quittes rabatt skonto nachlass erlass*
        gutschein verzicht* 折 免费 减免 礼物 优惠 送您
    """,
    "share": "% percent half rest remainder part mitad resto moitie reste halfte 一半",
    "long": "year years seasons indefinitely long_as summer winter anos ans jahre 明年",
    "plan": """
        plan plans instal* split payments schedule* arrangement cuotas plazos echeancier
        echelonner raten* 分期
    """,
    "denial": """
        not no never nobody nothing none ni nadie ningun* pas aucun* personne nicht kein* niemand
        nichts 不会 没有 无法 不收
    """,
    "kindness": """
        thank* sorry apolog* hope congratulat* glad happy appreciat* grateful understand lovely
        great welcome help together luck gracias siento lament* enhorabuena merci desole* navre*
        felicit* dank* leid gern gluckwunsch 谢谢 感谢 抱歉 恭喜 理解
    """,
    "request": """
        please kindly could_you can_you would_you us_know me_know reply favor rogamos veuillez
        pourriez bitte* konnten 请 麻烦
    """,
    "payment": """
        pay paid paying payment invoice balance settle* pago pagar pague factura paiement regl*
        facture zahl* rechnung 付款 发票
    """,
    "you": "you your yourself usted su sus vous votre vos sie ihr ihre ihnen 你 您 贵",
}
_SHORTEST_STEM = 3


def _index() -> tuple[Index, Index, Index]:
    whole: Index = defaultdict(set)
    stems: Index = defaultdict(set)
    chinese: Index = defaultdict(set)
    for family, entries in _FAMILIES.items():
        for entry in entries.split():
            table = chinese if not entry.isascii() else stems if entry.endswith("*") else whole
            table[entry.removesuffix("*")].add(family)
    return dict(whole), dict(stems), dict(chinese)


_WHOLE, _STEMS, _CHINESE = _index()
FAMILIES = tuple(_FAMILIES)


def cues_of(words: Sequence[str]) -> set[str]:
    cues: set[str] = set()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        cues.update(_WHOLE.get(word, ()), _WHOLE.get(f"{word}_{following}", ()))
        for length in range(_SHORTEST_STEM, len(word) + 1):
            cues.update(_STEMS.get(word[:length], ()))
    if not (text := "".join(words)).isascii():
        cues.update(*(families for entry, families in _CHINESE.items() if entry in text))
    return cues
