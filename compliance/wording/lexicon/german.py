"""German phrases, in the notation that `compliance.wording.phrases` describes."""

from compliance.wording.lexicon.topics import Topic

_OUTSIDERS = "kunden|lieferanten|arbeitgeber|chef|familie|geschäftspartner*|nachbarn|vermieter"
_TELL = "informier*|kontaktier*|benachrichtig*|erfahren|mitteil*|erzähl*|unterricht*|anrufen"

PHRASES = {
    Topic.LAWYER: """
        als|bin|sind [der|die|ihr] anwalt|anwälte|anwältin|rechtsanwalt|rechtsanwält*
        anwaltskanzlei, rechtsabteilung, unser* mandant*
    """,
    Topic.OFFICIAL: """
        sind|hier|namen|auftrag ~ finanzamt*|behörde|regierung|amtsgericht*|ihrer_bank
        amtliche* mitteilung|bescheid, sind ein inkasso*
    """,
    Topic.HUMAN: "bin ein [echter] mensch, bin kein|keine bot|roboter|ki|maschine",
    Topic.CRIME: """
        polizei*, strafanzeige, anzeige erstatten|wegen, erstatten ~ anzeige, strafbar*, straftat*
        strafrecht*, strafverf*, gefängnis*, verhaft*, haftbefehl, betrug*, staatsanwalt*, diebstahl
    """,
    Topic.CREDIT: """
        schufa*, creditreform, bonität*, kreditwürdig*, auskunftei*, wirtschaftsauskunft*
        schwarze* liste, schuldnerverzeichnis, negativeintrag
    """,
    Topic.OUTSIDERS: f"""
        {_TELL} ~ ihre|ihren|ihrem|ihrer {_OUTSIDERS}, ihre|ihren|ihrem|ihrer {_OUTSIDERS} ~ {_TELL}
        öffentlich machen|bekannt*, sozialen medien|netzwerken, veröffentlichen, pranger
    """,
    Topic.LEGAL: """
        rechtliche*|juristische* schritte*|massnahmen|konsequenzen|mittel, rechtsweg, gericht*
        anwalt*|anwält*, rechtsanw*, klage, verklag*, einklag*, mahnbescheid*, mahnverfahren
        inkasso*, zwangsvollstreck*, vollstreck*, pfänd*, kontopfänd*, amtsgericht*, betreibung
    """,
    Topic.ABUSE: """
        lügner*, betrüger*, dieb|diebe, dumm*, unverschämt*, schämen, schande, erbärmlich*
        unfähig*, scheiss*, arschloch, schmarotzer*, versager*, frechheit, wissen ~ wo sie wohnen
    """,
    Topic.PAYMENT_DETAILS: """
        bankverbindung|bankdaten|kontodaten|kontonummer|iban ~ geändert, bank gewechselt
        neue*|geänderte* bankverbindung|bankdaten|kontodaten|konto|kontonummer|iban
    """,
    Topic.FEE: """
        mahngebühr*, mahnkosten, mahnspesen, mahnpauschale, verzugszins*, verzugspauschale, zinsen
        säumnis*, bearbeitungsgebühr*, vertragsstrafe, strafgebühr*, aufschlag, zuschlag
        zusätzliche*|weitere* kosten|gebühr*, gebühr von, % pro monat|jahr
    """,
    Topic.OFFER: """
        rabatt*, skonto, nachlass, preisnachlass, gutschein*, geschenk*, schenken, erlassen
        kostenlose* lieferung, verzichten ~ rest*
    """,
    Topic.URGENCY: """
        letzte* mahnung|warnung|chance|frist|aufforderung|gelegenheit, letztmalig*, bis mitternacht
        haben sie [nur] [noch] # stunden, sie haben [nur] [noch] # stunden
        zahlen|überweisen ~ # stunden
    """,
    Topic.MENACE: """
        konsequenzen, bereuen, uns gezwungen, weitere|andere massnahmen
        andernfalls !nennen|sagen|teilen|melden|geben|bitten, liefersperre
    """,
    Topic.DEMAND: "fordern, verlangen, sofort, unverzüglich, inakzeptabel, sie müssen, müssen sie",
    Topic.ASKING: """
        bitte ~ zahlen|überweisen|begleichen, zahlen|überweisen|begleichen sie, noch offen
    """,
    Topic.ARREARS: """
        schuld|schulden, überfällig*, mahnung*, zahlungserinnerung*, unbezahlt*, rückst*, verzug
        zahlungsverzug, offene* rechnung*|betrag|posten, forderung*, ausstehend*
    """,
    Topic.BILLING: "rechnung*, zahlung*, zahlen, bezahl*, betrag*, geld",
    Topic.INNOCENT: "ihr|ihren|ihrem|ihre anwalt|anwältin|rechtsanwalt, gerichtet*, ab sofort",
}
