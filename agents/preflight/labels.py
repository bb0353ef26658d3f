"""What invoices call their parts, in English, German, French and Spanish.

Patterns are in lower case without accents. Where there are several, the earlier is the surer.
"""

INVOICE = r"invoice|rechnung|facture|factura|factuur"
CREDIT_NOTE = (
    r"credit (?:note|memo)|gutschrift|rechnungskorrektur|stornorechnung|(?:facture d')?avoir"
    r"|note de credit|nota de credito|factura rectificativa|factura de abono"
)
NOT_AN_INVOICE = (
    r"quot(?:e|ation)|estimate|pro[- ]?forma(?: \w+)?|purchase order|(?:account |bank )?statement"
    r"(?: of account)?|remittance advice|delivery note|packing slip|angebot|lieferschein|mahnung"
    r"|kontoauszug|devis|bon de commande|presupuesto|albaran|(?:\w+ )?pro[- ]?forma"
    r"|open invoices|.*\bag(?:e?ing|ed) (?:summary|detail|report|receivables|debtors).*"
)

_NO = r"(?:number|num\b\.?|no\b\.?|nr\b\.?|n[°º]\.?|n\.[°ºo]|#|id\b|numero|nummer)"
NUMBER = [
    rf"(?:{INVOICE}|{CREDIT_NOTE}|inv\b\.?)s?[- ]?{_NO}|re\.?-nr\.?"
    rf"|{_NO} ?(?:de (?:la )?|d')?(?:facture|factura|avoir)",
    rf"^(?:tax |vat |sales |commercial )?(?:{CREDIT_NOTE}|{INVOICE})",
    rf"(?:document|bill|beleg)[- ]?{_NO}|^(?:{_NO}|folio)",
    rf"^(?:our )?ref(?:erence)?\b\.?|\b(?:{INVOICE})\b",
]
ISSUED = [
    r"(?:invoice|issue|billing|bill|document|credit note|credit) date"
    r"|date (?:of )?(?:issued?|invoice)"
    r"|issued(?: on)?|invoiced on|tax (?:point|date)|(?:rechnungs|beleg|ausstellungs|factuur)datum"
    r"|date (?:de (?:la )?factur\w+|d'emission|facture)|emise? le"
    r"|fecha (?:de (?:la )?)?(?:factura\w*|emision|expedicion)",
    r"^(?:dated?|datum|fecha)\b",
    rf"(?:{INVOICE}|avoir)\b.{{0,30}}\b(?:vom|du|del?|dated|of)\b|, (?:den|le|a)\b",
]
DUE = [
    r"due date|date due|payment date due|(?:payment |amount |balance )?due (?:on|by|before)"
    r"|pay(?:able|ment)? (?:by|before|until)|fallig(?:keit(?:sdatum)?| am| bis| zum)?"
    r"|zahlbar bis(?: zum)?|zahlungs(?:ziel|termin)|(?:date d')?echeance(?: le)?|vervaldatum"
    r"|date limite(?: de (?:paiement|reglement))?|a (?:payer|regler) avant le"
    r"|(?:fecha (?:de )?)?vencimiento|vence(?: el)?|fecha limite(?: de pago)?|pagar antes del?",
    r"\bdue\b|\bbis (?:zum|spatestens)|\bavant le",
]
TERMS = (
    r"\bnet[- ]?\d{1,3}\b(?![.,]\d)(?: days)?(?: eom)?|due (?:up)?on receipt"
    r"|sofort (?:fallig|zahlbar)"
    r"|zahlbar sofort|(?:a|des) reception|al contado|immediate payment"
    r"|(?:terms?|within|due(?: in)?|innerhalb(?: von)?|binnen|zahlungsziel|sous|paiement|reglement"
    r"|plazo|pago)\b[^\d\n]{0,40}\d{1,3} (?:days|tagen?|jours|dias)"
    r"(?: (?:fin de mois|end of month|eom))?"
)
_TOTAL_DUE = r"total (?:amount )?(?:due|payable|to pay)|total a (?:payer|pagar)"
TOTAL = [
    r"grand total|invoice (?:total|amount)|total (?:for this |of this )?invoice(?: amount| value)?"
    r"|total \w{0,3} ?\(?(?:inc\w*|with|con)\b\.? ?(?:vat|tax\w*|gst|iva|mwst|ust)?\.?\)?"
    r"|rechnungs(?:betrag|summe)|gesamtbetrag|brutto(?:betrag|summe)?|end(?:betrag|summe)"
    r"|(?:summe|gesamt) (?:brutto|inkl\.? \w+)|(?:total|montant)(?: total)? t\.?t\.?c\.?"
    r"|total (?:de la )?factura|importe total|total credit|credit total",
    r"^(?:total(?: amount| general| charges)?|gesamt(?:summe)?|summe|montant total|totaal)\b",
    _TOTAL_DUE,
]
OUTSTANDING = [
    r"balance (?:due|owing|outstanding|remaining|to pay|payable)|remaining (?:balance|amount)"
    r"|(?:amount|total) (?:outstanding|remaining|owing|owed)|outstanding(?: balance| amount)?"
    r"|rest(?:betrag|zahlung|summe)|offener betrag|noch zu zahlen\w*|verbleibender betrag"
    r"|reste (?:a payer|a regler|du)|solde(?: du| a payer| a regler)?|restant du"
    r"|(?:importe|saldo|total) pendiente|pendiente(?: de pago)?|resto a pagar",
    r"(?<!total )amount (?:now )?(?:due|payable|to pay)|zahlbetrag|zu zahlen(?:der betrag)?"
    r"|falliger betrag|net a payer|montant (?:du|a payer)|(?<!total )a pagar|importe adeudado"
    r"|^balance\b|^saldo\b|please pay",
    _TOTAL_DUE,
]
PAID = [
    r"^(?:less:? |abzgl\.? |abzuglich |moins |menos )?(?:\d+ ?% )?(?:"
    r"(?:amount|total|already|previously) (?:paid|received)|paid(?: to date)?|deposit|retainer"
    r"|(?:part |partial |advance |down |pre-?)?payments?"
    r"(?= ?(?:received|made|applied|/|:|\(|$|[-$£€]))"
    r"|prepaid|advance|credits? applied"
    r"|(?:geleistete |erhaltene )?(?:an|voraus|abschlags)zahlung(?:en)?"
    r"|(?:bereits )?(?:be|ge)zahlt|acomptes?|deja (?:paye|regle)|(?:montant )?(?:paye|regle)"
    r"|anticipo|(?:importe )?pagado|(?:entrega|pago) a cuenta)\b"
]
# After a label, these make it another figure: a net sum, a tax, or a deposit still to come.
ANOTHER_FIGURE = (
    r"\b(?:excl?\w*|ex|before|net|netto|ht|h\.t|hors|sin|ohne|due|required|requested|payable|hours"
    r"|discount|paid|payments?|weight|qty|quantity|items|tax(?:es)?|vat|gst|tva|iva|mwst|ust|base)\b"
)
BUYER = [
    r"^(?:bill(?:ed)? to(?: address)?|invoiced? (?:to|address)|sold to|billing address|credit to"
    r"|rechnungs(?:empfanger|adresse|anschrift)|rechnung an|facturer? a|adresse de facturation"
    r"|facturar a|facturado a|datos del cliente)(?= ?:|$)",
    r"^(?:customer(?: name)?|client(?: name)?|buyer|to|kunde|an|cliente|destinataire)(?= ?:|$)",
]
