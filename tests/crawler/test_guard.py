"""Private addresses are only ever classified here. Connections go to this file's own servers."""

import asyncio
from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.addresses import host_and_port
from crawler.guard import Guard, Refused, guarded_client, is_public
from crawler.proxy import Proxy
from tests.support.sites import redirect, site

PUBLIC = "93.184.215.14"


@pytest.mark.parametrize(
    "address",
    """0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 100.64.0.1
    100.100.100.200 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0
    fec0::1 fd00:ec2::254 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::7f00:1
    64:ff9b:1::1 2002:a9fe:a9fe:: 2001:0:4136:e378::1""".split(),  # noqa: SIM905
)
def test_a_name_with_any_private_address_is_refused(address):
    guard = Guard(resolver=lambda host, port: [PUBLIC, address])

    with pytest.raises(Refused, match=r"add shop\.example:443 to ALTSPOT_ALLOW_HOSTS"):
        guard.addresses("shop.example", 443)


@pytest.mark.parametrize("address", [PUBLIC, "100.128.0.1", "172.32.0.1", "2606:4700::1111"])
def test_public_addresses_pass(address):
    assert Guard(resolver=lambda host, port: [address]).addresses("shop.example", 443) == [address]


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_changes_nothing(address: IPv4Address):
    forms = [f"::ffff:{address}", f"64:ff9b::{address}", (0x2002 << 112) | (int(address) << 80)]

    assert {is_public(IPv6Address(form)) for form in forms} == {is_public(address)}


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "017700000001", "127.1", "①②⑦.0.0.1"])
def test_other_spellings_of_loopback_are_seen_through(host):
    assert not is_public(ip_address(host_and_port(f"http://{host}/")[0]))


def test_an_exception_is_one_host_and_one_port():
    guard = Guard({("Staging.example", 8000)}, resolver=lambda host, port: ["10.0.0.5"])

    assert guard.addresses("staging.example", 8000) == ["10.0.0.5"]
    for other in [("staging.example", 8001), ("other.example", 8000), ("10.0.0.5", 8000)]:
        with pytest.raises(Refused):
            guard.addresses(*other)


def test_the_client_connects_to_the_answer_that_was_checked():
    lookups = []
    with site({"/": "hello"}) as shop:
        resolver = lambda host, port: lookups.append(host) or ["127.0.0.1"]  # noqa: E731
        with guarded_client({("shop.example", shop.port)}, resolver) as client:
            assert client.get(f"http://shop.example:{shop.port}/").text == "hello"

    assert lookups == ["shop.example"]


def test_the_client_is_not_redirected_to_another_local_port():
    with site({"/": "private"}) as other, site({"/": redirect(other.url)}) as hook:
        with guarded_client({host_and_port(hook.url)}) as client, pytest.raises(Refused):
            client.get(hook.url, follow_redirects=True)

        assert other.asked == []


def through_proxy(allowed, *messages):
    async def talk():
        guard = Guard({host_and_port(allowed.url)})
        proxy = Proxy(lambda host, port: asyncio.to_thread(guard.addresses, host, port))
        reader, writer = await asyncio.open_connection(*host_and_port(await proxy.address()))
        writer.write("".join(f"{message}\r\n\r\n" for message in messages).encode())
        answer = await reader.read()
        writer.close()
        proxy.close()
        return answer.decode()

    return asyncio.run(talk())


def test_the_proxy_relays_requests_and_tunnels_to_an_allowed_host():
    with site({"/a?b": "hello"}) as shop:
        plain = through_proxy(shop, f"GET {shop.url}/a?b HTTP/1.1\r\nHost: shop")
        tunnelled = through_proxy(
            shop, f"CONNECT 127.0.0.1:{shop.port} HTTP/1.1", "GET /a?b HTTP/1.0"
        )

    assert plain.endswith("hello")
    assert tunnelled.endswith("hello")


@pytest.mark.parametrize(
    "line", ["GET http://127.0.0.1:{port}/", "CONNECT 127.0.0.1:{port}", "GET file:///page.html"]
)
def test_the_proxy_refuses_what_was_not_allowed(line):
    with site({}) as shop, site({"/": "private"}) as other:
        answer = through_proxy(shop, f"{line.format(port=other.port)} HTTP/1.1")

    assert answer.startswith("HTTP/1.1 403")
    assert other.asked == []
