"""The order of a browser profile's headers, against what a real Chromium sends."""

import shutil
import subprocess

import pytest

import reader
from reader._net.identity import _TARGETS
from tests.reader.providers.mocks import duck_page
from tests.support import Reply, article, require

FORM = "<form method=post action=/html/><input name=q value=a></form><script>document.forms[0].submit()</script>"


def names(seen):
    return list(seen.headers.keys())


@pytest.mark.parametrize("target", " ".join(_TARGETS.values()).split())
def test_every_profile_sends_host_first(site, target):
    reader.read(site.add("/", article()), browser=target)
    assert names(site.seen[0])[0] == "Host"


def test_a_visit_and_a_search_are_ordered_as_chromium_orders_them(monkeypatch, site, other_site, tmp_path):
    chromium = shutil.which("chromium")
    require(chromium, "Chromium")
    for server, page in ((site, FORM), (other_site, article())):
        server.add("/", Reply(status=302, headers={"Location": "/page", "Set-Cookie": "a=1"}))
        server.add("/page", page)
        server.add("/html/", duck_page([]))
    flags = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}", "--virtual-time-budget=5000"]
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    subprocess.run([chromium, *flags, offline, "--dump-dom", site.base], capture_output=True, check=True, timeout=120)
    monkeypatch.setenv("READER_DUCKDUCKGO_URL", other_site.base)
    reader.read(other_site.base)
    reader.search("a", provider="duckduckgo")

    theirs, ours = ({seen.path: names(seen) for seen in server.seen} for server in (site, other_site))
    assert ours["/"] == theirs["/"]
    # After a redirect Chromium sends its client hints later, and we do not.
    assert [name for name in ours["/page"] if not name.startswith("sec-ch")] == [
        name for name in theirs["/page"] if not name.startswith("sec-ch")
    ]
    # Chromium's form is sent by a script, not by a user, and we keep no cookie from an earlier visit.
    assert [name for name in ours["/html/"] if name != "Sec-Fetch-User"] == theirs["/html/"][:-1]
