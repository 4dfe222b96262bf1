"""A GitLab whose projects are private. As the real one does, it takes a token in its API and nowhere else."""

import pytest

import reader
from tests.extractors.sites.sources import data, raw
from tests.support import Reply, read_anew

TOKEN = "glpat-0123456789abcdef"
SIGN_IN = """<html><head><meta content="GitLab" property="og:site_name"><title>Sign in · GitLab</title></head>
<body><form action="/users/sign_in"><input name="user[login]"><input type="password"></form></body></html>"""
CHANGE = {"old_path": "a.py", "new_path": "a.py", "new_file": False, "renamed_file": False, "deleted_file": False}
POST = {"author": {"username": "user1"}, "created_at": "2026-05-04T08:00:00.000Z"}


class PrivateRoutes(dict):
    def get(self, path, default=None):
        if path.startswith("/api/") or path == "/users/sign_in":
            return super().get(path, default)
        return Reply("", 302, {"Location": "/users/sign_in"})


@pytest.fixture
def gitlab(site):
    site.routes = PrivateRoutes({"/users/sign_in": SIGN_IN})

    def api(path, reply):
        def guarded(seen):
            return reply if seen.headers["PRIVATE-TOKEN"] == TOKEN else data({"message": "404"}, status=404)

        site.add(f"/api/v4/projects/crew%2Fkeel{path}", guarded)

    api("", data({"path_with_namespace": "crew/keel", "readme_url": f"{site.base}/crew/keel/-/blob/main/README.md"}))
    api("/repository/files/README.md/raw?ref=main", raw("# Keel\n\nLay it first."))
    api("/repository/files/src%2Fa.py/raw?ref=release%2F2", raw("draught = 4\n"))
    request = POST | {"iid": 3, "title": "Deepen", "state": "opened", "user_notes_count": 1}
    for kind in ("issues", "merge_requests"):
        api(f"/{kind}/3", data(request))
        api(f"/{kind}/3/discussions", data([{"notes": [POST | {"id": 5, "body": "Mind the reef.", "system": False}]}]))
    changes = data([CHANGE | {"diff": "@@ -1 +1 @@\n-draught = 3\n+draught = 4\n"}])
    api("/merge_requests/3/diffs", changes)
    commit = {"id": "ab" * 20, "message": "Deepen", "author_name": "A", "authored_date": "2026-05-04"}
    api("/repository/commits/abababa", data(commit))
    api("/repository/commits/abababa/diff", data([CHANGE | {"diff": "", "too_large": True}]))
    return {"host_headers": {f"127.0.0.1:{site.server_port}": {"PRIVATE-TOKEN": TOKEN}}}


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("", "Lay it first."),
        ("/-/blob/release/2/src/a.py", "draught = 4"),
        ("/-/issues/3", "Mind the reef."),
        ("/-/merge_requests/3", "Mind the reef."),
        ("/-/merge_requests/3/diffs", "-draught = 3\n+draught = 4"),
    ],
)
def test_a_token_opens_it_and_only_for_whoever_has_it(path, words, gitlab, site):
    url = f"{site.base}/crew/keel{path}"
    result = read_anew(url, gitlab)
    assert words in result.content and not result.partial
    with pytest.raises(reader.ReaderError):
        read_anew(url)


def test_lines_that_the_api_holds_back_are_marked(gitlab, site):
    assert read_anew(f"{site.base}/crew/keel/-/commit/abababa", gitlab).partial


def test_a_short_link_to_it_is_read_too(gitlab, site, other_site):
    short = other_site.add("/k", Reply("", 302, {"Location": f"{site.base}/crew/keel/-/issues/3"}))
    assert "Mind the reef." in read_anew(short, gitlab).content
