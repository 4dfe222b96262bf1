from importlib.util import find_spec

import pytest

from reader._browser import find_chromium
from reader._settings import Settings
from tests.extractors.html.visibility.styled_cases import PAINTED, UNPAINTED
from tests.support import require

TEXT = "High water is at noon"


@pytest.fixture(scope="module")
def oracle():
    require(find_spec("playwright") and find_chromium(Settings()), "the browser extra and Chromium")
    from tools.visibility.oracle import open_oracle

    with open_oracle() as opened:
        yield opened


@pytest.mark.parametrize(("cases", "wanted"), [(PAINTED, "painted"), (UNPAINTED, "unpainted")], ids=["painted", "not"])
def test_the_listed_cases_are_what_chromium_paints(oracle, cases, wanted):
    from tools.visibility.comparison import fates

    wrong = []
    for body, css in cases:
        page = f"<!doctype html><style>{css}</style><body>{body.replace('@<', f'{TEXT}<')}".encode()
        [number] = (number for number, (_, text) in enumerate(fates(page)) if text == TEXT)
        if oracle.look(page)[number] != wanted:
            wrong.append((body, css[-100:]))
    assert not wrong


def test_generated_styles_lose_no_painted_text(oracle):
    from tools.visibility.comparison import fates
    from tools.visibility.generated import generate_page

    page = generate_page(3)
    paints = oracle.look(page)
    outcomes = {(paints[number], fate) for number, (fate, _) in enumerate(fates(page))}
    assert outcomes == {("painted", "kept"), ("unpainted", "removed")}
