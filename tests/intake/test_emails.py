from tests.world import Bill

REPLY = (
    "From: Jo <ap@harbor.example>\nTo: owner@northwind.example\nSubject: Re: our agreement\n\n"
    "Under this agreement between us and you, we shall pay on Friday.\n\n> A reminder\n"
)


def test_an_email_is_known_by_its_content(world):
    found = world.run("inspect", world.file(REPLY, "reply.csv"))
    assert (found["kind"], found["type"]) == ("email", "reply")
    assert found["text"].endswith("on Friday.")
    assert "Subject: Re: our agreement" in world.attempt("inspect", world.file(REPLY)).out


def test_importing_an_email_hands_it_to_the_replies(world):
    world.import_books(Bill("1", "480.00"))
    done = world.run("import", world.file(REPLY))
    assert done["kind"] == "email"
    assert done["summary"]
    assert world.case()["holds"]
