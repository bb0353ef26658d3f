import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from tests.api.caller import Caller
from tests.world import Bill


@pytest.fixture
def api(world):
    return Caller(world)


@pytest.fixture
def fill():
    """Gives a merchant some of everything that the API shows."""

    def fill(world, caller, customers=1):
        names = [f"Firm{n} Ltd" for n in range(customers)]
        world.import_books(*(Bill(f"10{n}", "900.00", customer=c) for n, c in enumerate(names)))
        world.tick()
        for n, name in enumerate(names):
            world.pay("100.00", reference=f"invoice 10{n}", payer=name)
            world.hold("dispute", customer=name, invoice=f"10{n}")
            caller.post("replies/", sender=f"ap@firm{n}.example", text=f"We pay on Friday {n}.")
            upload = {"file": SimpleUploadedFile("a.csv", b"a")}
            caller.ok("post", "imports/", upload, content_type=MULTIPART_CONTENT)
        world.tick()

    return fill
