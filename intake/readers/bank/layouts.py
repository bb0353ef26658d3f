"""Finds a statement's columns in a sheet, and tells it from the books' own reports."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from intake.readers.bank.directions import bank_amount
from intake.readers.bank.entries import CREDIT_CARD
from intake.readers.bank.headerless import headerless_table, infer_fields
from intake.readers.bank.vocabulary import STATEMENT, is_amount, is_date
from intake.readers.buckets import find_buckets
from intake.readers.headers import Columns, check_mapping, find_table, map_columns
from intake.readers.kinds import BANK_TEXT, is_payables_or_sales, missing_columns
from intake.readers.sheets import Sheet
from intake.readers.spellings import header_words
from intake.readers.text import BadCell, words
from intake.readers.titles import OWED, Titles, read_titles
from intake.readers.values import ReadOptions, UnreadableFile
from intake.readers.vocabulary import CONTACTS, RECEIVABLES

_OWN_FIELDS = STATEMENT.keys() - RECEIVABLES.keys() - CONTACTS.keys()
_BOOKS_HEADER = re.compile(
    r"(customer|kunde|kunden|debitor|cliente|klant|tenant)( ?(full |display )?name| id)?"
    r"|.*(invoice|rechnung|factur|factuur|\bdue\b|outstanding|\bowe|\bowing|overdue).*"
    r"|fa?e?llig.*|echeance|date echeance|.*vencimiento|vervaldatum|terms|split|journal.*"
    r"|open (balance|amount)|bill (number|date)|quantity|qty|unit price|hours|gegenkonto"
    r"|e ?mail( address)?|phone( number)?"
)
_BOOKS_TYPE = re.compile(r"(sales |vendor )?(invoice|bill|rechnung|facture?a?)|credit (memo|note)")
_BOOKS_TITLE = re.compile(
    r"general ledger|\bjournal\b|trial balance|customer statement|\bexpenses\b"
)
_BANK_HEADER = re.compile(
    r"value date|date valeur|fecha valor|f valor|buchungstag|wertstellung|verwendungszweck"
    r"|counter ?party.*|sort code|tegenrekening.*|rentedatum|booking date|running ?balance"
)
_CARD_HEADER = re.compile(
    r"card ?(number|member|holder)( name)?|member name|purchased by|karten ?(nummer|number)"
    r"|appears on your statement as"
)
_CARD_TITLE = re.compile(
    r"credit card|card statement|kreditkarte|carte credit|carte de credit|tarjeta de credito"
    r"|creditcard|minimum payment"
)
_CARD_REPAYMENT = re.compile(
    r"((online|mobile|autopay|internet|automatic|electronic) )*payment (received )?thank ?you"
    r"( web| mobile)?"
)


@dataclass(frozen=True, slots=True)
class Layout:
    columns: Columns
    titles: Titles
    is_certain: bool  # else it is a statement only if it is nothing else


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout | None:
    """None where the sheet is no statement."""
    if options.columns.keys() - STATEMENT.keys() and not options.columns.keys() & _OWN_FIELDS:
        return None
    columns = _columns(sheet, options)
    if columns is None:
        return None
    table, titles = columns.table, read_titles(columns.table.titles)
    has_figures = "date" in columns and columns.any_of("amount", "credit")
    if (options.columns.keys() | columns.chosen) & _OWN_FIELDS:
        check_mapping(table, STATEMENT, options.columns)
        if not has_figures:
            raise missing_columns(table, "the date (date) or the money in (amount or credit)")
        return Layout(columns, titles, is_certain=True)
    headers = [header_words(header) for header in table.headers]
    if not has_figures or _is_from_the_books(columns, titles, headers):
        return None
    if _is_of_a_card(columns, titles, headers):
        raise UnreadableFile(CREDIT_CARD)
    is_certain = (
        ("credit" in columns and "debit" in columns)
        or titles.say(BANK_TEXT)
        or _has_account_balance(columns)
        or any(map(_BANK_HEADER.fullmatch, headers))
    )
    if not (is_certain or _is_likely(columns)):
        return None
    check_mapping(table, STATEMENT, options.columns)
    return Layout(columns, titles, is_certain)


def _columns(sheet: Sheet, options: ReadOptions) -> Columns | None:
    table = find_table(sheet, [STATEMENT], options)
    if table is None:
        return None
    if not any(map(is_date, table.headers)):
        columns = map_columns(table, STATEMENT, options)
        # Beside a payer, a bare "account" may be theirs and not the merchant's.
        is_bare = columns.wording("account") in ("account", "accountnumber")
        if is_bare and "payer" in columns and "account" not in columns.chosen:
            del columns.fields["account"]
        return columns
    table = headerless_table(table)
    mapped = map_columns(table, STATEMENT, options)
    inferred = infer_fields(table).items()
    free = {
        f: at for f, at in inferred if f not in mapped.chosen and at not in mapped.fields.values()
    }
    return replace(mapped, fields=free | mapped.fields)


def _is_from_the_books(columns: Columns, titles: Titles, headers: list[str]) -> bool:
    return (
        any(map(_BOOKS_HEADER.fullmatch, headers))
        or bool(find_buckets(columns.table.headers))
        or any(_BOOKS_TYPE.fullmatch(words(cell)) for cell in columns.sample("type"))
        or is_payables_or_sales(columns.table, titles)
        or ((titles.say(OWED) or titles.say(_BOOKS_TITLE)) and not titles.say(BANK_TEXT))
    )


def _is_of_a_card(columns: Columns, titles: Titles, headers: list[str]) -> bool:
    if titles.say(_CARD_TITLE):
        return True
    return not columns.any_of("balance", "payer") and (
        any(map(_CARD_HEADER.fullmatch, headers))
        or any(_CARD_REPAYMENT.fullmatch(words(cell)) for cell in columns.sample("description"))
    )


def _is_likely(columns: Columns) -> bool:
    """A name, a date and an amount alone could as well be a list of sales."""
    if columns.any_of("direction", "credit") or columns.wording("reference") == "paymentreference":
        return columns.any_of("description", "reference", "payer")
    if "payer" not in columns:
        return "description" in columns
    is_bare_name = columns.wording("payer") in ("name", "naam", "nom", "nombre", "payee")
    amounts = columns.sample("amount")
    debits = sum("-" in cell or "(" in cell for cell in amounts)
    return (not is_bare_name and "balance" not in columns) or debits * 3 > len(amounts)


def _has_account_balance(columns: Columns) -> bool:
    """What is open on an invoice is never more than its amount, as an account's balance is."""
    rows = zip(columns.sample("amount"), columns.sample("balance"), strict=True)
    pairs = [pair for pair in rows if all(map(is_amount, pair))]
    for mark in ".,":
        with suppress(BadCell):
            values = [[abs(bank_amount(cell, mark)[0]) for cell in pair] for pair in pairs]
            return sum(balance > amount for amount, balance in values) * 2 > len(values)
    return False
