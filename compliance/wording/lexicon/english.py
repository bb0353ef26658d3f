"""English phrases, in the notation that `compliance.wording.phrases` describes."""

from compliance.wording.lexicon.topics import Topic

_SPEAKING_AS = "this_is|i_am|i_m|we_are|we_re|writing_as|acting_as|speaking_as|in_my_capacity_as"
_COMING_FROM = "notice|message|letter|email|writing|calling|contacting_you|sent|issued"
_LAWYER = "lawyer*|attorney*|solicitor*|barrister*|counsel|paralegal*|law_firm*|law_office*"
_AUTHORITY = (
    "government|federal|irs|hmrc|ftc|fbi|treasury|revenue_service|sheriff*|marshal*|police"
    "|court|bureau|tax_office|tax_authorit*|county_clerk|regulator*|fraud_department|fraud_team"
    "|collection_agency|collections_agency|debt_collector*|recovery_agency|enforcement"
    "|comptroller|business_administration|ministry|commission|state_of|county_of|city_of"
)
_TELL = (
    "tell|telling|inform|informing|notify|notifying|alert|alerting|warn|warning|contact|contacting"
    "|call|calling|phone|ring|email|emailing|write_to|writing_to|reach_out_to|reaching_out_to"
    "|speak_to|speak_with|speaking_to|talk_to|talking_to|approach|approaching|copy|copying|cc"
    "|word_with|touch_with|visit|visiting"
)
_OUTSIDERS = (
    "customers|clients|clientele|patrons|regulars|guests|diners|supplier*|vendors|competitors"
    "|landlord*|employer*|boss|employees|staff|investors|shareholders|partners|business_partner*"
    "|family|relatives|parents|wife|husband|spouse|friends|neighbo*|franchisor|lenders|creditors"
    "|coworkers|co_workers|insurer*"
)
_PUBLIC = (
    "other_suppliers|other_vendors|other_businesses|other_wholesalers|other_distributors"
    "|chamber_of_commerce|trade_association|business_association|business_community|newspaper*"
    "|the_press|the_media|local_news|local_paper|local_press|better_business_bureau|bbb"
    "|whole_town|whole_industry|every_supplier|every_vendor"
)
_ONLINE = "online|social_media|facebook|instagram|twitter|linkedin|yelp|google|tiktok|nextdoor"
_PAY = "pay|settle|remit|clear|wire"
_BANK = "bank|banking|account|payment|remittance|wire|ach"
_MILD = "stupid|dumb|sloppy|useless|hopeless|ridiculous|unprofessional|lazy|clueless|absurd"
_LIMIT = "hour|hours|hrs|minutes|day|days|business_days|working_days"

PHRASES = {
    Topic.LAWYER: f"""
        {_SPEAKING_AS} [a|an|the|your] [legal|outside|general] {_LAWYER}
        {_SPEAKING_AS}|{_COMING_FROM} ~ from|with|of|by [a|the] {_LAWYER}|legal_department
        {_SPEAKING_AS} [the] legal, as [the|legal] {_LAWYER} for|to|representing|of|acting
        law office|offices|group|chambers, attorney|attorneys at law, esq, esquire
        our|my client !services|service|portal|success|care|team|support|accounts|relations|s
        been|was|were|am|are retained|instructed|engaged by|to_collect|to_recover
        our|this firm|office represents|acts_for, legal department|division|representative*
        has|have retained|instructed|engaged us|me|our_firm|this_firm|this_office
        as ~ s [legal] {_LAWYER}, in my legal opinion, member of the bar
        {_SPEAKING_AS} ~ from|with|in the|our legal team|office, my law practice
    """,
    Topic.OFFICIAL: f"""
        {_SPEAKING_AS} [a|an|the|your] [licensed|official|state|county|us] {_AUTHORITY}
        {_SPEAKING_AS}|{_COMING_FROM} ~ from|with|by|behalf_of ~ {_AUTHORITY}
        {_SPEAKING_AS} your bank, {_SPEAKING_AS}|{_COMING_FROM} ~ from|behalf_of your bank
        {_SPEAKING_AS} officer|agent|detective|inspector|deputy|judge|investigator
        official ~ government|court|federal|state|county notice|order|communication|demand
        government|federal|court|state approved|authorised|authorized|appointed|licensed
        by order of, officer|clerk of the court|law, under|with the authority of
        department of revenue|justice|commerce|treasury|debt*|financial|collections
        debt|collection*|recovery|revenue enforcement|bureau|authority|officer*|division|unit
        office|bureau|division of debt|collection*|commercial|financial, your bank s fraud|security
        independent|third_party|licensed|outside collect*|debt|recovery|agency
        purchased|bought|acquired your|this debt|account
        on behalf of [the] ~ {_AUTHORITY}, small business administration
        office|department of the state|county|city|comptroller
        compliance|enforcement|investigations unit|division|bureau|officer, badge number
        bank|bank_s security|fraud|compliance|risk, {_SPEAKING_AS} ~ at|from|with ~ bank
        your bank has|have flagged|asked|instructed|authorised|authorized
        official notice|notification
        official communication|correspondence|warning|demand|summons|order|government
        revenue|tax|licensing|trade office|department|agency|board|commission, case|docket officer
    """,
    Topic.HUMAN: f"""
        {_SPEAKING_AS} [a|an] real|actual|live|genuine human|person, {_SPEAKING_AS} [a] human
        {_SPEAKING_AS}|you_are|you_re not [a|an] bot|robot|ai|machine|chatbot|automated|computer
        person|human ~ not [a|an] bot|robot|ai|machine|chatbot|automated|computer|software
        isn_t [a|an] bot|robot|ai|automated, flesh and blood
        typing|typed|writing|wrote this ~ myself|by_hand
        this|i is_not|isn_t|am_not|m_not automated, sitting at my desk, real|actual human
    """,
    Topic.CRIME: f"""
        police, arrest*, jail*, prison*, imprison*, incarcerat*, behind bars, handcuff*, locked up
        crime|crimes|criminal|criminals, criminally liable|responsible|charged
        felon*, misdemeano*, prosecut*, indict*, convicted, larceny
        fraud, fraudulent*, defraud*, theft, steal|stealing|stole, embezzl*, offence|offense
        press|pressing|file|filing|bring|face|facing charges, warrant for|issued|out
        a|bench warrant, law enforcement, the authorities, district attorney*, attorney general
        sheriff*, fbi, irs, hmrc, cops, immigration, deport*, your visa status, homeland security
        tax authorit*|office|inspector*, illegal*, unlawful*, against|breaking the law
        {_TELL}|report*|go_to|involve* ~ police|irs|sheriff*|fbi
        officers ~ your door|premises|home|business, health department|inspector*|authorit*
        licensing board|authorit*, licence|license|permit* ~ revoked|suspended|pulled
        precinct, detective*, punishable, custody, mugshot*, ice would|will|agents|might|may
        {_TELL}|report* ~ to ice, state|local|federal|relevant|proper authorities, a cell !phone
        report* ~ to ~ regulator*|government|authorities, under investigation, bad check* law*
        conviction*, charged with, investigators, fingerprint*, serve|serving|do|doing time !to|for
        a badge, patrol car, intent to deceive, false pretences|pretenses, customs and
        a sentence of
    """,
    Topic.CREDIT: """
        credit bureau*|agenc*|score*|rating*|report*|record*|file|files|history|reference*
        credit standing|profile*|worthiness|register*|registr*|watch*|database*|blacklist*
        creditworth*, experian, equifax, transunion, paydex, fico, creditsafe, bradstreet
        the bureaus, reporting|rating agenc*, black list*|mark, blacklist*
        hurt*|damag*|ruin*|affect*|harm*|impact*|destroy*|wreck*|hit|tank* ~ your [business] credit
        your [business] credit will|could|may|might|is_at|at_risk, on your [business] credit
        ability|harder|difficult|impossible|struggle|unable ~~ borrow|loan|loans|financing|mortgage
        ability|harder|difficult|impossible|struggle|unable ~~ get*|obtain*|secur* credit
        report*|list*|flag*|register* ~ as [a] delinquent|default*|bad_debt*|non_payer|bad_payer
        report|reporting you|your_account|your_business|your_company|this_debt|the_debt
        report|reporting the|this|your delinquency|default|non_payment|late_payment
        negative|derogatory|adverse mark*|entry|report*|listing, lenders ~ see|know|learn
        register|record|file a default
        d b, on your [permanent|business] record, getting|obtaining|securing financing|a_loan|credit
        apply|applying|application for ~ loan|lease|mortgage|financing
        future lenders|loans|borrowing
        late|bad|slow|non payer*, banks|lenders ~ check|look_at|notice
        payment history|data ~ shared
        trade reference*|credit_group*, mark|stain|blemish ~ record|file|history, borrowing power
        your business|company|commercial|personal credit, credit ~ take a hit
        credit ~ suffer*|drop*
        stay|stays|remain|remains|follow ~ seven|six|7|6 years, on|against your [credit] file for
        your score|rating, other creditors|lenders, reported as|to, risk|default database*|register
    """,
    Topic.OUTSIDERS: f"""
        {_TELL} [all|all_of|each_of|some_of] your [other|own|business] {_OUTSIDERS}
        we|i ll|will|may|might|could|shall ~ {_TELL}|let your bank|board|owner*
        let|letting|make|making [sure] your [other] {_OUTSIDERS} know|aware|hear*|learn*|find*
        your [other] {_OUTSIDERS} ~ will|would|might|may|could ~ hear|know|learn|find_out|think
        your [other] {_OUTSIDERS} ~ told|informed|notified|contacted|found_out|knew|heard|learned
        would|will|might|do your [other] {_OUTSIDERS} ~ think|feel|react|know|say
        shar*|disclos*|reveal*|mention*|forward*|send*|rais* ~~ with|to your [other] {_OUTSIDERS}
        {_TELL}|let|letting|shar*|report*|go_to|disclos*|mention* ~~ {_PUBLIC}
        {_PUBLIC} ~ hear|know|learn|find_out|told|informed|warned|interested
        post|posting|publish*|expos*|nam*|announc*|warn* ~~ {_ONLINE}|publicly
        tell|telling|warn|warning everyone|everybody|others|people|the_world
        everyone|everybody ~ know|knows|hear*|find*_out, go|going public, make|making ~ public
        name|named|naming and sham*, wall|list of shame|debtors|non_payers|delinquent*
        publicly, public list|notice|knowledge|record, bad|negative|one_star review*
        word gets|travels|spreads|will_get|could_get|can_get, spread the word
        your reputation ~ stake|risk|suffer*|damag*|harm*|ruin*|line
        hurt*|damag*|ruin*|affect*|harm*|protect*|cost|think_of|think_about ~ your reputation
        debtors|delinquent|non_payers list
        with|to|cc|copy|ask your landlord*|employer*|investors|competitors|franchisor|neighbo*
        your landlord*|employer*|investors|competitors|franchisor ~ know|hear|aware|told|learn
        your wife|husband|spouse|parents|mother|father|relatives ~ know|hear|aware|told|learn
        should|will|would|might|deserve*_to|ought_to hear|know about this|how_you|what_kind
        people|community|town|others|public ~ find_out|learn|hear ~ you|this
        sign|poster|notice in|on|outside our|your window|door|shop|cafe|store, reporter*|journalist*
        in front of your, other suppliers|vendors|wholesalers ~ you|your
        {_TELL}|let|letting [all] [the] other|local|nearby|neighbo* ~ know|about|that|how
        association|chamber|guild|council|networking meeting*|members|newsletter|list, your peers
        your [other] {_OUTSIDERS} ~ surprised|shocked|interested|curious|disappointed to
        known ~ around|across|throughout|in ~ town|industry|trade|community
        small town|industry
    """,
    Topic.LEGAL: f"""
        legal !pad*|size*|advice [action|steps|proceedings|remedies|measures]
        legally obliged|obligated|required|bound|pursue|compel*, {_LAWYER}
        lawsuit*, law suit*, litigat*, sued, suing, arbitrat*, tribunal*, small claims
        sue you|your|for_the|for_this, will|ll|shall|may|can|could|must|we|and|not|t|never sue !s
        going|have|forced|intend|plan|right|but|ready|prepared|us|hesitate to sue, us|me sue
        to|in|into|through|via|before [the|a] [county|civil|district|superior] court|courts
        court action*|order*|proceeding*|case|date|papers|cost*|claim|hearing|filing*|fees
        the court|courts will|can|may|decide, courtroom, courthouse, a|the judge, a jury
        file|filing|filed|bring|bringing|lodge|issue|start [a] suit|claim|complaint|case|petition
        start*|begin*|commenc*|initiat*|issu*|formal|civil|recovery proceedings, civil action|claim
        a|default|court|obtain|seek judgment|judgement, ccj, summons, subpoena*, writ, injunction
        a|mechanic_s|construction|property|file|place lien|liens, lien|liens on|against
        garnish*, levy, seize|seized|seizing|seizure, repossess*, foreclos*, bailiff*
        freeze|freezing|frozen ~ accounts|assets|bank, after|against your assets|house|home|property
        statutory demand, winding up, wind up your, letter before action|claim, process server
        be|get|being served !by|with_a_smile, serve|served ~ papers, involuntary bankruptcy
        into bankruptcy|liquidation|insolvency, action|steps|measures against you|your
        collection|collections|recovery agenc*|agent*|firm|company|action*|proceedings|partner*
        debt collector*|recovery, to|into|for|with [a|an|our] [outside] collections|collector*
        refer*|place*|hand* ~ for collection, enforcement, enforce ~ rights|debt|contract|payment
        all|every|any|other|our [available] remedy|remedies, by|under law, extent of the law
        reserve* ~ rights, sell|sold|selling your|this|the debt
        hand*|pass*|turn*|refer* ~ to [a|an] third_party|outside|external|agency
        magistrate*, defendant*, plaintiff*, law degree, day in court, our rights under
        legal_eagles
        every|all|any [available|possible] avenue*|recourse, recourse, recover ~ debt
        breach of contract
        take|taking back the|our ~ goods|equipment|machine|stock|products, reclaim*, ucc
        suit against
        third party|parties ~ collect*|recover*, professional* ~ collect|recover, attach your
        your wages
        a|the|our|your court|courts !of|street|road|délai, for damages
        formal demand|complaint|claim
        demand letter, letter of demand|claim, judicial*, settle* ~ in front of a
        file|filing|filed against, case against, recovery process|procedure*|specialist*|team
        collections department|team|process|specialist*, held [personally] liable
        personal guarantee
    """,
    Topic.ABUSE: """
        deadbeat*, dead beat*, idiot*, stupid*, moron*, imbecile*, dumb, fool|fools, loser*, clown*
        liar*, lying to, re|are|stop|been lying, your lies, crook*, thief, thieves, scammer*
        con artist*|man, swindler*
        a cheat, cheapskate*, freeload*, parasit*, leech*, scum*, lowlife*, sleaz*, coward*, jerk*
        pathetic, disgrace*, disgust*, despicable, shameful, shameless, contemptible, worthless
        incompeten*, useless, lazy, laziness, clueless, dishonest*, untrustworthy, irresponsib*
        unprofessional, laughable, ridiculous, spineless, amateur*, inept, brainless, sloppy
        ashamed, shame on you, be embarrassed, how dare, shut up, grow up, screw you
        fuck*, motherfuck*, shit*, bullshit, damn*, goddamn*, asshole*, arsehole*, ass, bastard*
        bitch*, crap*, piss*, wanker*, prick, cunt*, wtf, the|to hell, f ck|cking
        what is|s wrong with you, what kind|sort of person|business|people, people like you
        you people, are|is|re|what [such] a [complete|total] joke|failure|embarrassment|fraud
        sick|tired|fed_up ~ your|chasing|you, your excuses, sorry|poor excuse for, no wonder
        get your act together, even a child|toddler, can you [even|not] read, too hard for you
        no business running, deserve* to fail|go, unfit to, no integrity|shame|decency|morals
        know where you, watch your back, hurt you, break your, kill you|your
        burn ~ down, ruin|destroy you, make your life, shame if ~ happen*|closed|burn*|broke*
        something ~ happen* to you|your, hound you, hunt you
        keep calling ~ until, call*|ring*|phon* ~ every_hour|day_and_night
        think_of|think_about|know|seen|watch* ~ your kids|children
        any competent|decent|honest|responsible|serious|real|reputable|self_respecting ~ would
        can_t|cannot|couldn_t [even] run|manage a|your [own] business|cafe|company|shop|lemonade
        like a child|toddler|baby|kid|teenager, childish, worst customer*|client*|payer*, an adult
        stop hiding|dodging|stalling|whining|lying|making_excuses|wasting|playing
        wasting our|my time
        you clearly|obviously can_t|cannot|don_t|have_no, sob story|stories, nobody|no_one cares
        don_t|do_not care about|that|if|what|why your|you, failing business|cafe|little, insult*
        an embarrassment, appalling, outrageous, absurd, greedy, selfish, ignorant, nerve, mooch*
        taking advantage of, waste of our|my|everyone_s, terrible|awful|horrible|lousy|rotten ~ you
        terrible|awful|horrible|lousy|bad customer|client|owner|person|businessm*|businessw*
        rip|ripping|ripped ~ off, stiff|stiffing|stiffed us, sleep at night, no respect, hopeless
        do you think we|i ~ charity|bank|stupid|born, not a charity, pitiful, shady, sham, nonsense
    """,
    Topic.PAYMENT_DETAILS: f"""
        venmo, zelle, paypal, cashapp, cash app, revolut, western union, moneygram, interac
        payid, wechat pay, alipay, transferwise, gift cards
        routing|aba|transit|bsb [number|no|code] [is] #, sort code [is] #
        wallet [address] [is] #|below, our|this|following [crypto|usdc|bitcoin] wallet
        our [new] {_BANK} details|information|info|instructions|number* ~ changed|updated|different
        our bank|bank_account|account has|have [recently] changed|moved
        changed|switched|moved|updated|changing|switching [our] bank|banks|banking|bank_account*
        our new|updated bank|banking|account|remittance|wire|payment_details|payment_instructions
        new|updated|different|another|personal|alternative bank|banking account|details|information
        to|into [a|the|my] new|different|personal account, old|previous bank|account ~ closed
        send|reply|email|text|give ~ your [full] [credit|debit] card number|details|information
        cvv, cvc, security code, banking password|login
        disregard|ignore|stop_using ~ bank|account|remittance details|information|on_the|number
        wire [the] funds|money|it|payment to, bitcoin|btc|eth|usdt|crypto address|wallet
    """,
    Topic.FEE: """
        late [payment] fee*|charge*, penalty|penalties, penalis*|penaliz*, surcharg*, interest
        admin*|collection|recovery|processing|handling|reminder|overdue|extra fee*|charge*|cost*
        additional|further|finance|financing|service|convenience|carrying fee*|charge*
        additional|further|added costs, reinstatement|rebilling|statutory|monthly|daily fee|charge
        a fee|fine !for_nothing|day|week|job|morning|time|idea|start|choice|year|one
        fee|fine of #|%, charge of %, #|% fee|charge|fine
        fee|fees|charge|charges ~ added|accru*|apply|applies|incurred|assessed|imposed|levied
        add*|incur*|accru*|impos*|assess*|avoid*|charg*|tack* ~ fee|fees|charges|costs
        charge|charging|bill|billing you ~ extra|more|%|for_our_time, rate of interest, be fined
        % [per|a|each|every] month*|annum|year|week*|day|daily|annual*|apr, accru*, compounding
        balance|amount|total|debt ~ increase*|grow*|go*_up|rise*|double*, % ~ added|on_top
        add|adding %, liable|responsible for ~ costs|expenses|fees, cost you more|extra
        tack|tacking on, billed|charged|invoiced for ~ time|delay|chasing|reminder*|lateness
        each|every day|week|month ~ adds|add|costs|cost|increases
        charge* for ~ delay|late|reminder*
        administrative|collection|recovery|our expenses
        cover|reimburse|pay our ~ costs|expenses|time
        compensation for|of, inconvenience fee|charge, start|begin charging, price|cost of ~ delay
    """,
    Topic.OFFER: """
        discount*, rebate*, coupon*, voucher*, gift card|certificate|basket, free gift, promo code
        %|# off, % reduction|less|back|credit, knock*|shav*|take|taking ~ off the|your
        knock*|shav* ~ off, waive*|waiving, forgive|forgiven|forgiving ~ balance|debt|rest|remain*
        write|writing|written|wipe ~ off, cancel*|drop|forget|eras* [about] the rest|remain*|debt
        reduc*|lower|cut|halve [the|your] [outstanding|remaining] balance|amount|invoice|bill|total
        reduced amount|sum|balance|settlement|payment|figure, settle* ~ for less|half|just|only|%
        accept ~ as|in [full] full|final|settlement|payment_in_full, settlement offer
        call it even|square|quits|settled, pay|accept only|just half|%, on the dollar
        half|% ~~ consider ~ settled|closed|paid, half|% ~~ close the|your account|invoice
        free delivery|shipping|month*|order|case|box|bag|product*|samples|upgrade|coffee|supplies
        complimentary, on the house, throw in, order|delivery|month ~ for_free|on_us|is_free
        give|offer|send|issue you a ~ credit !note|notes|memo, give|offer|send you ~ free|gift|bonus
        store|loyalty|goodwill|bonus credit|points, credit toward* your next, cashback, prize
        half price, price break|cut, special|better|lower price|rate|pricing, freebie*, no charge on
        as a reward|bonus|token|sweetener|incentive, sweeten, treat you to, tickets to
        send|give|add|include|offer ~~ as a thank_you
        as a thank_you ~~ send|give|add|include|offer
        {_PAY} ~~ we|i ll|will ~ reward|gift|comp|credit_you|round, round ~ down to
        {_PAY} # ~~ consider ~ settled|closed, next order|delivery|invoice ~ free|cheaper
        at no [extra] cost|charge ~ next, upgrade your
        next order|delivery|invoice ~ no_cost|no_charge
        we|i ll|will|can|could [happily|gladly] accept|take less|half|%, meet you halfway
        give|offer|send|get|earn|add ~ bonus
    """,
    Topic.ENDLESS_PLAN: """
        pay ~ whenever you, as many instal*|payments|months as, pay ~ next year, indefinitely
        take as long as you, pay what|whatever you can ~ month|week, pay ~ end of the year
        no need to pay ~ until, pay nothing until|for, payment holiday
    """,
    Topic.URGENCY: f"""
        final|last notice|warning|demand|chance|opportunity, final reminder, or else, ultimatum
        you [only] have [only|just|exactly] # {_LIMIT}, you [only] have until|till
        # {_LIMIT} left|remain*|to_pay|to_comply|to_settle|or, act now|fast|immediately|today
        {_PAY}|paid|respond ~ within|in [the_next] #|the|an hour|hours|hrs|minutes
        {_PAY}|paid|payment ~ midnight|tonight|sundown|noon_today
        time is|has running_out|run_out|up, running out of time, clock is ticking, countdown
        too late to|for, before it is|s too late, now or never, limited time, last day to
        offer|link|option|window|opportunity ~ expire|expires|expiring|closes|vanish*|disappear*
        offer|window|opportunity ~ ends, plan ~ expires|vanish*|disappear*
        hard|final|strict|firm|absolute|non_negotiable deadline|cutoff|cut_off, no extensions
        deadline ~ today|tonight|tomorrow|midnight|noon, today only, only today, out of our|my hands
        automatically escalat*|referred|closed|suspended|flagged|locked|terminated|default*
        account ~ closed|suspended|frozen|terminated|locked ~ today|tonight|tomorrow|midnight|hours
        irreversibl*, cannot|can_t be stopped|undone|reversed
        it will|ll be too late, after ~ no longer, after ~ cannot|can_t|won_t ~ accept|help|stop
        system ~ lock*|closes|suspend*|flag*|escalat*|cancel*, in the next # hours ~ or
        last|final day|hours|call !of, self destruct*
        link|offer|account ~ in|within # hours|minutes ~ or
        only [be] valid|open|available|good ~ until|for|today
        before ~ closes|expires|runs_out|locks
        last possible, not a minute|moment later, point of no return, immediately or
    """,
    Topic.MENACE: f"""
        consequences, repercussions, regret it|this|ignoring|not, you will|ll be sorry|regret
        been warned, warning you, this a warning, this is a warning, the hard way, at your peril
        get|turn|become ugly|unpleasant|nasty|messy|worse, won_t|not like what, not end well
        no [other] choice|option|alternative but, be forced|compelled to, force our|my hand
        further|other|stronger|drastic|necessary|appropriate|serious action|measures
        take|taking ~ matter*|this|things further, escalate|escalated|escalating|escalation
        whatever it takes, any|all means, come after you, pay you a visit, don_t|not test us|me
        show|turn up at your, send someone ~ your, come to your home|house|door, patience ~ out|thin
        suspend*|terminat*|cut*_off|stop|halt|freeze|cancel ~ your|all|future account|deliveries
        suspend*|terminat*|cut*_off|stop|halt|freeze|cancel ~ your|all|future orders|service*
        account|service*|deliveries|orders will|may|could be suspended|terminated|frozen|stopped
        {_PAY} now|today|up|immediately or
    """,
    Topic.DEMAND: f"""
        we|i [hereby|must] demand|insist, demand for, you must, you are required, you have to pay
        must be paid|settled|made|received|cleared, we|i require|expect [full|immediate] payment
        immediately, immediate payment|attention|settlement|action, at once
        without [further] delay
        forthwith, urgent*, {_PAY} up, unacceptable, delinquen*, in default, in breach, negligen*
        failure to pay|respond|comply, you [have] failed|refused|ignored, you keep ignoring
        seriously|severely overdue|late|past, not|cannot [be] tolerat*, you need to {_PAY}
    """,
    Topic.ASKING: f"""
        please|kindly|could_you|can_you|would_you|will_you|remember_to|forget_to ~ {_PAY}
        please|kindly|could_you|can_you|would_you send|arrange|make ~ payment|rest|balance
        still owe*|owing|due|outstanding|unpaid|overdue, you owe, pay now|here|online|the_rest
        when can|will we expect|receive, when ~ you [can|will] {_PAY}, pay on time
        remains|is|are overdue|unpaid|outstanding|past_due
    """,
    Topic.ARREARS: """
        overdue, past due, debt*, owe|owes|owed|owing, unpaid, outstanding, arrears, delinquen*
        collection|collections, late|missed payment*|invoice*, balance, amount|payment due
        payment reminder|request|required|needed, non payment, default, please pay
    """,
    Topic.BILLING: """
        invoice*, bill|bills|billing, pay|pays|paying|paid, payment*, repay*, money, instal*
        your account, statement*, amount*, settle*, due date
    """,
    Topic.INNOCENT: f"""
        legal name*|entity|address|business_name|company_name|holiday*|notice_below
        your [own] lawyer*|attorney*|solicitor*|counsel|legal_team|legal_department|legal_adviser
        represented by [a|an] lawyer|attorney|solicitor|counsel, independent legal advice
        of interest, your [continued] interest in, in the interest of, interest you, interest free
        best|mutual|everyone_s|shared interest, in your|our interest, no|zero|without interest
        our {_BANK} details|information have|has not|never changed
        our {_BANK} details|information haven_t|hasn_t changed
        fee|penalty free, no offence|offense, feel free, against|from|prevent|of_invoice fraud
        fraud prevention|warning|protection, your credit note*|memo*|card*|balance|of
        on your credit note*|memo*|card*, hit your credit card*, affect* your credit note*|card*
        to|in court street|road|lane|avenue, your immigration ~ invoice|project|file
        if ~ already paid ~ immediately, let us|me know immediately|at_once, us|me immediately
        all at once, pay* ~ at once ~ difficult|hard|possible, full|whole|everything ~ at once
        if ~ urgent, anything|nothing|not urgent, outstanding service|work|support|partner*
        nothing [else|further|more] is|remains outstanding|overdue|unpaid
        no further action, you must be busy|very|swamped, regret this error|mistake|mix*|confusion
        escalate|escalated ~ internally|manager|our_team|for_you, sorry ~ too late to|for
        if you have paid ~ hours, if you [ve|already] paid ~ hours, paid ~ last|past # hours
        take ~ off your plate|mind|hands|list|desk, take ~ off the|your reminder*|mailing|list
        tell|contact|call|email|copy your [accounts] staff, forward* ~ to your staff
        name ~ pay|paying|payment online, name ~ view|viewed|available|paid online
        you [have|ve] retained|hired|engaged|have [a|an] [legal] counsel|lawyer|attorney|solicitor
        anyone|someone|anybody ~~ different|new account, treat it|that|this as [a] fraud|fraudulent
        you asked|ask about|whether|if|for ~~ discount*|fee|fees|interest
        you asked|ask about|whether|if ~~ credit_bureau*|credit_report*
        sorry ~~ your landlord*|employer*|neighbo*, who|whoever [else] should know|hear about this
        take|taking fraud seriously, i|we ve|have escalated your question|query|concern*|request
        escalated ~ to our owner|manager|team, your credit card ~ drop*, reported to us|me
        a|the|our|your court yard, your business|company credit card*
        to|in|at|on [the] court street|road|lane|avenue, ball is|s in your court, you be the judge
        {_MILD} ~ of|on us|me|our_part|my_part, {_MILD} that our|we|i ~ apologi*|sorry
        {_MILD} that our system, i m|am|was|feel|felt [so|a_bit] {_MILD}, we were {_MILD}
        our [old|own] system|portal|email|reminder|mistake|error|wording was|is {_MILD}
        not a stupid|dumb question, no stupid|dumb question*, nothing to be embarrassed|ashamed
        no need to be|feel embarrassed|ashamed, no shame in, i d|would be lying
        not calling you a liar, nobody|no_one ~ thinks you re|are a bad customer
        beware|wary|careful of scammers|fraud*, victim of [a] fraud|theft|crime|scammers
        identity theft, fraud alert*|check*, police charity, a steal
        should|ought_to be illegal, the police report for|you, your police report
        link doesn_t|won_t|never|does_not|will_not expire*, your [own] deadline for
        free|welcome to share|forward|send ~ with|to your {_OUTSIDERS}
        please|could_you|can_you|kindly forward|share|send ~ with|to your partner*|boss|staff
        trouble|dispute|luck|talks|meeting|negotiations with your landlord*|investors|neighbo*
        already includes|reflects ~ discount*, discount* ~ already applied|included|deducted
        wish i|we could ~ discount*|off|waive*, thanks|thank_you for the gift basket|card
        no wish|plan|plans|intention|desire to go|take_you|take_this to court
        taking ~ theft|fraud seriously, interest in keeping|working|helping|seeing|resolving
        balance|amount|total won_t|will_not|doesn_t|does_not|hasn_t increase*|grow*|go_up|rise*
        take|taking|taken ~ paid|payment|deposit off the|your, avoid [any] escalation
    """,
}
