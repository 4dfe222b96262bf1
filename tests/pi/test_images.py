import json

from PIL import Image

from tests.extractors.formats.test_images import saved
from tests.pi.harness import call
from tests.support import ROOT, Reply


def test_the_model_is_shown_the_image(pi, site):
    url = site.add("/chart.png", Reply(saved(Image.new("RGB", (40, 30), "navy"), "png"), content_type="image/png"))
    (result,) = pi.run(call("web_fetch", url=url), arguments=("-e", ROOT)).results
    assert "40 × 30 pixels" in result.text
    assert "data:image/png;base64,iVBOR" in json.dumps(pi.model.requests[-1])
