"""What every format does to text: decode it, drop the characters that show nothing, count its words."""

import re
from codecs import BOM_UTF8

from extractors._patterns import lazy_pattern

LINK_TITLE = r"""(?x:
    " (?>(?:[^"\\\n]|\\.){0,500}) "
  | ' (?>(?:[^'\\\n]|\\.){0,500}) '
  | \( [^()\n]{0,500}+ \)
)"""
LINK_END = rf"""(?x:
    \]\( \s*+
    (?P<target>
        <[^<>\n]*+>
      | (?>(?: [^\s()\\]++ | \\.
             | \( (?>(?: [^\s()\\]++ | \\. | \([^\s()]*+\) ){{0,99}}) \)    # balanced parentheses, two deep
        ){{0,999}})
    )
    (?: \s++ {LINK_TITLE} )? \s*+ \)
)"""
"""The pattern of what follows the text of a Markdown link or image: `](target "title")`."""

# Joiners (U+200C, U+200D), direction marks, embeddings and isolates stay, since real scripts need them.
# Direction overrides go: they make text read in another order than it is stored.
_UNSEEN = (
    "\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u200b\u202d\u202e\u2060-\u2064\u206a-\u206f\ufeff\ufff9-\ufffb"
    "\U000e0000-\U000e007f\U000e0100-\U000e01ef"
)
_PLAIN_BYTES = bytes(range(0x20, 0x7F)) + b"\t\n\r\x0c"
_SUSPECT = re.compile(f"[{_UNSEEN}\u200c\u200d\ufe00-\ufe0f]")
# Compiled on use: it takes milliseconds, and most texts have nothing suspect.
_INVISIBLE = rf"""(?x)
    # A terminal's control sequences go whole, so that their parameters are not left behind as text.
      \x1b\[ [0-?]{{0,64}} [ -/]{{0,4}} [@-~]
    | \x1b\] [^\x07\x1b\n]{{0,2048}} (?:\x07|\x1b\\)
    # One selector after an ideograph picks its variant.
    | [{_UNSEEN}] (?<![\u3400-\u9fff][\U000e0100-\U000e011f])
    # No script needs a long run of joiners or selectors, but such a run can spell a message.
    | [\u200c\u200d\ufe00-\ufe0f]{{4,}}
"""
# Tag characters have one honest use: the flags of England, Scotland and Wales.
_FLAG_TAGS = ("".join(chr(0xE0000 + ord(letter)) for letter in name) for name in ("gbeng", "gbsct", "gbwls"))
_FLAG = lazy_pattern(f"(\U0001f3f4(?:{'|'.join(_FLAG_TAGS)})\U000e007f)")
_SMUGGLED = lazy_pattern("[\U000e0000-\U000e007f\U000e0100-\U000e01ef]{2}|[\u200b-\u200d\u2060-\u2064\ufe00-\ufe0f]{8}")

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Compiled on use: such wide sets take milliseconds, and most pages do not need them.
_UNSPACED_WORD = f"[{_IDEOGRAPHS}]{{1,2}}|[{_UNSPACED}]{{1,5}}"
# In UTF-8, their characters start with one of these bytes.
_UNSPACED_STARTS = b"\xe0\xe1\xe3\xe4\xe5\xe6\xe7\xe8\xe9"
_LINK_END = lazy_pattern(LINK_END)
_META = re.compile(rb"<meta", re.IGNORECASE)
_WORD_OR_GAP = bytes(ord(" " if byte in b"#*>|`[]! \t\n\r\x0b\x0c" else "w") for byte in range(256))


def decode(body: bytes, content_type: str = "", *, html: bool = True) -> str:
    """Decode as a browser does: by byte order mark, header, `meta` or XML declaration, then the bytes themselves."""
    # Imported on use: a cache hit decodes nothing.
    from w3lib.encoding import html_encoding, html_to_unicode

    if not html:
        # Any other file only quotes a `meta` element.
        content_type = f"charset={html_encoding(content_type, _META.sub(b'', body))}"
    return html_to_unicode(content_type, body)[1]


def html_as_utf8(body: bytes, content_type: str) -> bytes:
    """For the HTML parser, which reads UTF-8."""
    from w3lib.encoding import html_to_unicode

    encoding, text = html_to_unicode(content_type, body)
    # Most pages are that already, and writing one out again takes as long as reading it.
    return body.removeprefix(BOM_UTF8) if encoding == "utf-8" and "\ufffd" not in text else text.encode()


def _without_plain(text: str) -> str:
    """Most of a long text is plain ASCII, which is far quicker to drop than to search."""
    return text.encode("utf-8", "replace").translate(None, _PLAIN_BYTES).decode()


def has_invisible(text: str) -> bool:
    """Whether `strip_invisible` might change `text`."""
    rest = _without_plain(text) if len(text) > 200 else text
    return _SUSPECT.search(rest) is not None and re.search(_INVISIBLE, rest) is not None


def strip_invisible(text: str) -> str:
    """Remove control characters, terminal escapes and invisible Unicode. Tabs and line ends stay."""
    if not has_invisible(text):
        return text
    pieces = _FLAG.split(text)
    pieces[::2] = [re.sub(_INVISIBLE, "", piece) for piece in pieces[::2]]
    return "".join(pieces)


def smuggles_text(text: str) -> bool:
    """Whether the invisible characters in `text` are enough to spell something, unlike a stray soft hyphen."""
    return bool(_SMUGGLED.search(_without_plain(text)) and _SMUGGLED.search(_FLAG.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(strip_invisible(text).split())


def without_targets(markdown: str) -> str:
    return _LINK_END.sub("", markdown)


def count_words(markdown: str) -> int:
    """Count words, without link targets. In scripts without spaces, a word's usual length stands for one."""
    text = without_targets(markdown).encode("utf-8", "replace")
    # A stray sample of such a script is not worth a pass over the whole text.
    if len(text) - len(text.translate(None, _UNSPACED_STARTS)) > len(text) // 500:
        text = re.sub(_UNSPACED_WORD, " w ", text.decode()).encode()
    return (b" " + text.translate(_WORD_OR_GAP, b"-")).count(b" w")
