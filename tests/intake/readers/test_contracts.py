import pytest

from cases.terms import TermName
from intake.readers.values import ContractFile
from tests.intake.papers import AGREEMENT, AMENDMENT, contract_pdf
from tests.intake.readers.files import books, read

OPENING = (
    "SERVICE AGREEMENT\n\nThis Agreement is between Elm Ltd and Oak LLC. The parties agree:\n\n"
)


def terms(content):
    found = read(content)
    assert isinstance(found, ContractFile)
    return {name.value: str(term.value) for name, term in found.reading.terms.items()}


def term(name, clause):
    return terms(OPENING + clause).get(name)


@pytest.mark.parametrize(
    "content",
    [
        AGREEMENT,
        contract_pdf(AGREEMENT),
        AGREEMENT.replace("\n", "\r\n").encode("utf-16"),
        " ".join(AGREEMENT.split()),
        AGREEMENT.replace("\n", "\n\n"),
    ],
    ids=["text", "pdf", "windows", "one line", "double spaced"],
)
def test_a_contract_gives_its_terms_parties_and_passages(content):
    assert terms(content) == {
        "payment_days": "30",
        "late_fee": "1.5% a month",
        "governing_law": "California",
        "arbitration": "JAMS in San Diego, California",
    }
    found = read(content)
    assert found.reading.parties == ("Northwind Supply Inc.", "Harbor Cafe, LLC")
    assert (str(found.dated), found.reading.amendments) == ("2026-01-05", ())
    passage = found.reading.terms[TermName.PAYMENT_DAYS].passage
    assert passage == "Client shall pay each invoice within thirty (30) days of its date."


@pytest.mark.parametrize(
    ("clause", "place"),
    [
        ("New York law governs this Agreement.", "New York"),
        ("THIS AGREEMENT IS GOVERNED BY THE LAWS OF THE STATE OF WEST VIRGINIA.", "West Virginia"),
        ("It shall be construed in accordance with English law.", "England and Wales"),
        ("These terms are subject to Scots law.", "Scotland"),
        ("Governing law: Commonwealth of Massachusetts", "Massachusetts"),
        ("Governing Law: TX", "Texas"),
        ("Governing Law. The laws of the State of Michigan.", "Michigan"),
        ("Georgia law, in all respects, controls this Agreement.", "Georgia"),
        ("The laws of the United States and of the State of Ohio govern it.", "Ohio"),
        ("It is governed by the laws in force in New South Wales, Australia.", "New South Wales"),
        (
            "It is governed by the laws of the People's Republic of China.",
            "People's Republic of China",
        ),
        ("It is governed by the laws of Hong Kong, China.", "Hong Kong"),
        ("It is made in Utah and is governed by the laws of that state.", "Utah"),
        ("Oak is organized under the laws of Delaware. Iowa law shall apply.", "Iowa"),
        (
            "Washington, D.C. law governs, and the courts of Maryland hear it.",
            "District of Columbia",
        ),
        ("This contract will be interpreted under New Mexico law.", "New Mexico"),
        ("Es gilt das Recht der Bundesrepublik Deutschland.", "Germany"),
        ("Le présent contrat est régi par le droit français.", "France"),
        ("Oak, a corporation organized under the laws of Delaware, is subject to audit.", None),
        ("Each party shall comply with the laws of California that apply to it.", None),
        ("The courts of Texas have jurisdiction.", None),
    ],
)
def test_governing_law(clause, place):
    assert term("governing_law", clause) == place


@pytest.mark.parametrize(
    ("clause", "days"),
    [
        ("Payment terms: Net 15.", "15"),
        ("Terms are 2/10, net 45.", "45"),
        ("Invoices are due upon receipt.", "0"),
        ("You'll pay us within 14 days of getting our invoice.", "14"),
        ("Client has twenty-one days to pay each invoice.", "21"),
        ("Fees are payable no later than sixty (60) calendar days following receipt.", "60"),
        ("The balance is due within 10 days of completion.", "10"),
        ("Payment is due within 7 days.", "7"),
        ("Invoices are payable within two weeks.", "14"),
        ("We shall invoice within 5 days of month end, and Oak shall pay within 20 days of the "
         "invoice.", "20"),
        ("Oak must dispute an invoice within 10 days. Invoices are due in 30 days.", "30"),
        ("A 2% discount applies if paid within 10 days. Invoices are due in 40 days.", "40"),
        ("Oak shall pay all undisputed invoices, including taxes, within one hundred twenty (120) "
         "days of receipt.", "120"),
        ("Invoices not paid within 30 days incur a late fee of $25.", "30"),
        ("Invoices are due on receipt. Invoices unpaid after 30 days accrue 1% a month.", "0"),
        ("Rechnungen sind innerhalb von 14 Tagen zahlbar.", "14"),
        ("Either party may terminate on 30 days' notice, and fees paid are kept.", None),
        ("Elm may terminate if Oak fails to pay within 15 days after notice of default.", None),
        ("Any underpayment that an audit shows shall be paid within 10 days.", None),
        ("Elm shall refund the payment within 14 days of cancellation.", None),
        ("Full payment is due 14 days before the event.", None),
    ],
)  # fmt: skip
def test_payment_days(clause, days):
    assert term("payment_days", clause) == days


@pytest.mark.parametrize(
    ("clause", "fee"),
    [
        ("Late payments accrue interest at 1½% per month (18% per annum).", "1.5% a month"),
        ("Past-due sums bear interest at the lesser of twelve percent (12%) per annum or the "
         "highest lawful rate.", "12% a year"),
        ("A monthly finance charge of 2 percent applies to unpaid balances.", "2% a month"),
        ("A one-time late fee of 5% is added to any overdue invoice.", "5% once"),
        ("Late Payment. Interest of 1.5% per month applies.", "1.5% a month"),
        ("Late sums bear interest at the lesser of 1% a month or prime plus 5%.", "1% a month"),
        ("Overdue invoices accrue 1% a month.", "1% a month"),
        ("If you pay late, we will add 1.25% per month.", "1.25% a month"),
        ("Late payments will incur a $35 fee.", "35.00 USD once"),
        ("There is a late charge of £10 per week.", "10.00 GBP a week"),
        ("Interest on overdue sums runs at 4% a year above the Bank of England base rate.",
         "prime + 4%"),
        ("Sums not paid when due bear interest at the prime rate plus two percent (2%).",
         "prime + 2%"),
        ("We may claim interest under the Late Payment of Commercial Debts (Interest) Act 1998.",
         "statutory interest"),
        ("Interest of one-half of one percent a month runs from the due date.", "0.5% a month"),
        ("A late fee of $25 or 1.5% per month, whichever is greater, applies.", "1.5% a month"),
        ("Late payments bear interest at the highest rate that the law allows.", None),
        ("Elm pays a penalty of 2% for late delivery.", None),
        ("A fee of 3% applies to card payments.", None),
        ("No late fees apply. A $30 fee applies to a returned check.", None),
    ],
)  # fmt: skip
def test_late_fee(clause, fee):
    assert term("late_fee", clause) == fee


@pytest.mark.parametrize(
    ("clause", "arbitration"),
    [
        ("Disputes go to binding arbitration.", "yes"),
        ("Any claim shall be finally settled under the Rules of Arbitration of the ICC. The seat "
         "of arbitration shall be Geneva.", "International Chamber of Commerce in Geneva"),
        ("If the parties cannot settle a dispute, it shall be referred to a single arbitrator in "
         "Leeds.", "yes in Leeds"),
        ("Any dispute not resolved by mediation will be resolved by arbitration in Austin, Texas "
         "under the AAA rules.", "American Arbitration Association in Austin, Texas"),
        ("Disputes shall be resolved in court, and not by arbitration.", None),
        ("Neither party is required to arbitrate any dispute.", None),
        ("Disputes may be submitted to non-binding arbitration.", None),
        ("No claim, suit or arbitration is pending against Oak.", None),
        ("The winner of any litigation or arbitration of a dispute is entitled to its fees.", None),
    ],
)  # fmt: skip
def test_arbitration(clause, arbitration):
    assert term("arbitration", clause) == arbitration


@pytest.mark.parametrize(
    ("clause", "percent"),
    [
        ("A non-refundable deposit of fifty percent (50%) is required.", "50"),
        ("Oak pays 25% upon signing, 25% at the midpoint and 50% on delivery.", "25"),
        ("Oak pays 60% on completion, after a 40% down payment.", "40"),
        ("Half of the fee is due up front.", "50"),
        ("Deposit: $1,200 (20% of the total)", "20"),
        ("The total is $8,000. A deposit of $2,000 is due on signing.", "25"),
        ("Thirty percent of the price is payable before work begins.", "30"),
        ("A 35% deposit is due on signing, and late balances bear interest at 2% a month.", "35"),
        ("The security deposit is 10% of the rent.", None),
        ("Fees are paid monthly in advance, and rise by 3% a year.", None),
        ("No deposit is required, and 100% is due on delivery.", None),
    ],
)
def test_deposit(clause, percent):
    assert term("deposit_percent", clause) == percent


@pytest.mark.parametrize(
    "amendment",
    [
        "Amendment No. 1\n\nThe payment term is changed from 30 days to 45 days.",
        'ADDENDUM\n\nSection 1 is amended by replacing "thirty (30) days" with "forty-five (45) '
        'days" for payment.',
        "Amendment dated March 2, 2026\nInvoices are now payable Net 45.",
        "Amendment 1\nFees are now due in 60 days.\n\nAmendment 2\nInvoices are due in 45 days.",
        AMENDMENT,
    ],
)
def test_a_later_amendment_in_the_same_file_wins(amendment):
    found = terms(f"{AGREEMENT}\n{amendment}")
    assert (found["payment_days"], found["late_fee"]) == ("45", "1.5% a month")


def test_an_amendment_can_strike_a_term_out():
    assert terms(f"{AGREEMENT}\n{AMENDMENT}")["arbitration"] == "None"
    assert read(AMENDMENT).reading.is_amendment
    assert not read(f"{AGREEMENT}\n{AMENDMENT}").reading.is_amendment


@pytest.mark.parametrize(
    ("opening", "parties"),
    [
        ("This Agreement is between Smith and Sons Ltd (we) and Oak & Ash (you).",
         ("Smith and Sons Ltd", "Oak & Ash")),
        ("Client: Oak Dental\nContractor: Jo Reyes\nThis Agreement binds the parties.",
         ("Oak Dental", "Jo Reyes")),
        ("This Agreement is by and between Elm Co., a Maine company, and Ash Inc. d/b/a Oak Bar.",
         ("Elm Co.", "Ash Inc.", "Oak Bar")),
    ],
)  # fmt: skip
def test_parties(opening, parties):
    assert read(f"{opening}\n\nClient shall pay Net 30.").reading.parties == parties


def test_a_table_that_mentions_a_contract_is_still_a_table():
    note = "This agreement between the parties shall be governed by Net 30"
    assert books(f"Customer,Invoice,Due,Balance,Note\nElm,1,2026-02-14,3,{note}\n").items
    assert books(f"Open Invoices\nElm\nAll dates\nCustomer,Balance,Note\nElm,3,{note}\n").items
