from datetime import date

from tests.world import Bill, text_of


def test_in_a_dry_run_nothing_reaches_the_mail_server(world, mail_server):
    world.import_books(Bill("1001", "500.00"))

    assert world.chase() == 1
    assert (len(world.mail()), mail_server.messages) == (1, [])


def test_going_live_names_all_that_is_missing(world):
    refusal = world.refusal("go-live")

    assert all(need in refusal for need in ("postal address", "EMAIL_URL", "verified", "BASE_URL"))


def test_a_wrong_code_verifies_nothing(world, mail_server):
    world.run("verify-sender")

    assert "not the code" in world.refusal("verify-sender", "ABCDEF123456")
    assert not world.run("merchant")["sender_verified"]


def test_no_rehearsed_contact_counts_and_no_old_approval_is_sent(world, mail_server, go_live):
    world.import_books(Bill("1001", "500.00", due=-90))
    world.chase()
    world.move_to(date(2026, 3, 18))
    world.tick()
    assert world.drafts()[0]["stage"] == "firm"
    world.run("approve", "--all")

    go_live(lambda: text_of(mail_server.messages.pop()))

    assert world.tick()["sent"] == 0
    assert [draft["stage"] for draft in world.drafts()] == ["friendly"]
    assert world.chase() == 1
    assert "https://pay.example/p/" in text_of(mail_server.messages[0])
    assert len(world.mail()) == 1


def test_a_new_sending_address_must_be_verified_before_it_sends(world, live_by_smtp):
    world.import_books(Bill("1001", "500.00"))

    world.run("merchant", "email=someone@else.example")

    assert world.chase() == 0
    assert "verified sending address" in world.refusal("approve", world.draft().pk)


def test_a_rehearsed_clock_is_refused_once_a_merchant_is_live(world, live_by_smtp, settings):
    settings.DUNWELL_NOW = world.now

    assert "DUNWELL_NOW" in world.refusal("tick")


def test_once_live_no_command_runs_with_pay_links_that_lead_nowhere(world, live_by_smtp, settings):
    settings.DUNWELL_HAS_PUBLIC_URL = False

    assert "DUNWELL_BASE_URL" in world.refusal("tick")
