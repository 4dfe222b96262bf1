"""YouTube, against a mock of its watch page."""

import json

import pytest

from extractors import NoContent
from tests.extractors.sites.sources import raw, saved


def test_a_youtube_video(read, rule, site):
    tracks = [
        {"baseUrl": f"https://www.youtube.com/api/timedtext?lang={code}{kind}", "languageCode": code, "kind": kind}
        for code, kind in [("en", ""), ("de", "asr"), ("de", "")]
    ]
    player = {
        "videoDetails": {
            "title": "Tides",
            "author": "Port",
            "lengthSeconds": "3725",
            "shortDescription": "# 1\nA talk.",
        },
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": tracks}},
    }
    site.add("/youtube/watch", f"<script>var ytInitialPlayerResponse = {json.dumps(player)};var more = {{}};</script>")
    cues = '<text start="0.5" dur="1">Wie geht&amp;#39;s</text>'
    cues += '<text start="2">&lt;i>gut&lt;/i></text><text start="61">Ende</text>'
    site.add("/youtube/api/timedtext?lang=de", raw(f"<transcript>{cues}</transcript>"))
    assert read("https://youtu.be/abcdefghijk").content == (
        "# Tides\n\nVideo by Port, length 1:02:05\n\n\\# 1\nA talk.\n\n"
        "## Transcript (de)\n\n(0:00) Wie geht's gut\n\n(1:01) Ende"
    )
    site.add("/youtube/api/timedtext?lang=de", raw(""))
    assert "only to its own player" in rule("https://www.youtube.com/watch?v=abcdefghijk&t=5").notes[0]


URL = "https://www.youtube.com/watch?v=abcdefghijk"


def watch_page(player):
    return f"<script>var ytInitialPlayerResponse = {json.dumps(player)};</script><h1>Another video</h1>"


def test_captions_that_need_the_players_token_are_not_asked_for(rule, site):
    track = {"baseUrl": "https://www.youtube.com/api/timedtext?exp=xpe&lang=en", "languageCode": "en"}
    captions = {"playerCaptionsTracklistRenderer": {"captionTracks": [track]}}
    page = watch_page({"videoDetails": {"title": "Tides", "author": "Port"}, "captions": captions})
    site.add("/youtube/watch", page)
    document = rule(URL)
    assert document.partial and len(site.seen) == 1
    assert saved(page, URL) == document


def test_a_video_that_is_withheld_is_not_replaced_by_others():
    with pytest.raises(NoContent, match="This video is private"):
        saved(watch_page({"playabilityStatus": {"reason": "This video is private"}}), URL)
