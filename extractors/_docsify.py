"""How docsify finds the Markdown file behind a route such as `#/guide`. Its settings are searched as text."""

import posixpath
import re
from typing import NamedTuple, Self

from extractors._urls import has_scheme, resolve_page

_OPENING = re.compile(r"\$docsify\s*=")
_SETTINGS_CHARS = 20_000
_COMMENT_LINE = re.compile(r"^[ \t]*//[^\n]*", re.MULTILINE)
_ALIASES = re.compile(r"""\balias["']?\s*:\s*\{([^{}]*+)\}""")
_ALIAS = re.compile(r"""["']([^"'\n]++)["']\s*:\s*["']([^"'\n]++)["']""")
_WILDCARD = re.compile(r"(\(\.[*+]\)|\.[*+])")
_NO_ROUTE = re.compile(r"^//|^[^#?]*\.(?!md$|html$)[a-z]{2,4}$")
_MOST_ALIASES = 200


class DocsifySettings(NamedTuple):
    page: str
    """The address of the one page of HTML."""
    base: str
    """The folder of the Markdown files."""
    homepage: str
    extension: str
    sidebar: str
    aliases: list[tuple[str, str]]
    links_are_relative: bool
    """Otherwise a link leads from the top, whichever file it is in."""
    has_plain_addresses: bool
    """Routes are paths, without `#`."""

    @classmethod
    def from_script(cls, script: str, page: str) -> Self:
        start = opening.end() if (opening := _OPENING.search(script)) else len(script)
        text = _COMMENT_LINE.sub("", script[start : start + _SETTINGS_CHARS])

        def setting(name: str) -> str:
            found = re.search(rf"""\b{name}["']?\s*:\s*(?:["'`]([^"'`\n]*+)|(true))""", text)
            return (found[1] or found[2] or "") if found else ""

        page = page.partition("#")[0].partition("?")[0]
        is_plain = setting("routerMode") == "history"
        folder = setting("basePath").rstrip("/") + "/" if setting("basePath") else "/" if is_plain else "./"
        aliases = _ALIASES.search(text)
        return cls(
            page=page,
            base=resolve_page(page, folder),
            homepage=setting("homepage"),
            extension=setting("ext") or ".md",
            sidebar=setting("loadSidebar").replace("true", "_sidebar.md"),
            aliases=_ALIAS.findall(aliases[1])[:_MOST_ALIASES] if aliases else [],
            links_are_relative=setting("relativePath") == "true",
            has_plain_addresses=is_plain,
        )

    def route_of(self, url: str) -> str:
        if self.has_plain_addresses:
            return "/" + re.split("[?#]", url)[0].removeprefix(self.base) if url.startswith(self.base) else "/"
        return "/" + url.partition("#")[2].partition("?")[0].lstrip("!/")

    def file_of(self, route: str) -> str:
        path = next(filter(None, (_aliased(route, *alias) for alias in self.aliases)), route)
        if not path.endswith((self.extension, ".html")):
            path += f"README{self.extension}" if path.endswith("/") else self.extension
        if path == f"/README{self.extension}":
            path = self.homepage or path
        return resolve_page(self.base, path if "//" in path[:8] else f"./{path.lstrip('/')}")

    def address_of(self, link: str, route: str) -> str:
        """Where a link in the file of `route` leads. Empty for one that leads to another site, or to a file."""
        if has_scheme(link) or _NO_ROUTE.search(link):
            return ""
        path, _, anchor = link.removeprefix("#/").removeprefix("/#/").replace("?id=", "#").partition("#")
        path = "/" if path and path == self.homepage else path or route
        folder = posixpath.dirname(route) if self.links_are_relative else "/"
        target = "/" + posixpath.normpath(posixpath.join(folder, path)).lstrip("/") + "/" * path.endswith("/")
        target = re.sub(r"(?<=/)(?:README|/)$", "", target.removesuffix(self.extension))
        address = self.base + target[1:] if self.has_plain_addresses else f"{self.page}#{target}"
        return resolve_page(self.page, address + (f"?id={anchor}" if anchor else ""))


def _aliased(route: str, pattern: str, target: str) -> str | None:
    """An alias is a regular expression, which a stranger could make endless. Only one wildcard is understood."""
    before, *rest = _WILDCARD.split(pattern.replace("\\", "").strip("^$"))
    if not rest:
        return target if route == before else None
    after = rest[-1]
    if len(rest) > 2 or not (route.startswith(before) and route[len(before) :].endswith(after)):
        return None
    return target.replace("$1", route[len(before) : len(route) - len(after)])
