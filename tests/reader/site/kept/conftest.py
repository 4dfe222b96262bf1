import hashlib
from pathlib import Path

import pytest

from tests.support import Reply, article

TOPICS = {
    "tides": "Spring tides follow the new moon by two days.",
    "buoys": "A cardinal buoy marks the safe side of a wreck.",
    "locks": "The sluice gate opens after nine minutes.",
}


class Manual:
    """A small site under /docs/, whose pages can be edited, and which honours ETags until it is taken down."""

    def __init__(self, site):
        self.site = site
        self.root = f"{site.base}/docs/"
        self.bodies_sent = []
        for name, text in TOPICS.items():
            self.write(f"{name}.html", text)
        self.list(*(f"{name}.html" for name in TOPICS))

    def write(self, name, text, *links, headers=None):
        anchors = "".join(f'<a href="{link}">next</a> ' for link in links)
        title = name.partition(".")[0].title() or "Manual"
        return self.serve(name, article(text, title).replace("</main>", f"</main><nav>{anchors}</nav>"), headers)

    def list(self, *links):
        self.write("", "This manual is for skippers.", *links)
        self.site.routes["/docs/index.html"] = self.site.routes["/docs/"]

    def serve(self, name, html, headers=None):
        etag = f'"{hashlib.sha256(html.encode()).hexdigest()[:12]}"'

        def reply(seen):
            if seen.headers.get("If-None-Match") == etag:
                return Reply("", 304, {"ETag": etag})
            self.bodies_sent.append(name)
            return Reply(html, headers={"ETag": etag, **(headers or {})})

        return self.site.add(f"/docs/{name}", reply)

    def take_down(self):
        """Every connection is closed without an answer."""
        for path in [*self.site.routes, "/robots.txt"]:
            self.site.routes[path] = lambda seen: None


@pytest.fixture
def manual(site):
    return Manual(site)


@pytest.fixture
def kept_folder(tmp_path) -> Path:
    return tmp_path / "cache" / "smart-fetch-reader.sites"
