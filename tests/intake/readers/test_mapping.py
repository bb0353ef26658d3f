from tests.intake.readers.files import books, contacts, owed, refusal, xlsx

FINNISH = "Avoimet laskut\n\nAsiakas,Lasku,Eräpäivä,Avoinna\nElm,1,2026-02-14,10.00\n"
MAPPING = {"customer": "asiakas", "number": "Lasku", "due": "Eräpäivä", "outstanding": "Avoinna"}
LISTING = "Customer,Invoice,Due,Amount,Balance\nElm,1,2026-02-14,100,60\n"


def test_unknown_headers_are_listed_with_the_way_to_map_them() -> None:
    message = refusal(FINNISH)
    assert '"Asiakas", "Lasku", "Eräpäivä", "Avoinna"' in message
    assert "--map FIELD=HEADER" in message


def test_a_mapping_is_remembered_for_the_same_headers() -> None:
    first = books(FINNISH, columns=MAPPING)
    remembered = {first.headers_key: first.columns}
    reordered = "LASKU,asiakas,Avoinna,Eräpäivä\n2,Oak,5.00,2026-02-15\n"
    assert owed(reordered, remembered=remembered) == ["Oak 2 2026-02-15 5.00"]
    assert owed(reordered, remembered=remembered, columns={"number": ""}) == ["Oak 2026-02-15 5.00"]


def test_a_person_corrects_or_unmaps_a_column() -> None:
    assert owed(LISTING, columns={"outstanding": "Amount"}) == ["Elm 1 2026-02-14 100.00"]
    assert "outstanding" not in books(LISTING, columns={"outstanding": ""}).columns
    unnamed = ",Invoice,Due,Balance\nElm,1,2026-02-14,60\n"
    assert owed(unnamed, columns={"customer": "column A"}) == ["Elm 1 2026-02-14 60.00"]


def test_a_person_can_vouch_that_amounts_are_owed() -> None:
    assert owed("Name,Total\nElm,3\n", columns={"outstanding": "Total"}) == ["Elm [None] 3.00"]


def test_a_contacts_file_can_be_mapped() -> None:
    mapping = {"customer": "Asiakas", "email": "Posti"}
    (row,) = contacts("Asiakas,Posti\nElm,ap@elm.example\n", columns=mapping).rows
    assert (row.customer, row.emails) == ("Elm", ("ap@elm.example",))


def test_a_wrong_field_or_header_is_refused_with_the_right_ones() -> None:
    assert "outstanding" in refusal(LISTING, columns={"owed": "Balance"})
    assert '"Amount", "Balance"' in refusal(LISTING, columns={"outstanding": "Open"})


def test_layout_follows_the_report_not_its_options() -> None:
    layout = books(LISTING).layout
    assert books("BALANCE,Email,due,customer ,INVOICE\n60,,2026-02-14,Elm,1\n").layout == layout
    assert books(xlsx({"S": [row.split(",") for row in LISTING.split()]})).layout == layout
    summary = books("Customer,Current,1 - 30,Total\nElm,1,2,3\n").layout
    assert books("Customer,1 - 15,16 - 45,> 45\nElm,1,2,3\n").layout == summary
    other = books("Client Name,Num,Due,Open Balance\nElm,1,2026-02-14,60\n").layout
    assert len({layout, summary, other}) == 3
