"""Names a body's format from its first bytes, its declared type and its address, any of which may mislead."""

import re
from urllib.parse import unquote

from extractors._errors import UnsupportedType
from extractors._formats.packed import unpack_start, unpacked_address
from extractors._patterns import lazy_pattern
from extractors.markdown import scan_blocks
from extractors.text import decode

HEAD_BYTES = 4096
"""`sniff` looks no further."""

BINARY_FORMATS = ("pdf", "office", "image", "gzip")
"""The formats that are read but are not text."""

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_OFFICE_PART = re.compile(
    rb"""
    PK\x03\x04 .{26}       # the header of a zip file's entry, and then its name
    (?: mimetype .{0,40}? application/(?:epub|vnd\.oasis\.opendocument\.(?:text|spreadsheet|presentation))
      | (?:word|xl|ppt|docProps)/ | \[Content_Types\]\.xml )
    """,
    re.DOTALL | re.VERBOSE,
)
_OFFICE_TYPE = lazy_pattern(r"officedocument|opendocument|epub|msword|ms-(?:word|excel|powerpoint)")
_OFFICE_NAME = lazy_pattern(r"\.(?:(?:doc|xls|ppt|pps)[xm]?|od[tsp]|epub)\Z", re.IGNORECASE)

# Only signatures that no text begins with. Whatever else is binary betrays itself by control bytes.
_SIGNATURES = (
    (b"\x89PNG\r\n", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    ((b"GIF87a", b"GIF89a"), "image/gif"),
    ((b"PK\x03\x04", b"PK\x05\x06"), "application/zip"),
    (b"\x1f\x8b", "application/gzip"),
    (b"\xfd7zXZ", "application/x-xz"),
    (b"\x28\xb5\x2f\xfd", "application/zstd"),
    (b"7z\xbc\xaf", "application/x-7z-compressed"),
    (b"\x7fELF", "application/x-executable"),
    (b"\x00asm", "application/wasm"),
    (b"\xd0\xcf\x11\xe0", "application/x-ole-storage"),
    (b"SQLite format 3\x00", "application/vnd.sqlite3"),
    (b"!<arch>\n", "application/x-archive"),
    (b"%!PS-Adobe", "application/postscript"),
)
_CONTROL_CHARACTER = lazy_pattern(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")

_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/mdx": "markdown",
    "application/markdown": "markdown",
    "text/csv": "csv",
    "application/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/x-ipynb+json": "notebook",
    "application/rss+xml": "feed",
    "application/atom+xml": "feed",
}
_SOURCE_ENDINGS = (
    "astro bash bat c cc cfg cjs clj cmake conf cpp cs css dart diff ejs erb ex exs go gradle h hbs hpp hs ini j2 java "
    "jinja jl js jsonc jsonl jsx kt less lock log lua mjs mk ndjson nix patch pl properties proto ps1 py pyi r rb rs "
    "rst scala scss sh sql svelte swift tex tf toml ts tsx vue yaml yml zig zsh "
    "cmakelists.txt constraints.txt dockerfile gitignore makefile requirements.txt robots.txt"
)
_NAMED_TYPES = {
    **dict.fromkeys(_SOURCE_ENDINGS.split(), "text/x-source"),
    **dict.fromkeys(("md", "markdown", "mdx", "mdown", "llms.txt", "llms-full.txt"), "text/markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "text/html"),
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "ipynb": "application/x-ipynb+json",
    "json": "application/json",
    "xml": "application/xml",
    "txt": "text/plain",
}
# Servers send these when they do not know. Windows registers .csv files to Excel.
_VAGUE_TYPES = (
    *("", "text/plain", "application/octet-stream", "binary/octet-stream", "application/vnd.ms-excel"),
    *("application/download", "application/force-download", "application/x-download"),
)

_FIRST_TAG = lazy_pattern(
    r"""
    (?>(?: \s++ | <\?[^>]*+> | <!--.*?--> )*)
    < (?:!doctype\s++)? (?P<name>[a-z_][\w:.-]*+) [\s/>]
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_PAGE_TAG = lazy_pattern(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_HTML_TAG = lazy_pattern(
    r"""
    </?(?: a|article|b|blockquote|body|br|center|code|dl|div|em|font|form|h[1-6]|head|header|html|i|iframe|img|li
         |link|main|meta|nav|noscript|ol|p|pre|script|section|span|strong|style|table|title|ul )[\s/>]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_JSON_START = lazy_pattern(
    r"""
    \s*+
    (?: \{ \s*+ (?: " | \}\s*+\Z )                                                      # an object
      | \[ \s*+ (?: [\[{"] | \]\s*+\Z | (?:[-\d.eE+]++|true|false|null) \s*+ , )        # an array
    )
    """,
    re.VERBOSE,
)
_HEADING = lazy_pattern(r"^#{1,6} \S[^\n]*+\n\r?\n", re.MULTILINE)
_MARKDOWN_SIGN = lazy_pattern(
    r"""
      ^```
    | \w\]\([\w/.\#]                # a link
    | ^\#{2,4}[ ]\w                 # a subheading
    | (?<!\S)\*\*\w[\w ]*+\*\*      # bold
    """,
    re.MULTILINE | re.VERBOSE,
)
_README_START = lazy_pattern(
    r"""
    (?: ---\r?\n .{0,1000}? \n--- )?                    # front matter
    (?>(?: \s++ | <!--.*?--> )*)
    (?: (?P<heading> \#{1,3}[ ]\S[^\n]*+\n (?!\#(?!\#)) )
      | \[?!\[                                          # a badge
      | <(?:p|div|h1|a|img|picture)\s                   # a logo
      | [^\n\#]++\n (?:===++|---++) [ ]*+\r?\n          # an underlined title
    )
    """,
    re.DOTALL | re.VERBOSE,
)
_README_SIGN = lazy_pattern(
    r"""
      ^```
    | ^\#{2,4}[ ]\w
    # A link, but not in a comment, where source code has its Markdown.
    | ^(?![\#/]|[ ]\*|[ ]{4}) [^\n]*? \]\( (?:https?://|[./\#]|[\w/-]++\.\w)
    """,
    re.MULTILINE | re.VERBOSE,
)
_PROSE_SIGN = lazy_pattern(
    r"""
      ^(?:[-*>][ ]|[A-Z]) [^\n`]*+ `[^\n`]++`       # a sentence with code in it
    | ^[A-Z][a-z]*+ (?:[ ][a-z]++){4}               # a sentence of five words
    """,
    re.MULTILINE | re.VERBOSE,
)
_CODE_SIGN = lazy_pattern(
    r"""
      \A\#!
    | ^(?: import[ ]\w | from[ ]\S++[ ]import[ ] | def[ ]\w | \#include | FROM[ ]\w )
    | ^[\w.-]++ [ ]?=[ ]? \S                        # an assignment
    """,
    re.MULTILINE | re.VERBOSE,
)
_STATEMENT = lazy_pattern(
    r"""
      ^[ \t]*+ [\w.:$>-]++ \( [^\n]* \) ;? \r?$         # a call
    | [{};] \r?$
    | ["']<[!a-z]                                       # markup in a string
    | ^[ \t]*+ [a-z_][\w.-]*+ : (?:[ ]\S++)? \r?$       # a key of YAML
    | \A[A-Z_]{3,}+ [ ][^\n]*+ \n [A-Z_]{3,}+ [ ]       # a Dockerfile, or SQL
    """,
    re.MULTILINE | re.VERBOSE,
)
# Inside a docstring or a block comment, source code may hold any amount of prose.
_BLOCK_COMMENT = lazy_pattern(
    r"""
      ^ r? (?: "{3} | '{3} )        # Python
    | ^ /\*\*? \r?$                 # C and its kin
    | ^ \#\[=*+\[                   # CMake
    | ^ =(?:pod|head1|begin)\b      # Perl and Ruby
    """,
    re.MULTILINE | re.VERBOSE,
)
_SENTENCE_START = lazy_pattern(
    r"""
      [A-Z][a-z]*+ [\s,'.:]             # a word with a capital
    | [A-Z][\w-]*+ (?:[ ][a-z]++){2}    # a name, and two words
    | [^\x00-\x7f]                      # another script
    | [*`]                              # emphasis or code
    | !?\[ [^\n]*? \] [(\[:]            # a link or an image
    """,
    re.VERBOSE,
)
_FRONT_MATTER = lazy_pattern(r"---\r?\n.*?\n---\r?\n", re.DOTALL)
_API_DESCRIPTION_START = lazy_pattern(r"""(?:\s++|\#[^\n]*+|---)*+ ["']?(?:openapi|swagger)["']?:[ ]""", re.VERBOSE)
_RAW_FILE = lazy_pattern(r"//(?:raw|gist)\.|/raw/")


def sniff(head: bytes, content_type: str, url: str) -> str:
    """One of html, markdown, notebook, feed, csv, json, svg, xml, text, the `BINARY_FORMATS`, and binary."""
    head, media = head[:HEAD_BYTES], _media_type(content_type)
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-") or (b"%PDF-" in head and media.endswith("pdf")):
        return "pdf"
    if head.startswith(b"{\\rtf"):
        return "office"
    if signature := _signature(head):
        return _by_signature(signature, head, media, url)
    text = decode(head, content_type, html=False)
    if _is_binary(text):
        return "pdf" if media == "application/pdf" else "binary"
    text = text.replace("\0", "")
    named = type_of_name(url.partition("#")[0].partition("?")[0])
    if media in _VAGUE_TYPES:
        # A repository serves an HTML file as plain text on purpose: it is source code.
        if media == "text/plain" and named == "text/html" and _RAW_FILE.search(url):
            return "text"
        # A wall or an error page may stand at a file's address.
        if named and not (named != "text/x-source" and _PAGE_TAG.match(text.lstrip())):
            media = named
    elif media == "text/html" and named not in ("", "text/html") and not _HTML_TAG.match(text.lstrip()):
        media = media if _PAGE_TAG.search(text) else named
    return _by_content(text, media)


def refuse_binary(head: bytes, content_type: str, url: str, size: int | None) -> None:
    """Raise `UnsupportedType` if a body that starts with `head` cannot be read."""
    if sniff(head, content_type, url) != "binary":
        return
    declared, found = _media_type(content_type), _signature(head)
    credible = declared not in _VAGUE_TYPES and not declared.startswith("text/") and declared.isprintable()
    # Many formats are zip or OLE files inside, and then the declared type says more.
    wrapped = found in ("", "application/zip", "application/x-ole-storage")
    media = declared[:100] if credible and wrapped else found or "application/octet-stream"
    amount = "size not stated" if size is None else f"{size:,} bytes"
    raise UnsupportedType(
        f"This is a binary file ({media}, {amount}), which cannot be read as text. "
        "Download it with another tool, or look for an HTML, PDF or text edition."
    )


def with_named_type(content_type: str, file_name: str) -> str:
    """`content_type`, unless it is vague and the name that the server gave the file says more."""
    named = type_of_name(file_name)
    if not named or _media_type(content_type) not in _VAGUE_TYPES:
        return content_type
    return f"{named};{content_type.partition(';')[2]}"


def type_of_name(path: str) -> str:
    """The media type that a file's name implies, or "" if it implies none that matters here."""
    name = unquote(path).replace("\\", "/").partition("://")[2 if "://" in path else 0].lower()
    if "://" in path and "/" not in name:
        return ""  # docs.rs is a host, not a Rust file.
    name = name.rpartition("/")[2]
    if name in ("dockerfile", "makefile") or ("." in name and name in _NAMED_TYPES):
        return _NAMED_TYPES[name]
    return _NAMED_TYPES.get(name.rpartition(".")[2], "") if "." in name else ""


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def _signature(head: bytes) -> str:
    if head.startswith(b"RIFF") and head.startswith(b"WEBPVP8", 8):
        return "image/webp"
    return next((media for start, media in _SIGNATURES if head.startswith(start)), "")


def _by_signature(signature: str, head: bytes, media: str, url: str) -> str:
    if signature in _IMAGE_TYPES:
        return "image"
    if signature == "application/gzip":
        inside = unpack_start(head, HEAD_BYTES)
        is_read = _signature(inside) != signature and sniff(inside, "", unpacked_address(url)) != "binary"
        return "gzip" if is_read else "binary"
    path = url.partition("#")[0].partition("?")[0]
    says_office = _OFFICE_TYPE.search(media) or _OFFICE_NAME.search(path)
    if signature == "application/zip":
        return "office" if says_office or _OFFICE_PART.search(head) else "binary"
    # An old office file shows what it is only further on.
    is_unnamed = media in _VAGUE_TYPES and "." not in path.rpartition("/")[2]
    return "office" if signature == "application/x-ole-storage" and (says_office or is_unnamed) else "binary"


def _is_binary(text: str) -> bool:
    """Real pages hold the odd control character; in compressed data one byte in eleven is one."""
    return len(_CONTROL_CHARACTER.findall(text)) * 40 > len(text) and not _PAGE_TAG.match(text.lstrip())


def _by_content(text: str, media: str) -> str:
    declared = _TYPES.get(media)
    first = _FIRST_TAG.match(text)
    root = first["name"].lower() if first else ""
    if media == "text/x-source" or (declared in ("markdown", "csv") and root != "html"):
        return declared or "text"
    if root == "svg" and declared != "html" and not _PAGE_TAG.search(text):
        return "svg"
    if root in ("rss", "feed") or (root == "rdf:rdf" and "purl.org/rss" in text):
        return "feed"
    if declared == "notebook" and root != "html":
        return declared
    if _JSON_START.match(text) and not (declared == "html" and _PAGE_TAG.search(text)):
        return "notebook" if '"cell_type"' in text or '"nbformat"' in text else "json"
    says_xml = media.endswith(("/xml", "+xml")) and declared != "html"
    if root != "html" and (says_xml or (root and text.lstrip().startswith("<?xml") and not _PAGE_TAG.search(text))):
        return declared if declared == "feed" else "xml"
    if root == "html" or declared == "html":
        return "html"
    if media.endswith(("/json", "+json")):
        return "json"
    if (media.startswith("text/") and media != "text/plain") or media.endswith(("script", "yaml", "toml", "sh")):
        return "text"
    return _guess(text, media, root)


def _guess(text: str, media: str, root: str) -> str:
    """With no label to go by."""
    if _API_DESCRIPTION_START.match(text):
        return "text"
    outside_code = text.partition("```")[0]
    # A README may open with HTML, and have no heading but that.
    titled = _HEADING.search(text) or (root and "\n\n```" in text and "<pre" not in text)
    if titled and _MARKDOWN_SIGN.search(text) and (root or _reads_as_prose(text)):
        return "html" if root and _PAGE_TAG.search(outside_code) else "markdown"
    if media == "text/plain":
        return "html" if root and _PAGE_TAG.search(text) else "text"
    if _is_readme(text, outside_code):
        return "markdown"
    if not root and _is_table(text):
        return "csv"
    if root:
        return "html" if _HTML_TAG.search(text) else "xml"
    # Prose has the odd `<a>` for a placeholder, and would lose its lines if it were read as a page.
    tags = len(_HTML_TAG.findall(text))
    marked_up = (tags > max(1, text.count("\n") / 4) or _PAGE_TAG.search(text, 0, 500)) and not _CODE_SIGN.search(text)
    return "html" if marked_up or not text.strip() or text.lstrip().startswith("<!--") else "text"


def _is_readme(text: str, outside_code: str) -> bool:
    """It opens with a title, a badge or a logo, and goes on as Markdown does."""
    start = _README_START.match(text)
    if not start or _PAGE_TAG.search(outside_code) or "<pre" in outside_code or _CODE_SIGN.search(outside_code):
        return False
    has_sign = _README_SIGN.search(text) or (start["heading"] and _PROSE_SIGN.search(text))
    return bool(has_sign) and _reads_as_prose(text)


def _reads_as_prose(text: str) -> bool:
    """A script's comments look like headings, so what stands between them decides."""
    prose = other = 0
    front = _FRONT_MATTER.match(text)
    for block in scan_blocks(text, front.end() if front else 0):
        written = text[block.content : block.end]
        if block.kind == "paragraph" and _BLOCK_COMMENT.search(written):
            return False
        if block.kind == "paragraph":
            opens_sentence = block.nesting.opens or _SENTENCE_START.match(written)
            if _CODE_SIGN.search(written) or _STATEMENT.search(written):
                other += 2
            elif opens_sentence:
                prose += 1
            else:
                other += 1
        elif block.kind in ("table", "html", "component") or block.mark.startswith("`"):
            prose += 1
    return prose > other


def _is_table(text: str) -> bool:
    """Three rows or more, all as wide. Prose and code put a space after a comma, and a semicolon at the end."""
    rows = re.sub(r'"[^"]*+"', "q", text).splitlines()[: -1 if len(text) > 1000 else None]
    return len(rows) >= 3 and any(
        len({row.count(mark) for row in rows}) == 1 and re.search(rf"\w{mark}\w", rows[0]) and "<" not in rows[0]
        for mark in ",;\t"
    )
