"""Finds the language that a page gives for a listing."""

import re

from selectolax.lexbor import LexborNode

from extractors._patterns import lazy_pattern

KNOWN = frozenset(
    "bash c c# c++ clojure cmake console cpp cs csharp css curl dart diff docker dockerfile elixir elm erlang fish "  # noqa: SIM905
    "fsharp go golang graphql groovy haskell hcl html http ini java javascript js json json5 jsonc jsx julia kotlin "
    "latex less lisp lua makefile markdown matlab md mdx nginx nix objectivec ocaml perl php powershell proto py "
    "python r ruby rust sass scala scheme scss sh shell sql svelte swift terraform toml ts tsx typescript vim vue xml "
    "mermaid yaml yml zig zsh asm astro awk coffeescript cobol csv cuda fortran gherkin glsl gradle handlebars jinja "
    "shellscript shellsession kt nim pascal prolog protobuf ps1 pwsh racket rb rs solidity tcl tex vb".split()
)
UNNAMED = frozenset({"default", "none", "text", "txt", "plain", "plaintext", "auto", "undefined", "generic", "null"})

_NAME = lazy_pattern(r"[a-z][\w+#.-]{0,23}", re.ASCII)
_PREFIXED = lazy_pattern(
    r"""
    (?: ^ | \s )
    (?: language- | lang[-:] | brush:\s* | highlight-source- | highlight-text- | sourceCode\s+ | src-
      | (?P<ambiguous> highlight- | type- | prism- | sp- ) )
    (?P<name> [\w+\#-]+ )
    """,
    re.VERBOSE,
)
_ATTRIBUTES = (
    "data-language",
    "data-lang",
    "data-code-language",
    "data-highlight-language",
    "data-enlighter-language",
    "data-tagsearch-lang",
    "syntax",
)
_SPHINX = {"python3": "python", "py3": "python", "ipython3": "python"}
_SYNONYMS = (
    {"js", "javascript"},
    {"ts", "typescript"},
    {"py", "python", "pycon"},
    {"sh", "shell", "bash", "zsh", "console", "shellscript", "shellsession"},
    {"yml", "yaml"},
    {"rb", "ruby"},
    {"rs", "rust"},
    {"kt", "kotlin"},
    {"go", "golang"},
    {"md", "markdown"},
    {"docker", "dockerfile"},
    {"cpp", "c++"},
    {"cs", "c#", "csharp"},
)
_HIGHLIGHTERS = frozenset({"highlight", "syntaxhighlighter", "codehilite", "codecolorer", "code"})
_LEVELS = 7


def inner_code(node: LexborNode) -> LexborNode | None:
    """The `code` element of a listing, which mdBook puts in a second `pre`."""
    child = next((child for child in node.iter() if child.tag in ("code", "pre")), None)
    return child.first_child if child is not None and child.tag == "pre" else child


LanguageCache = dict[tuple[int, bool], str | None]
"""What an element declares, by its `mem_id` and whether it is near the listing. None if it declares nothing."""


def language(node: LexborNode, inner: LexborNode | None, known: LanguageCache) -> str:
    """Asks the `code` element, the listing, then its wrappers, whose answers `known` keeps for other listings."""
    if inner is not None and inner.is_element_node and (name := _declared(inner, near=True)) is not None:
        return name
    current: LexborNode | None = node
    for level in range(_LEVELS):
        if current is None or current.tag in ("body", "main", "article", "section", "li", "dd"):
            break
        key = (current.mem_id, level < 2)
        if key not in known:
            known[key] = _declared(current, near=level < 2)
        if (name := known[key]) is not None:
            return name
        current = current.parent
    return ""


def declared_language(node: LexborNode) -> str:
    return _declared(node, near=True) or ""


def _declared(node: LexborNode, *, near: bool) -> str | None:
    attributes = node.attributes
    if not attributes:
        return None
    for value in filter(None, map(attributes.get, _ATTRIBUTES)):
        if near or value.lower() in KNOWN:
            return fence_name(value)
    # `lang` and `language-` more often name a human language.
    classes = f"{attributes.get('class') or ''} {attributes.get('data-syntaxhighlighter-params') or ''}"[:300]
    for ambiguous, name in _PREFIXED.findall(classes):
        name = _SPHINX.get(name, name).lower()
        if name in KNOWN or name in UNNAMED or (not ambiguous and (near or len(name) > 5)) or "notranslate" in classes:
            return fence_name(name)
    names = [*classes.lower().split(), (attributes.get("lang") or attributes.get("language") or "").lower()]
    marked = node.tag in ("pre", "code", "code-block") or not _HIGHLIGHTERS.isdisjoint(names)
    return next((name for name in names if name in KNOWN), None) if marked else None


def are_same(first: str, second: str) -> bool:
    return first == second or any({first, second} <= names for names in _SYNONYMS)


def fence_name(name: str) -> str:
    name = name.strip().lower()
    return name if _NAME.fullmatch(name) and name not in UNNAMED else ""
