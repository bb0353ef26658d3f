import pytest

from intake.readers.values import ContactRow
from tests.intake.readers.files import contacts

JO = ("jo@elm.example",)


@pytest.mark.parametrize(
    ("listing", "row"),
    [
        ("Customer,Email\nElm,Jo <JO@elm.example>\n", ContactRow(2, "Elm", emails=JO)),
        (
            """
            Customer Contact List
            Birch Joinery

            ,Customer full name,Phone numbers,Email,Full name,Bill address,Open balance
            ,Elm:Bar,Fax: 555 010 0199 Phone: (555) 010-0100,jo@elm.example,Jo Park,1 High St,9.00

            " Wednesday, March 11, 2026 09:14 AM GMT"
            """,
            ContactRow(5, "Elm", name="Jo Park", emails=JO, phone="(555) 010-0100", job="Bar"),
        ),
        (
            "*ContactName,AccountNumber,EmailAddress,FirstName,LastName,PORegion,POCountry,"
            "DueDateBillDay,DueDateSalesDay,DueDateSalesTerm,TaxNumber,BankAccountNumber\n"
            "Elm,E1,jo@elm.example,Jo,Park,Kent,United Kingdom,,20,OFFOLLOWINGMONTH,,\n",
            ContactRow(2, "Elm", "E1", "Jo Park", JO, country="GB", region="Kent"),
        ),
        (
            "Created Time,Contact ID,Display Name,Company Name,First Name,Last Name,EmailID,Status,"
            "Payment Terms,Opening Balance,Billing Country,Language Code,Contact Type\n"
            "2026-01-15,4600000000000020001,Elm,Elm GmbH,Jo,Park,jo@elm.example,Active,"
            "30,0.00,Deutschland,de,customer\n"
            "2026-01-15,4600000000000020002,Yew,,,,a@yew.example,Active,30,0.00,,,vendor\n",
            ContactRow(2, "Elm", "4600000000000020001", "Jo Park", JO, country="DE", language="de"),
        ),
        (
            "Organization,First Name,Last Name,Email,Country\n,Jo,Park,jo@elm.example,USA\n",
            ContactRow(2, "Jo Park", name="Jo Park", emails=JO, country="US"),
        ),
        (
            "Company,Contact,E-mail,Role,Time zone\nElm,Jo,jo@elm.example,CC,europe/paris\n",
            ContactRow(2, "Elm", name="Jo", emails=JO, role="copy", timezone="Europe/Paris"),
        ),
    ],
    ids=["typed", "quickbooks", "xero", "zoho", "freshbooks", "roles"],
)
def test_contact_exports(listing: str, row: ContactRow) -> None:
    found = contacts(listing)
    assert (found.rows, found.problems) == ([row], [])


def test_xeros_further_people_are_copied_only_if_marked() -> None:
    found = contacts(
        "ContactName,EmailAddress,Person1Email,Person1IncludeInEmail,Person2Email,"
        "Person2IncludeInEmail\nElm,jo@elm.example,al@elm.example,Yes,bo@elm.example,No\n"
    )
    assert [(r.emails, r.role) for r in found.rows] == [(JO, "to"), (("al@elm.example",), "copy")]


def test_a_malformed_email_is_a_problem_and_a_repeated_row_is_not() -> None:
    found = contacts("""
        Customer,Email
        Elm,jo@elm.example
        Oak,jo smith@oak.example
        Elm,jo@elm.example
        ,al@ash.example
    """)
    assert [row.customer for row in found.rows] == ["Elm"]
    assert [(p.row, p.customer) for p in found.problems] == [(3, "Oak"), (5, "")]
    assert '"jo smith@oak.example"' in found.problems[0].cause
