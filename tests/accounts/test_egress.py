import socket

import pytest

from accounts.egress import PrivateAddress, connect, is_public


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.0.0.1", "192.168.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1", "::1",
     "fd00::1", "fe80::1%eth0", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"],
)  # fmt: skip
def test_private_addresses_are_known_however_they_are_written(address):
    assert not is_public(address)


def test_other_addresses_are_public():
    assert is_public("11.0.0.1")
    assert is_public("::ffff:11.0.0.1")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_reached_only_when_the_operator_allows_it(settings, host):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        with pytest.raises(PrivateAddress):
            connect(host, port, timeout=5)
        settings.DUNWELL_ALLOW_PRIVATE_HOSTS = True
        with connect(host, port, timeout=5) as line:
            assert line.getpeername() == ("127.0.0.1", port)
