"""Fills in what acting on an intent needs: its terms, its document and its invoices."""

import re

from agents.replies.folding import any_of, fold
from agents.replies.signal_rules import is_denied
from agents.replies.terms import read_terms
from agents.replies.values import Intent, Reading, ReplyContext, Wanted

ABOUT_A_PAYMENT = (Intent.PROMISE_TO_PAY, Intent.ALREADY_PAID, Intent.PLAN_REQUEST)

_DISCOUNT = any_of(
    r"""
    discount; full and final; settle for; (?:as|in) (?:a )?(?:full |final )?settlement
    on the dollar; call it (?:even|quits|square); (?:knock|take)~off
    (?:waive|forgive|write off)~(?:rest|remainder); to close (?:it|this|the account); descuento
    quita; remise; solde de tout compte; nachlass; rabatt
    """,
    "折扣; 打折; 减免",
)
_CHEQUE = any_of(r"(?<!please )checks?(?! (?:your|with|again|it|on your)); scheck", "支票")
_POSTED = any_of(
    r"""
    mail(?:ed)?; post(?:ed|e)?; sent; went out; on (?:its|the) way; envi\w+; envoye; parti
    \w*schickt
    """,
    "寄",
)
_REMITTANCE = any_of(
    r"""
    (?:remittance|payment) (?:advice|notification|details|notice); aviso de pago
    avis de (?:paiement|virement); zahlungsavis
    """,
    "[付汇]款通知",
)
_DOCUMENTS = (
    (
        Wanted.OTHER,
        any_of(
            r"""
            w.?[89]; p\.?o; purchase order; proof; contract; certificate; timesheets?; form; waiver
            (?:delivery|credit) note; packing slips?; receipt; re.?issue; portal; itemi[sz]ed
            breakdown; albaran; orden de compra; bon de \w+; lieferschein; bestellnummer
            """,
            "合同; 收据; 送货单",
        ),
    ),
    (
        Wanted.STATEMENT,
        any_of("statement; ledger; estado de cuenta; releve; kontoauszug", "对账单"),
    ),
    (
        Wanted.INVOICE,
        any_of(
            r"""
            inv(?:oices?)?; bill; copy; pdf; attachment; re.?send; factur[ae]s?; duplicata
            rechnung\w*
            """,
            "发票; 账单; 附件",
        ),
    ),
)


def with_details(reading: Reading, own_words: str, context: ReplyContext) -> Reading:
    folded, intent = fold(own_words), reading.intent
    details: dict[str, object] = {"invoice_numbers": invoices_named(own_words, context)}
    if intent in ABOUT_A_PAYMENT:
        is_past = intent == Intent.ALREADY_PAID
        terms = read_terms(
            own_words, context, is_past=is_past, is_plan=intent == Intent.PLAN_REQUEST
        )
        offers = (
            match for match in _DISCOUNT.finditer(folded) if not is_denied(folded, match.start())
        )
        details |= {
            "date": terms.date,
            "amount": terms.amount,
            "instalments": terms.instalments,
            "days_between_instalments": terms.days_between_instalments,
            "asks_for_discount": not is_past and any(offers),
            "cheque_is_in_the_post": is_past
            and bool(_CHEQUE.search(folded) and _POSTED.search(folded)),
            "is_remittance_advice": is_past and bool(_REMITTANCE.search(folded)),
        }
    if intent == Intent.NEEDS_DOCUMENT:
        named = (wanted for wanted, pattern in _DOCUMENTS if pattern.search(folded))
        details["wanted"] = next(named, Wanted.OTHER)
    return reading.model_copy(update=details)


def invoices_named(text: str, context: ReplyContext) -> tuple[str, ...]:
    """People write INV-1042 as "inv 1042" or "#1042"."""
    folded = fold(text)
    return tuple(number for number in context.invoice_numbers if _is_named(fold(number), folded))


def _is_named(number: str, folded: str) -> bool:
    parts = re.findall(r"[^\W\d_]+|\d+", number)
    if not parts:
        return False
    spellings = [r"[\W_]?".join(parts)] if len(number) > 2 else []
    if parts[-1].isdecimal():
        lead = r"(?:#|\b(?:invoice|inv|no|factura|facture|rechnung)\.? ?#?)"
        spellings.append(lead + parts[-1])
    pattern = rf"(?<![a-z\d$])(?<!\d[.,])(?:{'|'.join(spellings)})(?![a-z\d]|[.,-]\d)"
    return bool(spellings and re.search(pattern, folded))
