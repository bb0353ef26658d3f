import pytest

from tests.intake.readers.files import books, owed, xlsx

HEADER = "Customer,Invoice,Due Date,Open Balance\n"
GOOD = "Elm,1,2026-02-14,10.00\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Oak,2,2026-02-31,5.00", '"2026-02-31" is not a date'),
        ("Oak,2,soon,5.00", '"soon" is not a date'),
        ("Oak,2,,5.00", "due date is empty"),
        ("Oak,2,2026-02-14,about 5", '"about 5" is not an amount'),
        ("Oak,2,2026-02-14,NaN", '"NaN" is not an amount'),
        ("Oak,2,2026-02-14,", '"Open Balance" is empty'),
        ("Oak,2,2026-02-14,99999999999999999", "99999999999999999"),
        ("Oak,2,2026-02-14,1,234.50", "more cells than the header"),
        (",2,2026-02-14,5.00", "customer is empty"),
        ("O" * 201 + ",2,2026-02-14,5.00", "longer than 200"),
        (f"Oak,{'2' * 101},2026-02-14,5.00", "longer than 100"),
        ("Oak,2.93E+11,2026-02-14,5.00", "2.93E+11"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_read(row: str, cause: str) -> None:
    found = books(f"Debtors\n\n{HEADER}{GOOD}{row}\nAsh,3,2026-02-14,1.00\n")
    assert [item.customer for item in found.items] == ["Elm", "Ash"]
    (problem,) = found.problems
    assert problem.row == 5
    assert cause in problem.cause
    assert problem.number.startswith("2")


def test_a_row_with_another_separator_is_not_taken_for_a_heading() -> None:
    (problem,) = books(f"{HEADER}Oak;2;2026-02-14;5.00\n{GOOD}").problems
    assert (problem.row, "one cell" in problem.cause) == (2, True)


def test_a_total_in_unusual_words_is_no_customer() -> None:
    assert len(owed(HEADER + GOOD + "Total still to come in March,,,10.00\n")) == 1


def test_row_numbers_are_the_spreadsheets() -> None:
    text = HEADER + '"Elm\nHotels",1,2026-02-14,1\n\nOak,2,never,1\n'
    assert books(text).problems[0].row == 4
    rows = [[], [], ["", *HEADER.strip().split(",")], ["", "Oak", 2, "never", 1]]
    assert books(xlsx({"Sheet1": rows})).problems[0].row == 4


@pytest.mark.parametrize(
    "ending", ["Oak,9,2026-0", "Oak,9", "Oa", "Oak,9,2026-02-14,35", 'Oak,9,2026-02-14,"3,5']
)
def test_a_cut_off_last_row_is_a_problem(ending: str) -> None:
    found = books(HEADER + "".join(f"Elm,{n},2026-02-14,10.00\n" for n in range(3)) + ending)
    assert len(found.items) == 3
    assert [(p.row, "cut off" in p.cause) for p in found.problems] == [(5, True)]


def test_a_last_name_that_stops_in_mid_word_is_cut_off() -> None:
    rows = "Invoice,Balance,Customer\n1,5,Elm Hotels\n2,5,Oak\n3,5,Ash\n4,5,"
    assert "cut off" in books(rows + "Elm Hot").problems[0].cause
    assert books(rows + "Elm").problems == []


def test_a_grouped_report_that_stops_inside_a_group_is_cut_off() -> None:
    found = books("""
        ,Num,Due date,Open balance
        Elm
        ,1,2026-02-14,10.00
        Total for Elm,,,10.00
        Oak
        ,2,2026-02-14,10.00
    """)
    assert "cut off" in found.problems[0].cause


def test_a_wrong_total_names_both_sums() -> None:
    (problem,) = books(HEADER + GOOD + "Total,,,12.00\n").problems
    assert problem.row == 3
    assert problem.cause == "the file's total is 12.00, but the rows add up to 10.00"


def test_a_total_is_not_blamed_for_a_bad_row() -> None:
    for bad in ("Oak,2,2026-02-14,two", "Oak,2,never,2.00"):
        assert [p.row for p in books(f"{HEADER}{GOOD}{bad}\nTotal,,,12.00\n").problems] == [3]


def test_a_total_needs_no_label_and_may_be_one_for_each_currency() -> None:
    assert len(owed(HEADER + GOOD + ",,,10.00\n")) == 1
    assert books(HEADER + GOOD + ",,,11.00\n").problems
    mixed = HEADER + GOOD + "Oak,2,2026-02-14,€7.00\nTotal USD,,,10.00\nTotal EUR,,,7.00\n"
    assert {code: total.plain for code, total in books(mixed).totals.items()} == {
        "EUR": "7.00",
        "USD": "10.00",
    }
    assert books(mixed).problems == []


def test_buckets_must_add_up_to_their_row() -> None:
    (problem,) = books("Customer,Current,1 - 30,Total\nElm,1,2,9\n").problems
    assert (problem.customer, "3.00" in problem.cause) == ("Elm", True)


def test_an_exact_copy_of_a_row_counts_once() -> None:
    assert owed(HEADER + GOOD + GOOD) == ["Elm 1 2026-02-14 10.00"]
    assert owed(HEADER + GOOD + GOOD + "Total,,,20.00\n") == ["Elm 1 2026-02-14 10.00"]
    assert owed("Customer,Current,1 - 30\nElm,1,\nElm,1,\n") == ["Elm [None] 1.00"]


def test_two_equal_payments_both_count_when_the_total_shows_them() -> None:
    rows = HEADER + GOOD + "Elm,,,-2.00\n" * 2
    assert books(rows).totals["USD"].plain == "8.00"
    assert books(rows + "Total,,,6.00\n").totals["USD"].plain == "6.00"


def test_a_number_with_conflicting_figures_is_a_problem_for_one_customer_only() -> None:
    found = books(HEADER + GOOD + "Oak,1,2026-02-14,7.00\nElm,1,2026-02-14,11.00\n")
    assert [item.customer for item in found.items] == ["Oak"]
    (problem,) = found.problems
    assert (problem.row, problem.customer, problem.number) == (4, "Elm", "1")
    assert "row 2" in problem.cause


def test_a_cheque_that_shares_an_invoices_number_gives_it_up() -> None:
    assert owed("""
        Customer,Type,Num,Due Date,Open Balance
        Elm,Payment,1,,-3.00
        Elm,Invoice,1,2026-02-14,10.00
        Elm,Credit Note,C1,,2.00
    """) == ["Elm -3.00", "Elm 1 2026-02-14 10.00", "Elm C1 -2.00"]


def test_paid_void_and_zero_rows_are_settled_and_drafts_are_left_out() -> None:
    found = books("""
        Customer,Invoice,Due Date,Balance,Status
        Elm,1,2026-02-14,10,Paid
        Elm,2,,10,Voided
        Elm,3,2026-02-14,0,Sent
        Elm,4,2026-02-14,10,Draft
    """)
    assert (found.items, found.problems) == ([], [])
    assert [(i.number, i.outstanding.minor) for i in found.settled] == [
        ("1", 0),
        ("2", 0),
        ("3", 0),
    ]


def test_headers_with_no_rows_are_accepted() -> None:
    assert owed(HEADER) == []
    assert owed("Customer,Current,1 - 30,Total\n") == []


def test_a_part_paid_invoice_is_never_chased_for_its_gross() -> None:
    found = books("Client,Invoice,Due,Total,Status\nElm,1,2026-02-14,100,Partially Paid\n")
    assert found.items == []
    assert "Partially Paid" in found.problems[0].cause


def test_a_formula_never_calculated_does_not_settle_an_invoice() -> None:
    def sheet(paid_header: str) -> bytes:
        headers = ["Client", "Invoice", "Due", "Total", paid_header, "Balance"]
        return xlsx({"Sheet1": [headers, ["Elm", 1, "2026-02-14", 100, 40, "=D2-E2"]]})

    assert owed(sheet("Paid")) == ["Elm 1 2026-02-14 60.00"]
    assert "formula" in books(sheet("Notes")).problems[0].cause


def test_one_id_has_one_name() -> None:
    rows = [("7", "ELM corp"), ("7", "Elm Hotels"), ("7", "Elm Hotels"), ("8", "Oak")]
    text = "".join(f"{id_},{name},{n},2026-02-14,1\n" for n, (id_, name) in enumerate(rows))
    found = books("Customer ID," + HEADER + text)
    assert [(i.customer_id, i.customer) for i in found.items] == [
        *[("7", "Elm Hotels")] * 3,
        ("8", "Oak"),
    ]


def test_ids_that_a_spreadsheet_rounded_never_merge_customers() -> None:
    found = books(f"Customer ID,{HEADER}4.6E+18,{GOOD}4.6E+18,Oak,2,2026-02-14,1\n")
    assert [(i.customer_id, i.customer) for i in found.items] == [("", "Elm"), ("", "Oak")]


def test_text_is_cleaned() -> None:
    text = HEADER + '" Cafe\u0301\x00\r\n\tZoe\u200b ",="007",2026-02-14,1\n'
    assert owed(text.encode()) == ["Café Zoe 007 2026-02-14 1.00"]


def test_a_malformed_email_is_dropped_with_a_note() -> None:
    found = books(f'Email,{HEADER}"Park, Jo <Jo@elm.example>; ap@elm.example, ap@elm",{GOOD}')
    assert found.items[0].emails == ("jo@elm.example", "ap@elm.example")
    assert '"ap@elm"' in found.notes[0]
