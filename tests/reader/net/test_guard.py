"""The policy as pure functions. Nothing here opens a socket."""

import asyncio
import random
from ipaddress import IPv4Address, IPv6Address

import pytest

from reader import BlockedAddress
from reader._net.client import Client, Network
from reader._net.guard import Guard, why_private
from reader._net.messages import Trail
from reader._settings import Settings
from reader._urls import parse_url

PRIVATE = [
    "0.0.0.0",
    "10.1.2.3",
    "100.64.0.1",
    "127.9.9.9",
    "168.63.129.16",
    "169.254.169.254",
    "172.31.255.255",
    "192.0.0.8",
    "192.0.2.1",
    "192.88.99.1",
    "192.168.0.1",
    "198.19.0.1",
    "198.51.100.1",
    "203.0.113.1",
    "224.0.0.1",
    "255.255.255.255",
    "::",
    "::1",
    "::ffff:10.0.0.1",
    "::10.0.0.1",
    "::ffff:0:10.0.0.1",
    "64:ff9b::10.0.0.1",
    "64:ff9b:1::1",
    "100:0:0:1::1",
    "2001::1",
    "2001:db8::1",
    "2002:a00:1::1",
    "3fff::1",
    "5f00::1",
    "fc00::1",
    "fd00:ec2::254",
    "fe80::1",
    "fec0::1",
    "ff02::1",
]


@pytest.mark.parametrize("address", PRIVATE)
def test_private_addresses_are_refused(address):
    with pytest.raises(BlockedAddress, match=r"READER_ALLOW_HOSTS=.*--allow-host"):
        Guard().check(parse_url("https://docs.example/"), [address])
    assert why_private(address)


@pytest.mark.parametrize("address", ["1.1.1.1", "172.32.0.1", "100.128.0.1", "2606:4700::1", "64:ff9b::1.1.1.1"])
def test_public_addresses_pass(address):
    assert Guard().check(parse_url("https://docs.example/"), [address]) == [address]


def test_no_wrapping_makes_a_private_ipv4_address_public():
    chance = random.Random(2)
    private = [number for _ in range(5_000) if why_private(str(IPv4Address(number := chance.getrandbits(32))))]
    assert len(private) > 500
    for number in private:
        for wrapped in (number, 0xFFFF << 32 | number, 0x64FF9B << 96 | number, 0x2002 << 112 | number << 80):
            assert why_private(str(IPv6Address(wrapped)))


def test_one_private_answer_among_public_ones_refuses_the_host():
    with pytest.raises(BlockedAddress, match=r"10\.0\.0\.1"):
        Guard().check(parse_url("https://docs.example/"), ["1.1.1.1", "10.0.0.1"])


def test_the_range_of_fake_ip_proxies_is_recognised():
    with pytest.raises(BlockedAddress, match=r"Fake-IP.*READER_ALLOW_HOSTS=198\.18\.0\.0/15"):
        Guard().check(parse_url("https://docs.example/"), ["198.18.0.7"])


@pytest.mark.parametrize(
    ("entry", "host", "port", "address", "opens"),
    [
        ("Dev.Test", "dev.test", 80, "10.0.0.1", True),
        ("dev.test", "other.dev.test", 80, "10.0.0.1", False),
        ("*.dev.test", "other.dev.test", 80, "10.0.0.1", True),
        ("*.dev.test", "otherdev.test", 80, "10.0.0.1", False),
        ("dev.test:80", "dev.test", 80, "10.0.0.1", True),
        ("dev.test:80", "dev.test", 81, "10.0.0.1", False),
        ("http://localhost:3000/", "localhost", 3000, "127.0.0.1", True),
        ("10.0.0.0/24", "any.test", 80, "10.0.0.9", True),
        ("10.0.0.0/24", "any.test", 80, "10.0.1.9", False),
        ("127.0.0.1:3000", "127.0.0.1", 22, "127.0.0.1", False),
        ("[::1]:3000", "::1", 3000, "::1", True),
        ("::1", "::1", 80, "::1", True),
        ("127.0.0.1", "::ffff:7f00:1", 80, "::ffff:7f00:1", False),
    ],
)
def test_the_allow_list_opens_what_it_names_and_no_more(entry, host, port, address, opens):
    assert Guard([entry]).permits(host, port, address) is opens


def test_allowing_one_loopback_address_is_enough_for_localhost():
    assert Guard(["127.0.0.1"]).check(parse_url("localhost:80"), ["::1", "127.0.0.1"]) == ["127.0.0.1"]


@pytest.mark.parametrize("entry", ["*", "10.0.0.0/99", "dev.test/docs", "a b"])
def test_a_bad_entry_is_named(entry):
    with pytest.raises(ValueError, match="not a host"):
        Guard([entry])


def test_a_name_that_only_a_proxy_resolves_must_look_public():
    assert Guard().check(parse_url("https://docs.example.com/"), []) == []
    for host in ("wiki", "metadata.google.internal", "printer.local"):
        with pytest.raises(BlockedAddress):
            Guard().check(parse_url(host), [])


def test_this_machines_public_address_serves_only_its_web_ports(monkeypatch):
    """Nothing is sent: `admit` only judges."""
    monkeypatch.setattr("reader._net.client.is_own_address", lambda address: address == "93.184.216.34")

    def admit(url, *allowed):
        client = Client(Settings(allow_hosts=allowed).network(), Network())
        return asyncio.run(client.admit(parse_url(url), Trail()))

    with pytest.raises(BlockedAddress, match="this machine"):
        admit("http://93.184.216.34:6379/")
    assert admit("http://93.184.216.34:6379/", "93.184.216.34:6379")
    assert admit("https://93.184.216.34/") and admit("http://93.184.216.35:6379/")
