"""The one list of providers, against the modules and the manual."""

import re

from reader._providers.choice import PROVIDERS
from reader._settings.providers import PROVIDER_TABLES
from tests.support import ROOT


def test_the_list_names_every_adapter():
    sources = (ROOT / "reader" / "_providers").rglob("*.py")
    declared = {
        name for file in sources for name in re.findall(r'= Provider\(\s*name="(\w+)"', file.read_text("utf-8"))
    }
    assert declared == set(PROVIDER_TABLES)
    assert [provider.name for provider in PROVIDERS] == list(PROVIDER_TABLES)


def test_the_manual_lists_each_provider_in_order_with_its_roles():
    manual = (ROOT / "docs" / "providers.md").read_text("utf-8")
    table = manual.partition("| Name | Search | Read | Answer |")[2].partition("\n\n")[0]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:5]] for line in table.splitlines()[2:]]
    assert [[name, *map(bool, roles)] for name, *roles in rows] == [
        [each.name, bool(each.search), bool(each.read), bool(each.answer)] for each in PROVIDERS
    ]
