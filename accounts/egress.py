"""A host that a merchant names must not be a way into the operator's own network."""

import ipaddress
import socket

from django.conf import settings

from compliance.refusal import Refusal

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class PrivateAddress(Refusal):
    pass


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        within = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or within or ip
    return ip.is_global and not ip.is_multicast


def allowed_addresses(host: str, port: int) -> list[str]:
    """Raises OSError for a name that does not resolve."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except UnicodeError as error:
        raise OSError(f"{host!r} is not a host name.") from error
    addresses = list(dict.fromkeys(str(place[0]) for *_, place in found))
    if not settings.DUNWELL_ALLOW_PRIVATE_HOSTS and not all(map(is_public, addresses)):
        raise PrivateAddress(
            f"{host} is a private address. Only the operator can allow those, "
            "with DUNWELL_ALLOW_PRIVATE_HOSTS."
        )
    return addresses


def connect(host: str, port: int, *, timeout: float) -> socket.socket:
    """To the very address that was checked, as a second look-up might give another."""
    *others, last = allowed_addresses(host, port)
    for address in others:
        try:
            return socket.create_connection((address, port), timeout)
        except OSError:
            continue
    return socket.create_connection((last, port), timeout)
