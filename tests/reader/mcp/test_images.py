import base64
import gzip
import json
import random

import pytest
from PIL import Image

from tests.extractors.formats.pdfs import build, text
from tests.extractors.formats.test_images import saved
from tests.reader.mcp.test_server import connected
from tests.support import Reply, cli

pytestmark = pytest.mark.anyio

NOISE = saved(Image.frombytes("RGB", (400, 400), random.Random(1).randbytes(480_000)), "png")


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def fetch(**arguments):
    async with connected() as client:
        return (await client.call_tool("web_fetch", arguments)).content


async def test_a_model_gets_the_image_itself_also_from_the_cache(site):
    url = site.add("/noise", Reply(NOISE, content_type="image/png"))
    for _ in range(2):
        words, image = await fetch(url=url)
        assert "400 × 400 pixels" in words.text
        assert (image.mime_type, base64.b64decode(image.data)) == ("image/png", NOISE)
    assert site.hits("/noise") == 1


async def test_a_batch_says_which_images_it_had_no_room_for(site):
    words, *images = await fetch(url=[site.add(f"/{n}.png", Reply(NOISE)) for n in range(2)])
    assert len(images) == 1 and words.text.count("no room for this image") == 1


async def test_a_page_of_a_pdf(site):
    url = site.add("/a.pdf", Reply(build([[text(72, 700, "Ebb")]] * 2), content_type="application/pdf"))
    words, image = await fetch(url=url, page_image=2)
    assert "Page 2 of 2" in words.text and image.mime_type == "image/png"
    (words,) = await fetch(url=url)
    assert "Ebb" in words.text


def test_other_interfaces_give_the_type_and_size(site):
    result = json.loads(cli("fetch", site.add("/noise", Reply(NOISE)), "--format", "json").stdout)
    assert result["content"] == f"An image (image/png) of 400 × 400 pixels and {len(NOISE):,} bytes."
    assert "image" not in result


def test_what_a_packed_file_holds_falls_under_max_bytes(site, monkeypatch):
    monkeypatch.setenv("READER_MAX_BYTES", "10000")
    url = site.add("/a.txt.gz", Reply(gzip.compress(b"tide " * 3000), content_type="application/gzip"))
    assert json.loads(cli("fetch", url, "--format", "json").stdout)["error"]["kind"] == "too_large"
