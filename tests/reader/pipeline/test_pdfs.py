"""PDFs that take more time or memory than a read has."""

import sys
import zlib
from dataclasses import replace

import pytest

import reader
from reader._workers.pool import Workers
from tests.extractors.formats.pdfs import build, text
from tests.support import Reply, cli


def bomb(piece, times):
    """One page whose content inflates to `times` copies of `piece`."""
    packer = zlib.compressobj(1)
    first, again = (packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    content = zlib.compress(first + again * times + packer.flush()).hex() + ">"
    return build([[content]]).replace(b"<< /Length", b"<< /Filter [/AHx /Fl /Fl] /Length")


@pytest.mark.parametrize("command", ["fetch", "extract"])
@pytest.mark.parametrize("piece", [b" " * 1_000_000, b"BT /plain 9 Tf (a) Tj ET " * 1000], ids=["blanks", "words"])
def test_a_bomb_ends_in_a_typed_error(site, monkeypatch, command, piece):
    if sys.platform != "linux":
        pytest.skip("A worker's memory is capped only on Linux")
    monkeypatch.setenv("READER_TIMEOUT", "1.5")
    body = bomb(piece, 3000)
    done = cli(command, site.add("/", Reply(body)) if command == "fetch" else "-", stdin=body)
    assert done.returncode == 1
    assert "(timeout)" in done.stderr or "(no_content)" in done.stderr


def test_extract_reads_a_pdf():
    assert cli("extract", "-", stdin=build([[text(72, 700, "High water")]])).stdout == "[Page 1]\n\nHigh water\n"


def test_a_hurried_copy_serves_only_those_with_no_more_time(site, monkeypatch):
    extract = Workers.extract

    async def hurrying(self, response, options, deadline, max_bytes):
        document = await extract(self, response, options, deadline, max_bytes)
        return replace(document, hurried=deadline.seconds < 60)

    monkeypatch.setattr(Workers, "extract", hurrying)
    url = site.add("/", Reply(build([[text(72, 700, "High water")]])))
    assert [reader.read(url, timeout=timeout).cached for timeout in (30, 30, 60, 90)] == [False, True, False, True]
