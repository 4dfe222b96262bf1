"""Google Docs and Sheets, against a mock of their exports."""

import pytest

from tests.extractors.sites.sources import raw
from tests.support import Reply

ID = "1a" * 22


def test_a_document_without_its_embedded_pictures(read, site):
    body = f"# Tides\n\nRising. ![][image1]\n\n[image1]: <data:image/png;base64,{'A' * 5000}>"
    named = {"Content-Disposition": "attachment; filename=\"Mares.md\"; filename*=UTF-8''Mar%C3%A9es%20v1.2.md"}
    site.add(f"/google_docs/document/d/{ID}/export?format=md&tab=t.1", Reply(body, 200, named, "text/x-markdown"))
    result = read(f"https://docs.google.com/document/u/0/d/{ID}/edit?usp=sharing&tab=t.1")
    assert result.title == "Marées v1.2" and "Rising." in result.content and "AAAA" not in result.content


def test_the_sheet_that_the_address_names(read, site):
    site.add(f"/google_docs/spreadsheets/d/{ID}/export?format=csv", raw("Port,Range\nBrest,7"))
    site.add(f"/google_docs/spreadsheets/d/{ID}/export?format=csv&gid=5", raw("Port,Range\nCork,4"))
    url = f"https://docs.google.com/spreadsheets/d/{ID}/edit"
    first = read(url)
    assert "| Brest | 7 |" in first.content and "first sheet" in first.notes[0]
    for address in f"{url}?gid=5#gid=5", f"{url}#gid=5", f"{url}?usp=sharing#gid=5&range=A1":
        other = read(address)
        assert "| Cork | 4 |" in other.content and not other.notes


@pytest.mark.parametrize("answer", ["<h1>Sign in</h1>", Reply("", 401)])
def test_a_document_that_is_not_shared(rule, site, answer):
    site.add(f"/google_docs/document/d/{ID}/export", answer)
    assert "not shared" in rule(f"https://docs.google.com/document/d/{ID}/edit")
