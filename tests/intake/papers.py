"""Small contracts and invoices, and a model that answers from a script."""

import io
import json
from textwrap import dedent, wrap

import pypdfium2 as pdfium
from reportlab.pdfgen.canvas import Canvas

from agents.asking import Completion

AGREEMENT = dedent("""\
    SERVICES AGREEMENT

    This Agreement is made on January 5, 2026 between Northwind Supply Inc. ("Provider") and
    Harbor Cafe, LLC, an Oregon company ("Client").

    1. Fees. Client shall pay each invoice within thirty (30) days of its date. Overdue amounts
    bear interest at one and one-half percent (1.5%) per month.

    2. Amendment. This Agreement may be amended only in writing.

    3. Disputes. This Agreement is governed by the laws of the State of California. Any dispute
    shall be settled by binding arbitration before JAMS in San Diego, California.
    """)
DEPOSIT = "\n4. Deposit. A deposit of 30% of the fee is due on signing.\n"
AMENDMENT = dedent("""\
    FIRST AMENDMENT TO SERVICES AGREEMENT

    This Amendment is made on February 9, 2026 between Northwind Supply Inc. and Harbor Cafe LLC.
    Section 1 is amended so that invoices are payable within 45 days instead of 30 days.
    The arbitration clause in Section 3 is deleted.
    """)


def pdf(*pages, **settings):
    """In a page's text, `|` starts the next of four columns."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True, **settings)
    for page in pages:
        canvas.setFont("Helvetica", 9)
        rows = [line.split("|") for line in dedent(page).splitlines()]
        # Column by column, as many programs draw: only the layout ties a value to its label.
        for column in range(4):
            for number, row in enumerate(rows):
                if column < len(row):
                    canvas.drawString(40 + 135 * column, 800 - 13 * number, row[column].strip())
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def contract_pdf(text):
    return pdf("\n".join(line for part in text.split("\n\n") for line in [*wrap(part, 90), ""]))


def invoice_pdf(
    number="INV-1001", buyer="Harbor Cafe LLC", total="1,000.00", due="March 1, 2026", below=""
):
    return pdf(f"""
        Northwind Supply|||INVOICE
        Bill to||Invoice no.|{number}
        {buyer}||Date|January 30, 2026
        4 Pier Road||{f"Due date|{due}" if due else ""}
        Description|Quantity|Price|Total
        Fitting out|1|{total}|{total}
        ||Total|${total}
        {below}
        """)


def scan():
    return pdf("Scanned by Office Copier")


def with_attachment(data, name, content):
    document, buffer = pdfium.PdfDocument(data), io.BytesIO()
    document.new_attachment(name).set_data(content)
    document.save(buffer)
    document.close()
    return buffer.getvalue()


def ubl(root="Invoice", number="U-7", total="119.00", payable="119.00", buyer="Harbor Cafe LLC"):
    schema = "urn:oasis:names:specification:ubl:schema:xsd"
    return f"""<?xml version="1.0"?>
        <{root} xmlns="{schema}:{root}-2" xmlns:a="{schema}:CommonAggregateComponents-2"
            xmlns:b="{schema}:CommonBasicComponents-2">
          <b:ID>{number}</b:ID><b:IssueDate>2026-02-01</b:IssueDate>
          <b:DocumentCurrencyCode>USD</b:DocumentCurrencyCode>
          <a:OrderReference><b:ID>PO-1</b:ID></a:OrderReference>
          <a:AccountingCustomerParty><a:Party><a:PartyName><b:Name>{buyer}</b:Name>
          </a:PartyName></a:Party></a:AccountingCustomerParty>
          <a:PaymentTerms><b:Note>Net 14</b:Note></a:PaymentTerms>
          <a:LegalMonetaryTotal><b:TaxInclusiveAmount>{total}</b:TaxInclusiveAmount>
          <b:PayableAmount>{payable}</b:PayableAmount></a:LegalMonetaryTotal>
        </{root}>""".encode()


def cii(type_code="380"):
    return f"""<r:CrossIndustryInvoice xmlns:r="urn:r" xmlns="urn:ram">
        <r:ExchangedDocument><ID>FA-9</ID><TypeCode>{type_code}</TypeCode>
          <IssueDateTime><DateTimeString format="102">20260201</DateTimeString></IssueDateTime>
        </r:ExchangedDocument>
        <r:SupplyChainTradeTransaction>
          <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Nord</Name></SellerTradeParty>
            <BuyerTradeParty><Name>Café du Port</Name></BuyerTradeParty>
          </ApplicableHeaderTradeAgreement>
          <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
            <SpecifiedTradePaymentTerms><DueDateDateTime>
              <DateTimeString format="102">20260303</DateTimeString>
            </DueDateDateTime></SpecifiedTradePaymentTerms>
            <SpecifiedTradeSettlementHeaderMonetarySummation>
              <GrandTotalAmount>600.00</GrandTotalAmount>
              <TotalPrepaidAmount>150.00</TotalPrepaidAmount>
            </SpecifiedTradeSettlementHeaderMonetarySummation>
          </ApplicableHeaderTradeSettlement>
        </r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>""".encode()


def saved(world, content, name="paper"):
    path = world.home / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


class ScriptedModel:
    """Gives its answers in turn. A string is a failure."""

    name = "scripted"

    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    def complete(self, question):
        self.questions.append(question)
        answer = self.answers.pop(0)
        if isinstance(answer, str):
            return Completion("", failure=answer)
        return Completion(json.dumps(answer), tokens_in=100, tokens_out=10)
