from email import message_from_bytes, policy

import pytest

from tests.backoffice.staff import Staff
from tests.payments.money import collect, deposit
from tests.payments.test_statements import statement
from tests.world import HARBOR, Bill, text_of


@pytest.fixture(autouse=True)
def _books(world):
    world.import_books(Bill("INV-1001", "100.00", due=-20), Bill("INV-1002", "250.00"))


def notices(world):
    world.tick()
    files = (world.home / "notices").glob("*.eml")
    return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


def test_each_member_gets_one_notice_in_the_language_that_they_chose(world):
    people = {role: Staff(world.member(role)) for role in ("viewer", "approver", "owner")}
    for person, language in zip(people.values(), ("zh", "both", "off"), strict=True):
        assert "is saved" in person.post("merchant-notices", world.merchant, language=language)

    for _ in range(2):
        collect(world, 150, "INV-1001", "INV-1002")

    sent = notices(world)
    texts = {notice["To"]: text_of(notice) for notice in sent}
    english, chinese = texts[world.owner_email], texts[people["viewer"].user.email]
    assert len(sent) == 3
    assert english.startswith(
        f"$150.00 arrived from {HARBOR} by card on March 11, 2026.\n"
        "- Invoice INV-1001: $100.00 paid, now settled\n"
        "- Invoice INV-1002: $50.00 paid, $200.00 still open\n"
        "They still owe $200.00 in all.\n"
    )
    assert chinese.startswith(
        f"2026年3月11日，收到 {HARBOR} 通过银行卡支付的 US$150.00。\n"
        "- 账单 INV-1001：本次核销 US$100.00，已结清\n"
        "- 账单 INV-1002：本次核销 US$50.00，尚欠 US$200.00\n"
        "该客户目前共有 US$200.00 未结清。\n"
    )
    assert texts[people["approver"].user.email] == f"{english}\n----\n\n{chinese}"


def test_a_statement_gives_one_short_summary_and_its_repeat_gives_none(world):
    lines = [(HARBOR, "INV-1001", "110.00"), *((f"Payer {n}", "", "1.00") for n in range(29))]

    for _ in range(2):
        statement(world, *lines)

    [notice] = notices(world)
    assert notice["Subject"] == "30 payments received, $139.00 in all"
    assert all(words in text_of(notice) for words in ("$10.00 too much", "And 10 more."))


def test_a_batch_gives_one_notice_and_its_deposit_a_payout_or_pending_money_none(world):
    deposit(world, (HARBOR, "1", 100, "INV-1001"), (HARBOR, "2", 250, "INV-1002"))

    statement(world, ("", "DEPOSIT", "350.00"), ("STRIPE", "PAYOUT", "90.00"))
    collect(world, 5, is_pending=True)

    [notice] = notices(world)
    assert all(words in text_of(notice) for words in ("by cheque", "They now owe nothing"))
