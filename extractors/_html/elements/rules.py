"""Which normaliser takes which element."""

from extractors._html.elements import (
    code,
    controls,
    headings,
    links,
    lists,
    maths,
    media,
    phrases,
    quotes,
    signatures,
    tables,
)
from extractors._html.elements.builder import Normaliser, block, skip

_BLOCK_TAGS: dict[str, Normaliser] = {
    "p div section article main header footer nav aside address figure figcaption form fieldset details dialog center "
    "hgroup search caption tr td th option": block,
    "h1 h2 h3 h4 h5 h6": headings.heading,
    "pre xmp listing plaintext": code.preformatted,
    "textarea": code.text_area,
    "ul ol dl menu dir": lists.whole_list,
    "li": lists.item,
    "dt": lists.term,
    "dd": lists.description,
    "table": tables.table,
    "blockquote": quotes.quote,
    "hr": quotes.rule,
    "summary legend": phrases.title,
}
_INLINE_TAGS: dict[str, Normaliser] = {
    controls.TAGS: skip,
    "a": links.link,
    "b": phrases.bold,
    "strong": phrases.strong,
    "i em var dfn": phrases.italic,
    "s del strike": phrases.struck,
    "code kbd samp tt": code.inline,
    "cite": quotes.citation,
    "q": phrases.quotation,
    "sup": phrases.raised,
    "sub": phrases.lowered,
    "rt": phrases.ruby_text,
    "br": phrases.line_break,
    "label": phrases.spaced,
    "button": controls.button,
    "input": lists.checkbox,
    "img amp-img": media.image,
    "iframe video audio embed lite-youtube": media.player,
    "math": maths.mathml,
    "mjx-container math-renderer": maths.container,
    "script": maths.script,
    "-comment wbr": skip,
}
# Selectors of the form `.class` or `tag.class`. The first form takes only tags that mean little themselves.
_CLASSES: dict[str, Normaliser] = {
    controls.CLASSES: skip,
    controls.LIKELY: controls.likely_control,
    controls.ICON_FONTS: controls.icon,
    code.WIDGETS: code.widget,
    code.WITHOUT_PRE: code.without_pre,
    "div.mermaid": code.diagram,
    "span.block span.d-block": block,
    "span.badge span.pill span.chip code.tsd-tag span.footnote span.sidenote span.marginnote": phrases.spaced,
    maths.CLASSES: maths.container,
    maths.RENDERINGS: maths.rendering,
    quotes.CALLOUTS: quotes.callout,
    quotes.TITLES: phrases.title,
    quotes.ICONS: quotes.icon,
    signatures.CLASSES: signatures.signature,
    ".whitespace-pre-wrap .whitespace-pre-line div.whitespace-pre": code.preserved,
    "div.code-block": code.lined,
    ".rightside": signatures.aside,
    "div.summary-table": tables.table,
}

BLOCKS = frozenset(tag for tags in _BLOCK_TAGS for tag in tags.split())
BY_TAG: dict[str | None, Normaliser] = {
    tag: rule for tags, rule in (_BLOCK_TAGS | _INLINE_TAGS).items() for tag in tags.split()
}
_BY_SELECTOR = {selector: rule for selectors, rule in _CLASSES.items() for selector in selectors.split()}
_CLASS_NAMES = frozenset(selector.partition(".")[2] for selector in _BY_SELECTOR)


_BY_ROLE: dict[str | None, Normaliser] = {"heading": headings.heading, "table": tables.table, "grid": tables.table}


def by_class(tag: str | None, classes: str) -> Normaliser | None:
    names, usual = classes.split(), BY_TAG.get(tag)
    if not _CLASS_NAMES.isdisjoint(names):
        generic = usual is None or usual is block or tag == "i"
        for name in names:
            if rule := _BY_SELECTOR.get(f"{tag}.{name}") or (_BY_SELECTOR.get(f".{name}") if generic else None):
                return rule
    return usual


def for_division(attributes: dict[str, str | None]) -> Normaliser:
    """A `div` that its role or its style makes into something else."""
    style = attributes.get("style") or ""
    if "white-space" in style and code.PRESERVED.search(style):
        return code.without_pre if code.MONOSPACE.search(style) else phrases.with_breaks
    return _BY_ROLE.get(attributes.get("role"), block)
