import re
from contextvars import Context
from datetime import date, time, timedelta

import pytest
from django.test import Client

from cases.models import WorkItem
from cases.promises import record_promise
from cases.worklist import assign_item
from outreach.tasks import sweep_replies
from reports.digest_tasks import send_digests
from tests.outreach.replies.test_effects import DESPAIR
from tests.outreach.slack.workspace import emails, local
from tests.portal.member import Member
from tests.world import HARBOR, Bill, text_of

THURSDAY, FRIDAY = date(2026, 3, 12), date(2026, 3, 13)

pytestmark = pytest.mark.usefixtures("tasks_run_at_once")


def digests_at(world, day, at=time(8, 5)):
    """The texts that this run sends, by reader."""
    before = {email["Message-ID"] for email in emails(world)}
    world.move_to(day, at)
    Context().run(send_digests)
    new = [email for email in emails(world) if email["Message-ID"] not in before]
    return {email["To"]: text_of(email) for email in new if "this digest" in text_of(email)}


def test_one_comes_each_morning_in_the_merchants_own_zone(world, new_world):
    tokyo = new_world(name="Sakura Paper", timezone="Asia/Tokyo")
    for one in (world, tokyo):
        one.import_books(Bill("INV-1", "480.00"))
        one.tick()

    assert list(digests_at(tokyo, THURSDAY)) == [tokyo.owner_email]
    assert digests_at(world, THURSDAY, time(7, 55)) == {}
    assert "1 draft waits for approval" in digests_at(world, THURSDAY)[world.owner_email]
    assert digests_at(world, THURSDAY, time(8, 20)) == {}
    assert list(digests_at(world, FRIDAY)) == [world.owner_email]


def test_a_quiet_morning_sends_nothing_and_later_news_is_told_once(world):
    assert digests_at(world, THURSDAY) == {}
    world.import_books(Bill("INV-1", "480.00"))
    world.pay("480.00", reference="INV-1")

    assert digests_at(world, THURSDAY, time(9)) == {}
    text = digests_at(world, date(2026, 3, 14))[world.owner_email]
    assert "$480.00 received since 12 March 2026, in 1 payment" in text
    assert digests_at(world, date(2026, 3, 15)) == {}


def test_it_tells_the_day_with_the_readers_own_work_first(world):
    ana = Member(world, "approver")
    world.import_books(
        Bill("INV-1", "480.00"),
        Bill("INV-2", "90.00", customer="Elm Dental"),
        Bill("INV-3", "70.00", customer="Fir Bakery", currency="EUR"),
    )
    world.chase()
    world.reply(DESPAIR)
    world.pay("70.00", currency="EUR", reference="INV-3")
    world.pay("13.13", payer="Nobody Known")
    item = WorkItem.objects.get(kind="unclaimed_money")
    assign_item(item_id=item.pk, user_id=ana.user.pk, **world.by_operator)
    elm = world.stored_case("Elm Dental")
    record_promise(case_id=elm.pk, pay_by=FRIDAY, amount=9000, **world.by_operator)

    texts = digests_at(world, THURSDAY)

    hers = texts[ana.user.email]
    assert "2 things need a person\n- Yours: Unclaimed money" in hers
    assert f"2 things need a person\n- Urgent, {HARBOR}" in texts[world.owner_email]
    assert "€70.00 and $13.13 received since yesterday, in 2 payments" in hers
    assert "3 messages rehearsed" in hers
    assert "Elm Dental: $90.00 by 13 March 2026" in hers
    assert {ana.request("get", local(url)).status for url in re.findall(r"http\S+", hers)} == {200}


def test_stale_books_are_named_until_a_member_turns_the_digest_off(world):
    viewer = Member(world, "viewer")
    world.import_books(Bill("INV-1", "480.00"))
    day = world.today + timedelta(days=7)
    assert digests_at(world, day) == {}
    assert "books are 8 days old" in digests_at(world, day + timedelta(days=1))[viewer.user.email]

    assert re.search(r'name="wants_digest"[^>]* checked', viewer.open("merchant-notices").html)
    assert "is saved" in viewer.post("merchant-notices", language="en")
    assert list(digests_at(world, day + timedelta(days=2))) == [world.owner_email]


def test_an_urgent_reply_pages_at_once_with_no_tick_or_digest(world):
    world.import_books(Bill("INV-1", "480.00"))
    world.reply(DESPAIR)

    [page] = emails(world)
    [link] = re.findall(r"http\S+", text_of(page))
    assert f"/m/{world.merchant.slug}/replies/" in link
    assert Member(world).request("get", local(link)).status == 200


def test_a_page_from_the_pay_link_leaves_with_the_sweep_even_if_no_tick_runs(world):
    world.import_books(Bill("INV-1", "480.00"))
    form = {"note": DESPAIR}
    Context().run(Client().post, f"/p/{world.stored_case().pay_token}/dispute", form)
    Context().run(sweep_replies)

    assert [page["Subject"] for page in emails(world)] == [f"Urgent: {HARBOR} needs a person"]
