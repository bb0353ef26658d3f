import pytest

from compliance.refusal import Refusal
from payments.models import ChequeBatch, Receipt
from payments.receipts import assign_receipt
from tests.payments.money import collect, deposit, received_net, reverse
from tests.payments.test_receipts import allocations
from tests.payments.test_statements import statement
from tests.world import HARBOR, Bill

ALDER, BIRCH = "Alder Inn", "Birch Bakery"
CHEQUES = [(HARBOR, "5001", 100, "INV-1001"), (ALDER, "77", 200, ""), (BIRCH, "310", 40, "")]
LUMP = ("", "DEPOSIT", "340.00")
SINGLY = {
    "numbered": [("", f"CHECK 00{number}", f"{dollars}.00") for _, number, dollars, _ in CHEQUES],
    "named": [(payer.upper(), memo, f"{dollars}.00") for payer, _, dollars, memo in CHEQUES],
    "bare": [("", "MOBILE DEPOSIT", f"{dollars}.00") for _, _, dollars, _ in CHEQUES],
}


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(
        Bill("INV-1001", "100.00", due=-20),
        Bill("INV-1002", "340.00"),
        Bill("INV-2001", "200.00", customer=ALDER),
        Bill("INV-3001", "40.00", customer=BIRCH),
    )
    yield
    assert world.run("verify")["ok"]


def owed(world):
    return {case["customer"]: case["outstanding"] for case in world.run("cases")}


def counted_once(world):
    return (received_net(), owed(world), world.worklist()) == (340, {HARBOR: "340.00"}, [])


@pytest.mark.parametrize(
    "words", ["DEPOSIT", "", "COUNTER CREDIT", "DEPOSIT ID NUMBER 1002", "CHQ DEP 000123"]
)
def test_the_banks_lump_adds_nothing_and_is_shown_with_what_its_cheques_paid(world, words):
    deposit(world, *CHEQUES)
    world.wait(days=2)

    for _ in range(2):
        [line] = statement(world, ("", words, "340.00"), day="2026-03-13")

        assert (line["amount"], line["settlement"], line["unallocated"]) == (
            "340.00",
            "FULL",
            "0.00",
        )
        assert allocations(line) == {
            "INV-1001": "100.00",
            "INV-2001": "200.00",
            "INV-3001": "40.00",
        }
    assert counted_once(world)


def test_a_lump_that_waited_unclaimed_is_taken_up_by_its_batch(world):
    [before] = statement(world, LUMP)
    assert world.worklist() == ["unclaimed_money"]

    deposit(world, *CHEQUES)

    assert statement(world, LUMP)[0]["id"] == before["id"]
    assert counted_once(world)


def test_a_lump_that_a_person_already_shared_out_stops_its_batch(world):
    [line] = statement(world, LUMP)
    shares = {world.invoice("INV-2001").pk: 200_00}
    assign_receipt(receipt_id=int(line["id"]), amounts=shares, **world.by_operator)

    with pytest.raises(Refusal, match="undo its match first"):
        deposit(world, *CHEQUES)

    deposit(world, *CHEQUES, is_another_deposit=True)
    assert received_net() == 680


@pytest.mark.parametrize("style", SINGLY)
@pytest.mark.parametrize("is_statement_first", [False, True])
def test_cheques_that_the_bank_lists_singly_count_once(world, style, is_statement_first):
    if is_statement_first:
        statement(world, *SINGLY[style])
    batch = deposit(world, *CHEQUES)

    lines = statement(world, *SINGLY[style])

    assert [line["customer"] for line in lines] == [HARBOR, ALDER, BIRCH]
    assert (batch.receipts.count(), counted_once(world)) == (3, True)


@pytest.mark.parametrize(
    "formats",
    [
        ([LUMP], [("", "BRANCH CHECK DEP 4471", "340.00")]),
        ([LUMP], SINGLY["numbered"]),
        (SINGLY["named"], [LUMP]),
        (SINGLY["numbered"], SINGLY["named"]),
        ([SINGLY["numbered"][1], ("", "DEPOSIT", "140.00")],),
    ],
)
def test_the_same_deposit_in_another_format_adds_nothing(world, formats):
    deposit(world, *CHEQUES)
    world.wait(days=1)

    for lines in formats * 2:
        assert len(statement(world, *lines, day="2026-03-12")) == len(lines)

    assert counted_once(world)


@pytest.mark.parametrize(
    "lines", [[LUMP], [("", "DEPOSIT", "140.00")], SINGLY["numbered"], SINGLY["bare"]]
)
def test_a_cheque_reversed_meanwhile_is_not_brought_back_by_the_deposit(world, lines):
    reverse(world, deposit(world, *CHEQUES).receipts.get(payer=ALDER))

    statement(world, *lines)

    assert (received_net(), owed(world)) == (140, {HARBOR: "340.00", ALDER: "200.00"})


def test_a_bounced_cheque_can_be_deposited_again_or_made_good_by_transfer(world):
    batch = deposit(world, *CHEQUES)
    for payer in (ALDER, BIRCH):
        reverse(world, batch.receipts.get(payer=payer))
    world.wait(days=2)

    deposit(world, CHEQUES[1])
    statement(world, (BIRCH, "", "40.00"), ("", "CHECK 77", "200.00"), day="2026-03-13")

    assert (received_net(), owed(world)) == (340, {HARBOR: "340.00"})


@pytest.mark.parametrize(
    "transfer",
    [
        (HARBOR, "", "340.00"),
        ("", "DEPOSIT INV-1002", "340.00"),
        ("", "DEPOSIT HARBOR CAFE", "340.00"),
        ("", "ACH DEPOSIT 99812", "340.00"),
        ("PAYABLES HUB", "Deposit for the refit", "340.00"),
    ],
)
@pytest.mark.parametrize("is_statement_first", [False, True])
def test_a_transfer_that_equals_the_batch_is_not_swallowed(world, transfer, is_statement_first):
    if is_statement_first:
        statement(world, transfer)
    deposit(world, *CHEQUES)

    statement(world, transfer)
    assert received_net() == 680

    _, lump = statement(world, transfer, LUMP)
    assert (received_net(), len(lump["cheques"])) == (680, 3)


def test_a_transfer_that_equals_one_cheque_is_another_payment(world):
    deposit(world, *CHEQUES)

    statement(world, (ALDER, "WIRE", "200.00"), ("Stranger Ltd", "", "40.00"))

    assert received_net() == 580


def test_two_batches_of_one_day_may_be_one_deposit_but_a_second_deposit_is_new_money(world):
    deposit(world, *CHEQUES[:2])
    deposit(world, CHEQUES[2])

    first, second = statement(world, LUMP, LUMP)

    assert (len(first["cheques"]), second["settlement"], received_net()) == (3, "UNMATCHED", 680)


def test_a_cheque_recorded_by_hand_with_its_number_joins_the_batch(world):
    world.pay("200.00", payer=ALDER, reference="Cheque no. 77")

    deposit(world, *CHEQUES)
    statement(world, LUMP)

    assert counted_once(world)


def test_the_same_cheque_in_a_second_batch_refuses_all_of_it(world):
    deposit(world, CHEQUES[1])

    with pytest.raises(Refusal, match=r"Cheque 2: No\. 0077 is already in the batch of"):
        deposit(world, CHEQUES[0], ("ALDER INN", "0077", 200, ""))

    assert (ChequeBatch.objects.count(), received_net()) == (1, 200)


@pytest.mark.parametrize("method", ["card", "ach", "usdc"])
def test_a_bank_line_is_never_taken_for_money_that_a_provider_collected(world, method):
    collected = collect(world, 100, "INV-1001", method=method)

    [line] = statement(world, (HARBOR, "", "100.00"))

    assert (line["id"] != str(collected.pk), Receipt.objects.count()) == (True, 2)
