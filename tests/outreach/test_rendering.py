import pytest

from tests.world import Bill, text_of


@pytest.mark.parametrize(
    "name",
    [
        "<script>alert(1)</script> & Sons",
        "{total} {{ pay_link }} Ltd",
        "Police Supply Co",
        "Amazon.com Services",
        "Sue Lawyer & Bailiff LLP",
        "1-800 $99 Store",
        "北京咖啡有限公司",
    ],
)
def test_a_name_stays_text_and_never_trips_the_guard(world, name):
    world.import_books(Bill("2960623488", "500.00", customer=name, email="ap@x.example"))

    assert world.chase() == 1

    [message] = world.mail()
    assert f"Hello {name}," in text_of(message)
    assert "<script>" not in message.get_body(["html"]).get_content()


def test_a_message_carries_the_merchants_identity_and_no_bank_details(world):
    world.run(
        "merchant",
        'name=Nord, "Süd" & Co\nBcc: x@y.example',
        "postal_address=1 Quay Street\nPortland",
        "phone=207 555 0142",
        "bank_details=Routing 011000015",
    )
    world.import_books(Bill("1001", "500.00"))

    world.chase()

    [message] = world.mail()
    [sender] = message["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (
        'Nord, "Süd" & Co Bcc: x@y.example',
        world.owner_email,
    )
    assert message["Bcc"] is None
    assert "1 Quay Street, Portland · 207 555 0142" in text_of(message)
    assert message["List-Unsubscribe"] == f"<{world.case()['pay_link']}/stop>"
    assert "011000015" not in text_of(message) + message.get_body(["html"]).get_content()


def test_a_very_long_list_is_cut_but_its_total_is_whole(world):
    world.import_books(*(Bill(str(1000 + n), "2.00") for n in range(230)))

    world.tick()

    assert (
        "30 more, listed at the link below: $60.00\n  Total overdue: $460.00"
        in world.drafts()[0]["body"]
    )
