"""A YouTube video's title, description and captions, from the player's data in its watch page."""

import json
import re
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from extractors._errors import NoContent
from extractors._formats.writing import Draft, escape_block
from extractors._markup import day, escape, facts, plain
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Steps, Target

SITE = SOURCES["youtube"]

_VIDEO = re.compile(r"[\w-]{11}", re.ASCII)
_PLAYER = re.compile(r"ytInitialPlayerResponse\s*=\s*(?=\{)")
_CUE = re.compile(r'<text start="(?P<seconds>\d{1,6})[^<>]*+>(?P<text>[^<]*+)')
_STYLING = re.compile(r"</?(?:[biu]|font)\b[^<>]*+>")
_SECONDS_IN_PARAGRAPH = 45


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case (video,) if target.host.endswith("youtu.be"):
            pass
        case ("shorts" | "embed" | "live", video):
            pass
        case ("watch",):
            video = target.query.get("v", "")
        case _:
            return None
    return _read_video(target, video) if _VIDEO.fullmatch(video) else None


def _read_video(target: Target, video: str) -> DocumentSteps:
    page = (yield SourceRequest(SITE, f"watch?v={video}", is_page=True)).body.decode("utf-8", "replace")
    found = _PLAYER.search(page)
    player = json.JSONDecoder().raw_decode(page, found.end())[0] if found else {}
    if not (details := player.get("videoDetails")):
        # The rest of such a page is about other videos.
        if reason := plain(player.get("playabilityStatus", {}).get("reason", "")):
            raise NoContent(f'YouTube withheld the video, saying "{reason[:200]}". Try another source.')
        raise SourceFailed("YouTube withheld the video's details")
    published = day(player.get("microformat", {}).get("playerMicroformatRenderer", {}).get("publishDate"))
    draft, seconds = Draft(target.options), int(details.get("lengthSeconds", 0))
    draft.heading(1, details["title"])
    draft.add(escape(facts(f"Video by {details['author']}", published, seconds and f"length {_clock(seconds)}")))
    draft.add(escape_block(details.get("shortDescription", "")))
    tracks = player.get("captions", {}).get("playerCaptionsTracklistRenderer", {}).get("captionTracks")
    try:
        if not tracks:
            raise SourceFailed("YouTube offered no captions")
        yield from _add_captions(draft, tracks)
    except SourceFailed as failure:
        draft.omit(f"There is no transcript, because {failure}.")
    return draft.finish(
        "youtube", title=details["title"], author=details["author"], published=published, site="YouTube"
    )


def _add_captions(draft: Draft, tracks: list[dict[str, Any]]) -> Steps[None]:
    # The automatic track shows which language is spoken; one that a person wrote in that language is better.
    spoken = next((track["languageCode"][:2] for track in tracks if track.get("kind") == "asr"), "en")
    track = min(tracks, key=lambda track: (track["languageCode"][:2] != spoken, track.get("kind") == "asr"))
    query = urlsplit(track["baseUrl"]).query.replace("&fmt=srv3", "")
    cues = []
    # An address with this mark answers nothing without a token that only YouTube's player can make.
    if "exp=xpe" not in query.split("&"):
        cues = _CUE.findall((yield SourceRequest(SITE, f"api/timedtext?{query}")).body.decode("utf-8", "replace"))
    if not cues:
        raise SourceFailed("YouTube gives this video's captions only to its own player")
    draft.heading(2, f"Transcript ({facts(track['languageCode'], track.get('kind') == 'asr' and 'automatic')})")
    paragraphs: list[tuple[int, list[str]]] = []
    for start, text in cues:
        if not paragraphs or int(start) >= paragraphs[-1][0] + _SECONDS_IN_PARAGRAPH:
            paragraphs.append((int(start), []))
        # The text is HTML, escaped once more as XML.
        paragraphs[-1][1].append(unescape(_STYLING.sub("", unescape(text))))
    for start, texts in paragraphs:
        draft.add(f"({_clock(start)}) {escape(' '.join(texts))}")


def _clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
