from payments.models import Receipt
from reports.figures import work_out
from tests.portal.member import Member
from tests.world import Bill


def tally(world):
    figures = work_out("USD", now=world.now)
    return figures.by_itself, figures.actions


def statement(world, words, amount):
    text = f"Date,Description,Debit,Credit\n{world.today},{words},,{amount}\n"
    world.run("import", world.file(text))


def test_imports_ticks_and_drafts_are_not_actions(world):
    world.import_books(Bill("INV-701", "400.00"))

    assert world.tick()["drafted"] == 1
    assert tally(world) == (0, 0)


def test_a_message_counts_once_by_who_approved_or_rejected_it(world):
    others = (Bill(f"{name}-1", "90.00", customer=name) for name in ("Pier", "Mill"))
    world.import_books(Bill("INV-701", "400.00"), *others)
    world.run("policy", "auto_send=friendly", "--customer", "Pier")
    world.tick()
    assert tally(world) == (1, 1)

    world.run("reject", world.drafts()[0]["id"])
    world.chase()
    assert tally(world) == (1, 3)


def test_a_reply_that_waits_for_a_person_is_not_autonomous(world):
    world.import_books(Bill("INV-701", "400.00"))

    world.reply("We will pay in full on March 20, 2026.")
    assert tally(world) == (1, 1)

    world.reply("We dispute this invoice. The goods arrived damaged.")
    assert tally(world) == (1, 2)


def test_a_receipt_is_autonomous_only_if_nobody_entered_assigned_or_undid_it(world):
    world.import_books(Bill("INV-701", "400.00"), Bill("INV-702", "100.00"))

    statement(world, "HARBOR CAFE INV-701", "400.00")
    assert tally(world) == (1, 1)

    statement(world, "SOMEONE ELSE", "13.00")
    world.pay("100.00", reference="INV-702")
    assert tally(world) == (1, 3)

    Member(world).post("receipt-unmatch", Receipt.objects.get(amount=400_00), reason="Not theirs.")
    assert tally(world) == (0, 3)


def test_actions_older_than_90_days_drop_out(world):
    world.import_books(Bill("INV-701", "400.00"))
    world.chase()

    world.wait(days=89)
    assert tally(world) == (0, 1)
    world.wait(days=1)
    assert tally(world) == (0, 0)
