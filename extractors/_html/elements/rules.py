"""Which normaliser takes which element."""

import re
from functools import lru_cache, partial

from selectolax.lexbor import LexborNode

from extractors._html.elements import (
    amounts,
    code,
    controls,
    disguised,
    drawings,
    flat_lists,
    headings,
    links,
    lists,
    maths,
    media,
    phrases,
    quotes,
    scripts,
    signatures,
    tables,
)
from extractors._html.elements.builder import Builder, Normaliser, Visit, block, children, skip
from extractors._html.elements.grid import CELL_ROLES
from extractors._html.elements.nodes import short_text
from extractors._html.elements.styling import Effect, effect_of, is_block, is_named_struck, stated_style
from extractors._patterns import lazy_pattern

_BLOCK_TAGS: dict[str, Normaliser] = {
    "p div section article main header footer nav aside address figure figcaption form fieldset details dialog center "
    "hgroup search caption tr td th option": block,
    "h1 h2 h3 h4 h5 h6": headings.heading,
    "pre xmp listing plaintext": code.preformatted,
    "textarea": code.text_area,
    "ul ol dl menu dir": flat_lists.any_list,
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
    "code-block code-snippet code-sample code-example syntax-highlight": code.listing_or_phrase,
    "cite": quotes.citation,
    "q": phrases.quotation,
    "sup": scripts.raised,
    "sub": scripts.lowered,
    "rt": phrases.ruby_text,
    "br": phrases.line_break,
    "label": phrases.spaced,
    "button": controls.button,
    "select": controls.choices,
    "input": lists.checkbox,
    "svg": drawings.labels,
    "d-footnote": phrases.aside,
    "img amp-img": media.image,
    "object": media.embedded_image,
    "progress meter": controls.gauge,
    "iframe video audio embed lite-youtube": media.player,
    "math m:math mml:math": maths.mathml,
    "mjx-container math-renderer d-math": maths.container,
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
    "div.checkbox-on div.checkbox-off": lists.drawn_checkbox,
    "div.mermaid": code.diagram,
    "span.block span.d-block span.structfield": block,
    "span.badge span.pill span.chip code.tsd-tag span.footnote": phrases.spaced,
    "span.inline-code span.notion-inline-code span.code-inline": code.inline,
    "span.classifier": phrases.classifier,
    "span.sidenote span.marginnote": phrases.aside,
    maths.CLASSES: maths.container,
    maths.RENDERINGS: maths.rendering,
    quotes.CALLOUTS: quotes.callout,
    quotes.TITLES: phrases.title,
    quotes.ICONS: quotes.icon,
    signatures.CLASSES: signatures.signature,
    "span.msubsup": scripts.placed_scripts,
    scripts.FRACTIONS: scripts.fraction,
    ".rightside": signatures.aside,
    "span.out-of-band span.sub-heading": signatures.version,
    "div.summary-table div.table div.divTable div.div-table div.rTable": tables.table,
}

BLOCKS = frozenset(tag for tags in _BLOCK_TAGS for tag in tags.split())
BY_TAG: dict[str | None, Normaliser] = {
    tag: rule for tags, rule in (_BLOCK_TAGS | _INLINE_TAGS).items() for tag in tags.split()
}
_BY_SELECTOR = {selector: rule for selectors, rule in _CLASSES.items() for selector in selectors.split()}
_CLASS_NAMES = frozenset(selector.partition(".")[2] for selector in _BY_SELECTOR)


_BY_ROLE: dict[str | None, Normaliser] = {
    "code": code.without_pre,
    "heading": headings.heading,
    "table": tables.table,
    "grid": tables.table,
}
_MAY_BE_NAMED_STRUCK = frozenset({"span", "p", "div", "li", "a", "b", "strong", "small"})
_REMOVED_CLASS = lazy_pattern(
    r"""
      (?: (?: diff | diff-html | text | word | is | ice | change ) [-_]{0,2} )? (?: del | deleted | deletion | removed )
    | diff [-_]{0,2} (?: delete | remove )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_CLASSES = 2000
# Nearly every element fails these quick tests, and is spared the slower ones.
_TELLING_CLASS = lazy_pattern(
    "strike|struck|through|crossed|sout|tachado|strichen|pri[cx]|preis|del|remov|sup|align-[st]|subscript|-top-[12]|"
    "bottom-[12]|whitespace-[pb]|language-|" + "|".join(code.NAMED_LIKE_CODE)
)
_TELLING_STYLE = lazy_pattern(
    "line-through|overline|vertical-align|variant-position|font-feature|relative|translatey|table|inline-[bf]|"
    "white-space|mso-list|symbol"
)
TELLING_ATTRIBUTES = frozenset(
    {"role", "data-lang", "data-language", "data-as", "data-a-strike", *flat_lists.KINDS, *maths.SOURCE_ATTRIBUTES}
    | {"face", *disguised.COUNTER_ATTRIBUTES}
)


@lru_cache(maxsize=8192)
def _is_telling(name: str) -> bool:
    """Sites share the names of their frameworks' classes, so the answer serves later pages too."""
    return name in _CLASS_NAMES or _TELLING_CLASS.search(name.lower()) is not None


def _by_class(tag: str | None, names: list[str]) -> Normaliser | None:
    usual = BY_TAG.get(tag)
    if not _CLASS_NAMES.isdisjoint(names):
        generic = usual is None or usual is block or tag == "i"
        for name in names:
            if rule := _BY_SELECTOR.get(f"{tag}.{name}") or (_BY_SELECTOR.get(f".{name}") if generic else None):
                return rule
    return usual


def by_attributes(tag: str | None, classes: str, css: str) -> Normaliser | None:
    """The normaliser for an element with these classes and this inline style. None if it only passes its text on."""
    names = classes[:_LONGEST_CLASSES].split()
    if not (any(map(_is_telling, names)) or (css and _TELLING_STYLE.search(css.lower()))):
        return BY_TAG.get(tag)
    rule = _by_class(tag, names)
    effect = effect_of(classes, css)
    if tag == "p" and "mso-list" in css:
        rule = flat_lists.word_paragraph
    elif tag == "code" and effect.keeps_spaces and is_block(stated_style(classes[:500], css[:2000])):
        rule = code.line_elements
    elif (rule is block and tag in ("div", "section", "figure") and _may_be_a_listing(classes, effect)) or (
        tag == "p" and effect.keeps_spaces
    ):
        rule = code.possible_listing
    elif tag == "span" and rule is None and (special := _for_span(effect, css)):
        rule = special
    elif (effect.is_raised or effect.is_lowered) and (rule is None or tag in ("i", "em", "b", "strong")):
        rule = scripts.raised_by_style if effect.is_raised else scripts.lowered
    elif effect.keeps_breaks and (rule is None or rule is block or tag in ("li", "dd", "blockquote")):
        rule = partial(phrases.with_breaks, rule=rule or children)
    if effect.is_struck:
        return partial(phrases.struck, rule=rule or children)
    if rule is block and tag == "div" and "price" in classes.lower():
        rule = amounts.in_blocks
    elif rule is block and tag == "div" and css and stated_style("", css[:2000]).get("display") == "table":
        rule = tables.table
    if tag in _MAY_BE_NAMED_STRUCK and (is_named_struck(classes) or (tag == "span" and _is_named_removed(names))):
        return partial(_struck_if_short, rule=rule or children)
    return rule


def _for_span(effect: Effect, css: str) -> Normaliser | None:
    if effect.is_preformatted:
        return code.listing_or_phrase
    if stated_style("", css[:2000]).get("font-family", "").strip("'\"").lower() == "symbol":
        return disguised.symbols
    if "overline" in css:
        return scripts.overlined
    is_box = ("inline-block" in css or "inline-flex" in css) and effect == Effect()
    return scripts.stacked if is_box else None


def _is_named_removed(names: list[str]) -> bool:
    """A comparison of two texts marks the old words so."""
    return any(_REMOVED_CLASS.fullmatch(name) for name in names)


def _may_be_a_listing(classes: str, effect: Effect) -> bool:
    return effect.keeps_spaces or "language-" in classes or code.is_named_like_code(classes)


def _struck_if_short(node: LexborNode, out: Builder, rule: Normaliser) -> Visit | None:
    """A class's name is a guess, and a wrapper may be named for what only a part of it shows."""
    is_struck = short_text(node) is not None and node.css_first("s, del, strike, ins") is None
    return phrases.struck(node, out, rule) if is_struck else rule(node, out)


def by_other_attributes(tag: str | None, attributes: dict[str, str | None]) -> Normaliser | None:
    """For a plain element that one of `TELLING_ATTRIBUTES` makes into something else."""
    if any(map(attributes.get, maths.SOURCE_ATTRIBUTES)):
        return maths.container
    if attributes.get("data-a-strike") == "true":
        return phrases.struck
    if tag == "span" and attributes.get("role") in CELL_ROLES:
        return phrases.spaced
    if tag in ("span", "div", "p") and disguised.final_count(attributes):
        return disguised.counter
    if tag == "font" and (attributes.get("face") or "").lower() == "symbol":
        return disguised.symbols
    # Mintlify writes each paragraph as `<span data-as="p">`.
    if "data-as" in attributes and "class" not in attributes and "style" not in attributes:
        return block
    if tag in ("div", "p") and flat_lists.is_item(attributes):
        return flat_lists.block_item
    if attributes.get("role") == "math" and attributes.get("aria-label"):
        return maths.labelled
    if tag != "div":
        return None
    if "data-lang" in attributes or "data-language" in attributes:
        return code.possible_listing
    return _BY_ROLE.get(attributes.get("role"))
