"""What the columns of a bank's table are called."""

import re

from intake.readers.amounts import currency_named, looks_like_amount
from intake.readers.bank.directions import marked_side, without_mark
from intake.readers.dates import looks_like_date
from intake.readers.spellings import Field, Vocabulary


def is_date(cell: str) -> bool:
    return looks_like_date(cell) and not re.fullmatch(r"\d{5}[.,]\d\d?", cell)


def is_amount(cell: str) -> bool:
    return looks_like_amount(without_mark(cell)) and any(map(str.isdigit, cell))


def _is_text(cell: str) -> bool:
    return not (is_amount(cell) or looks_like_date(cell))


_NOT_MOVED = r"^(?!.*\b(balance|saldo|solde|date|card|limit|number|original|foreign|fee|tax)\b).*"

STATEMENT: Vocabulary = {
    "date": Field(
        """booking date, book date, date booked, posting date, posted date, post date, date posted,
        posted on, completed date, date completed, entry date, buchungstag, buchungsdatum, buchung?,
        date de comptabilisation, date comptable, date operation, date de l'operation, dateop,
        fecha contable, fecha operacion, f operacion, boekdatum, boekingsdatum, date, datum, fecha,
        transaction date, transactiedatum, processed date, posted?, effective date, value date,
        wertstellung, valutadatum, wert?, valuta?, date de valeur, fecha valor, f valor,
        rentedatum""",
        is_date,
        r"\b(date|fecha|timestamp)\b|datum\b",
    ),
    "direction": Field(
        """credit debit?, cr dr?, c d?, credit debit indicator, credit or debit,
        cdtdbtind, soll haben?, s h?, soll haben kennzeichen, af bij, debet credit?, sens, signo,
        d h?, direction, in out?, sign, details?, umsatztyp?, type?, transaction type?,
        transaction?""",
        lambda cell: bool(marked_side(cell)),
    ),
    "credit": Field(
        """credit, credits, credit amount, amount credited, paid in, money in, deposit, deposits,
        deposit amount, deposits credits, deposits additions, inflow, incoming, receipts, received?,
        amount received, in?, cr?, haben, gutschrift, gutschriften, eingang, zahlungseingang,
        einnahmen, montant credit, credit euros, recettes, encaissement, entrees, abono, abonos,
        haber, ingreso, ingresos, deposito, depositos, credito, creditos, bij, bedrag bij,
        bijschrijving""",
        is_amount,
        r"^(?!.*debit)" + _NOT_MOVED + r"\b(credits?|deposits?|haben|gutschrift)\b",
    ),
    "debit": Field(
        """debit, debits, debit amount, amount debited, paid out, money out, withdrawal,
        withdrawals, withdrawal amount, withdrawals debits, outflow, outgoing, spent, payments?,
        out?, dr?, soll, belastung, belastungen, lastschrift, ausgang, zahlungsausgang, ausgaben,
        montant debit, debit euros, depenses, decaissement, sorties, cargo, cargos, debe, gastos,
        retiro, retiros, debito, debitos, af, bedrag af, afschrijving, debet""",
        is_amount,
        r"^(?!.*credit)" + _NOT_MOVED + r"\b(debits?|withdrawals?|soll|belastung)\b",
    ),
    "amount": Field(
        """amount, transaction amount, betrag, umsatz, buchungsbetrag, montant, importe, monto,
        cantidad, bedrag, transactiebedrag, value?, valor?, net amount, credit debit?""",
        is_amount,
        _NOT_MOVED + r"(\b(amount|betrag|montant|importe|bedrag)\b|^¤$)",
    ),
    "balance": Field(
        """balance, running balance, ledger balance, closing balance, account balance, saldo,
        kontostand, solde, available balance, disponible?""",
        is_amount,
        r"\b(balance|saldo|solde|kontostand)\b",
    ),
    "currency": Field(
        """currency, currency code, payment currency, wahrung, waehrung, devise, monnaie, monn,
        moneda, divisa, munt, muntsoort, valuta?""",
        lambda cell: currency_named(cell, "USD") is not None,
    ),
    "payer": Field(
        """payer, payer name, remitter, remitter name, sender, sender name, paid by, received from,
        ordering party, originator, counterparty, counterparty name, partner name, other party,
        zahlungspflichtiger, auftraggeber, auftraggeber empfanger, auftraggeber begunstigter,
        beguenstigter zahlungspflichtiger, begunstigter zahlungspflichtiger,
        name zahlungsbeteiligter, donneur d'ordre, emetteur, nom de la contrepartie, contrepartie?,
        tiers, ordenante, remitente, naam tegenpartij, tegenpartij, naam omschrijving, payee,
        payee name, name, naam, nom, nombre, from?, empfanger, beneficiario""",
        _is_text,
        r"^(?!.*\b(iban|bic|account|konto|bank|number|id|address)\b)"
        r".*(payer|counterparty|auftraggeber|zahlungspflicht|ordenante|tegenpartij)",
    ),
    "reference": Field(
        """payment reference, remittance information, remittance, verwendungszweck, reference,
        customer reference, your reference, communication, motif, mededelingen, mededeling,
        betalingskenmerk, referenz, referencia, referentie, message, purpose"""
    ),
    "description": Field(
        """description 1, description, transaction description, narrative, narration, details,
        transaction details, particulars, memo, transaction remarks, buchungstext, beschreibung,
        umsatztext, avisierungstext, text, libelle, libelle operation, intitule, concepto,
        descripcion, detalle, movimiento, omschrijving, omschrijving 1, transaction?, operation?""",
        _is_text,
        r"description|narrative|libelle|concepto|omschrijving|verwendungszweck|buchungstext",
    ),
    "type": Field(
        """transaction type, type, umsatzart, umsatztyp, buchungsart, vorgang, transaktionstyp,
        type operation, tipo, tipo movimiento, mutatiesoort, subcategory"""
    ),
    "status": Field("status, state, transaction status, info, statut, etat, estado"),
    "account": Field(
        """account number, auftragskonto, iban auftragskonto, iban bban, rekening, rekeningnummer,
        numero de compte, numero de cuenta, bank account, account?""",
        lambda cell: any(map(str.isdigit, cell)),
    ),
}

# Banks spread one description over several columns.
MORE_TEXT = re.compile(
    r"(description|narrative|omschrijving|verwendungszweck|beschreibung|libelle|concepto|details?"
    r"|text|memo|reference|referencia|vwz) ?\d*|(bank|extended|full|transaction) description"
    r"|(payment|customer) reference|particulars|notes?|observaciones|mas datos|betalingskenmerk"
    r"|mededelingen|informations? complementaires?|additional information|addenda|buchungstext"
)
