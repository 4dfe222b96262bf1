"""A page of a repository's wiki."""

from urllib.parse import unquote

from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft
from extractors._markup import day
from extractors._urls import resolve
from extractors.sites._files import read_file, read_html
from extractors.sites._nodes import attribute_of, html_of, text_of
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target
from extractors.sites.github.code import RAW
from extractors.sites.github.conversation import SITE
from extractors.sites.github.pages import get_page


def read_wiki(target: Target, repo: str, name: str) -> DocumentSteps:
    """The page comes before the file, which may be in any markup and has links of a kind that only wikis know."""
    draft = Draft(target.options)
    try:
        root = (yield from get_page(target)).root
    except SourceFailed:
        reply = yield SourceRequest(RAW, f"wiki/{repo}/{name}.md")
        draft.heading(1, title := unquote(name).replace("-", " "))
        draft.include(read_file(reply, LinkBase(f"{SITE}/{repo}/wiki/{name}.md"), target, "GitHub"))
        return draft.finish("github", title=title, site="GitHub")
    if (body := root.css_first("#wiki-body .markdown-body")) is None:
        return None
    draft.heading(1, title := text_of(root, "h1.gh-header-title") or unquote(name))
    draft.include(read_html(html_of(body), target))
    # A wiki's first page is often only a welcome, and then the way on is beside it.
    if name == "Home":
        links = root.css(".js-wiki-sidebar-page-container a[href]:not([href*='#'])")
        pages = {resolve(SITE, link.attrs["href"] or ""): text_of(link) for link in links}
        listed = "\n".join(f"- {draft.link(text, url)}" for url, text in pages.items())
        if contents := draft.from_html(html_of(root.css_first(".wiki-custom-sidebar")), target.url, below=2) or listed:
            draft.heading(2, "Pages")
            draft.add(contents)
    edited = day(attribute_of(root, ".gh-header-meta relative-time", "datetime"))
    return draft.finish("github", title=title, published=edited, site="GitHub")
