"""Refuses markup on which the parser would take quadratic time or memory.

The parser cannot be interrupted, so a scan estimates its work first. Most pages pass on a quick look;
only a large or odd one is followed tag by tag.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from extractors._html.limits import (
    MAX_ALL_ATTRIBUTES,
    MAX_ATTRIBUTES,
    MAX_BYTES,
    MAX_DEPTH,
    MAX_DEPTH_TIMES_TAGS,
    MAX_ELEMENTS,
    MAX_HEADINGS_LISTINGS_AND_IMAGES,
    MAX_NAMES,
    MAX_REOPENED_BYTES,
    MAX_TAGS,
    check_time,
    paced,
    refuse,
    time_limit,
)

_FEW_BYTES = 1000
_FEW_TAGS = 22_000
_NODE_BYTES = 200

_RAW = b"script|style|textarea|title|noscript|iframe|xmp|noembed|noframes"
_FORMATTING = frozenset(b"a b big code em font i nobr s small strike strong tt u".split())
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr html head body".split())
# Each of these takes several times as long to write as a paragraph.
_COSTLY = frozenset({b"h1", b"h2", b"h3", b"h4", b"h5", b"h6", b"pre", b"img"})
_CELLS = frozenset(b"td th caption object marquee applet template".split())
_TABLE_PARTS = frozenset(b"table tbody thead tfoot tr td th caption".split())
_BLOCKS = _TABLE_PARTS | frozenset(
    b"address article aside blockquote button center dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6"
    b" header li main menu nav ol p pre section select summary ul object marquee applet template".split()
)
_SCOPES = _CELLS | {b"table", b"foreignobject"}
_ENDS_PARAGRAPH = {b"p"}, _SCOPES | {b"button"}
# What a start tag closes of its own accord, and what it does not look past to do so.
_IMPLIED: dict[bytes, tuple[set[bytes], frozenset[bytes]]] = {
    **dict.fromkeys(_BLOCKS - _TABLE_PARTS - _CELLS - {b"button", b"select"}, _ENDS_PARAGRAPH),
    b"li": ({b"li"}, _BLOCKS - {b"div", b"p"}),
    **dict.fromkeys((b"dd", b"dt"), ({b"dd", b"dt"}, _BLOCKS - {b"div", b"p"})),
    **dict.fromkeys((b"td", b"th"), ({b"td", b"th"}, frozenset({b"table", b"template"}))),
    b"tr": ({b"tr"}, frozenset({b"table", b"template"})),
    b"option": ({b"option"}, _BLOCKS),
    b"a": ({b"a"}, _BLOCKS),
}


def _repeat(pattern: bytes, times: bytes = b"*") -> bytes:
    """Repeat without backtracking. Before Python 3.11.5 that went wrong unless the last branch failed at once."""
    return b"(?:%s|(?!))%s+" % (pattern, times)


def _next_tag(*skipped: bytes) -> bytes:
    """Matches up to the next tag of any other kind than these, and captures its name and attributes."""
    tag = rb"(?:[^<]*+<(/?[a-zA-Z]%s*+)(%s%s)>?|[^<]*+\Z)" % (_IN_NAME, _repeat(_ATTRIBUTE), _GAP)
    return _repeat(rb"[^<]*+<(?:%s)" % b"|".join(skipped)) + tag


def _raw_element(name: bytes) -> bytes:
    start = rb"(?i:%s)(?=%s)%s%s>" % (name, _END_OF_NAME, _repeat(_ATTRIBUTE, b"{0,64}"), _GAP)
    other_bracket = rb"<(?!/(?i:%s)%s)" % (name, _END_OF_NAME)
    if name != b"script":
        return start + _repeat(rb"[^<]++|" + other_bracket)
    # Between `<!--` and `-->`, a script may write another, whose end tag does not end it.
    escaped = rb"[^<-]++|-(?!->)|" + other_bracket
    written = rb"<(?i:script)%s%s(?:</(?i:script)|)" % (_END_OF_NAME, _repeat(escaped))
    return start + _repeat(rb"[^<]++|<!(?=--)%s|%s" % (_repeat(written + b"|" + escaped), other_bracket))


# Unlike `\s`, HTML's white space has no vertical tab.
_SPACE = rb"\t\n\f\r "
_GAP = rb"[%s/]*+" % _SPACE
_IN_NAME = rb"[^%s/>]" % _SPACE
_END_OF_NAME = rb"[%s/>]" % _SPACE
_NAME = rb"%s[^%s/>=]*+" % (_IN_NAME, _SPACE)
_VALUE = rb"""(?>[%s]*+=[%s]*+(?:"[^"]*+"?|'[^']*+'?|[^%s>]*+)|)""" % ((_SPACE,) * 3)
_ATTRIBUTE = _GAP + _NAME + _VALUE
_COMMENT = rb"!--(?:-?>|%s)" % _repeat(rb"[^-]++|-(?!-!?>)")
_BOGUS_COMMENT = rb"(?:[!?]|/(?![a-zA-Z]))[^>]*+"
_STRAY_BRACKET = rb"(?!/?[a-zA-Z])"
_NOT_A_TAG = b"|".join((_COMMENT, _BOGUS_COMMENT, _STRAY_BRACKET))
_RAW_ELEMENT = b"|".join(map(_raw_element, _RAW.split(b"|")))
_SHORT_ATTRIBUTE = rb"""[\t\n\r ]++[-:0-9A-Z_a-z]++(?:="[^"]{0,2000}+"|='[^']{0,2000}+'|)"""
# None, a class alone, or a few short ones; then the end of the tag.
_PLAIN_ATTRIBUTES = rb"""(?:>| class="[^"]{0,2000}+">|%s[\t\n\r ]*+/?>)""" % _repeat(_SHORT_ATTRIBUTE, b"{0,6}")
_END_TAG = rb"/[-0-9A-Za-z]++>"
_COMMON_TAG = rb"(?:div|a|li|span|p|img|path|ul|button|td)" + _PLAIN_ATTRIBUTES
_CLOSED_FORMATTING = rb"(?:i%s[^<]*+</i|strong>[^<]*+</strong|code%s[^<]*+</code)>" % ((_PLAIN_ATTRIBUTES,) * 2)
_SPECIAL_NAME = rb"(?i:%s|html|body|svg|math)%s" % (b"|".join((*sorted(_FORMATTING), _RAW)), _END_OF_NAME)
_ORDINARY_TAG = rb"(?!%s)[a-z][a-zA-Z0-9-]*+%s" % (_SPECIAL_NAME, _PLAIN_ATTRIBUTES)
# Tags that are harmless in small numbers, the commonest first.
_PLAIN_TAGS = (_END_TAG, _COMMON_TAG, _CLOSED_FORMATTING, _ORDINARY_TAG)
# An inline element that holds only text changes no nesting, and most of a long manual consists of such.
_LEAVES = tuple(
    name + _repeat(rb' (?:class|href|id)="[^"]{0,2000}+"', b"{0,3}") + rb">[^<]*+</%s>" % name
    for name in (b"span", b"code", b"a")
)
_NAMES = re.compile(rb"(%s)%s" % (_NAME, _VALUE))
_ENDS_IN_GAP = re.compile(_repeat(_ATTRIBUTE) + rb"[%s/]++" % _SPACE)
_CDATA = rb"!\[(?i:cdata)\[%s" % _repeat(rb"[^\]]++|\](?!\]>)")
_FOREIGN = frozenset({b"svg", b"math"})
_HOLDS_HTML = frozenset(b"foreignobject desc title annotation-xml mi mo mn ms mtext".split())
# These return the parser to HTML, where SVG or MathML was left open.
_ENDS_FOREIGN = frozenset(
    b"b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta"
    b" nobr ol p pre ruby s small span strike strong sub sup table tt u ul var /br /p".split()
)

Tag = tuple[bytes, bytes]


class _Scanner:
    """Lists a page's tags, other than the `skipped` kinds.

    Inside SVG and MathML the raw text elements are ordinary ones, and what they hold is markup.
    """

    def __init__(self, *skipped: bytes) -> None:
        self._skipped = b"|".join(skipped)
        self._in_html = re.compile(_next_tag(self._skipped, _RAW_ELEMENT, _NOT_A_TAG))

    @cached_property
    def _in_foreign(self) -> re.Pattern[bytes]:
        followed = b"|".join(sorted(_FOREIGN | _HOLDS_HTML | _ENDS_FOREIGN))
        skipped = rb"(?!/?(?i:%s)%s)(?:%s)" % (followed, _END_OF_NAME, self._skipped)
        return re.compile(_next_tag(skipped, _CDATA, _NOT_A_TAG))

    def tags(self, markup: bytes) -> list[Tag]:
        tags: list[Tag] = []
        awaited: list[bytes] = []
        pattern, position = self._in_html, 0
        while (found := pattern.match(markup, position)) and found[1]:
            name, attributes, position = found[1].lower(), found[2], found.end()
            tags.append((name, attributes))
            if name in _FOREIGN or (awaited and name in _HOLDS_HTML):
                if not _ends_in_slash(attributes):
                    awaited.append(b"/" + name)
            elif not awaited:
                continue
            # An end tag also closes what was left open just inside its element.
            elif name in awaited[-2:]:
                while awaited.pop() != name:
                    pass
            elif name in _ENDS_FOREIGN and awaited[-1][1:] in _FOREIGN:
                awaited.clear()
            pattern = self._in_foreign if awaited else self._in_html
        return tags


def _ends_in_slash(attributes: bytes) -> bool:
    """After a value without quotes, a slash is part of that value, and does not count."""
    return attributes[-1:] == b"/" and _ENDS_IN_GAP.fullmatch(attributes) is not None


_ODD_TAGS = _Scanner(*_PLAIN_TAGS)


def check_markup(markup: bytes) -> None:
    if len(markup) > MAX_BYTES:
        refuse(f"more than {MAX_BYTES:,} bytes")
    # Several times as fast as `bytes.count`.
    count = int(np.count_nonzero(np.frombuffer(markup, np.uint8) == ord("<")))
    if count > MAX_TAGS:
        refuse(f"more than {MAX_TAGS:,} tags")
    starts = count - markup.count(b"</") if count > _FEW_TAGS else count
    if starts > MAX_ELEMENTS:
        refuse(f"more than {MAX_ELEMENTS:,} elements")
    if len(markup) < _FEW_BYTES:
        return
    with time_limit():
        if starts * count <= _FEW_TAGS**2 and _is_plainly_safe(markup, count):
            return
        tags = _Scanner(*_LEAVES).tags(markup.lower())
        distinct = Counter(tags)
        most = MAX_HEADINGS_LISTINGS_AND_IMAGES
        if sum(times for (name, _), times in distinct.items() if name in _COSTLY) > most:
            refuse(f"more than {most:,} headings, listings and images")
        _Nesting(count).follow(tags)
        _check_attributes(distinct)


def _is_plainly_safe(markup: bytes, count: int) -> bool:
    """With few tags, nesting is cheap, and only attributes or formatting that is left open can do harm."""
    odd = Counter(_ODD_TAGS.tags(markup))
    _check_attributes(odd)
    formatting = [(tag, times) for tag, times in odd.items() if tag[0] in _FORMATTING]
    # A link closes the link before it, and at most three equal elements are reopened.
    link = others = 0
    for (name, attributes), times in formatting:
        if name == b"a":
            link = max(link, _weight(attributes))
        else:
            others += min(times, 3) * _weight(attributes)
    return (link + others) * count <= MAX_REOPENED_BYTES


def _weight(attributes: bytes) -> int:
    """About how much memory an element takes."""
    return _NODE_BYTES * (1 + len(_NAMES.findall(attributes, 0, 4096))) + len(attributes)


def _check_attributes(tags: Counter[Tag]) -> None:
    """The parser compares each attribute with all before it, and each new name with a share of all names."""
    if sum(times * (len(name) + len(attributes)) for (name, attributes), times in tags.items()) < 100_000:
        return
    # The attributes of repeated `html` and `body` tags gather on one element.
    merged = b" ".join(attributes for name, attributes in tags if name in (b"html", b"body"))
    _check_long_lists([(merged, 1), *((each, times) for (_, each), times in tags.items() if len(each) > 100_000)])
    by_times: dict[int, list[bytes]] = {}
    for (_, attributes), times in tags.items():
        by_times.setdefault(times, []).append(attributes)
    names, total = {name for name, _ in tags}, 0
    for times, lists in by_times.items():
        for start in paced(range(0, len(lists), 100)):
            found = _NAMES.findall(b" ".join(lists[start : start + 100]))
            names.update(found)
            total += times * len(found)
            if total > MAX_ALL_ATTRIBUTES:
                refuse(f"more than {MAX_ALL_ATTRIBUTES:,} attributes")
            if len(names) > MAX_NAMES:
                refuse(f"more than {MAX_NAMES:,} different names of elements and attributes")
    # An element keeps no name twice, so with few names every list is short.
    if len(names) > 200:
        _check_long_lists([(attributes, times) for (_, attributes), times in tags.items() if len(attributes) > 400])


def _check_long_lists(lists: list[tuple[bytes, int]]) -> None:
    comparisons = 0
    for attributes, times in paced(lists):
        count = len(list(islice(_NAMES.finditer(attributes), MAX_ATTRIBUTES + 1)))
        comparisons += times * count**2
        if count > MAX_ATTRIBUTES or comparisons > 4 * MAX_ATTRIBUTES**2:
            refuse(f"an element with more than {MAX_ATTRIBUTES:,} attributes, or many with nearly as many")


class _Nesting:
    """A rough copy of the parser's stack of open elements."""

    def __init__(self, tags: int) -> None:
        self._max_depth = min(MAX_DEPTH, MAX_DEPTH_TIMES_TAGS // max(tags, 1))
        self._stack: list[Tag] = [(b"", b"")]
        # Formatting that a block closed is copied into every later block, until its own end tag comes.
        self._left_open: list[Tag] = []
        self._copied = 0

    def follow(self, tags: Iterable[Tag]) -> None:
        stack, in_paragraph = self._stack, False
        for tag in tags:
            name = tag[0]
            if name[:1] == b"/":
                if name[1:] == stack[-1][0] and len(stack) > 1 and not self._left_open:
                    stack.pop()
                else:
                    self._end(name[1:])
                in_paragraph = in_paragraph and name != b"/p"
                continue
            if name in _IMPLIED and (in_paragraph or _IMPLIED[name] is not _ENDS_PARAGRAPH):
                self._close(*_IMPLIED[name])
            if name not in _VOID and not (_ends_in_slash(tag[1]) and self._closes_itself(name)):
                stack.append(tag)
                in_paragraph = in_paragraph or name == b"p"
                if len(stack) > self._max_depth:
                    refuse(f"elements nested more than {self._max_depth:,} deep")

    def _closes_itself(self, name: bytes) -> bool:
        """A final slash means something only in SVG and MathML."""
        if name in _BLOCKS or name in _FORMATTING or name == b"span":
            return False
        for around in (name, *(each for each, _ in reversed(self._stack[-32:]))):
            if around in _FOREIGN or around == b"foreignobject":
                return around != b"foreignobject"
        return False

    def _end(self, name: bytes) -> None:
        if name in _TABLE_PARTS:
            self._close({name}, {b"table"})
        elif name in _BLOCKS:
            self._close({name}, _SCOPES)
        elif not self._close({name}, _BLOCKS) and name in _FORMATTING:
            check_time()
            self._left_open = _without_last(self._left_open, name)
            self._stack[-64:] = _without_last(self._stack[-64:], name)

    def _close(self, names: Collection[bytes], barriers: Collection[bytes]) -> bool:
        stack = self._stack
        for depth in range(len(stack) - 1, 0, -1):
            name = stack[depth][0]
            if name in names:
                if self._left_open or depth + 1 < len(stack):
                    self._reopen(name, stack[depth + 1 :])
                del stack[depth:]
                return True
            if name in barriers:
                break
            if not depth % 32:
                check_time()
        return False

    def _reopen(self, closed: bytes, inside: list[Tag]) -> None:
        check_time()
        if closed in _TABLE_PARTS:
            return
        for tag in paced(inside):
            if tag[0] == b"a":
                self._left_open = _without_last(self._left_open, b"a")
            if tag[0] in _FORMATTING and self._left_open.count(tag) < 3:
                self._left_open.append(tag)
        self._copied += sum(_weight(attributes) for _, attributes in self._left_open)
        if self._copied > MAX_REOPENED_BYTES:
            refuse("so much unclosed formatting that it would fill the memory")


def _without_last(tags: list[Tag], name: bytes) -> list[Tag]:
    at = next((at for at in range(len(tags) - 1, -1, -1) if tags[at][0] == name), len(tags))
    return tags[:at] + tags[at + 1 :]
