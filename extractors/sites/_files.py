"""A file in a repository, whichever forge serves it."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from extractors._document import Document
from extractors._errors import Moved, NoContent
from extractors._formats import BINARY_FORMATS, read_as, sniff, type_of_name
from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._formats.verbatim import as_verbatim, decode_file
from extractors._formats.writing import Draft, fence
from extractors._markup import plain
from extractors.sites._rule import SourceFailed, SourceReply, Steps, Target

_LFS_POINTER = "version https://git-lfs.github.com/spec/"


class FolderEntry(NamedTuple):
    name: str
    is_folder: bool
    url: str | None


def read_file(reply: SourceReply, link_base: LinkBase, target: Target, site: str) -> Document:
    """Markdown, notebooks and tables are rendered, as the forge would. All else keeps its line numbers."""
    named = type_of_name(link_base.url)
    name = sniff(reply.body, named or "text/x-source", "")
    if name in BINARY_FORMATS:
        raise Moved(reply.url)  # The pipeline reads these in a process that it can stop.
    rendered = name in ("markdown", "notebook", "csv") and target.query.get("plain") != "1"
    if name == "markdown" and rendered:
        document = markdown_document(decode_file(reply.body, ""), link_base, target.options)
    elif rendered or name == "binary":
        document = read_as(name, reply.body, link_base.url, "", target.options)
    else:
        document = as_verbatim(decode_file(reply.body, ""), link_base.url, "text")
    if document.markdown.startswith(_LFS_POINTER):
        document = replace(document, notes=("This is only a Git LFS pointer, not the file itself.",))
    return replace(document, source=site.lower(), site=site)


def read_html(html: str, target: Target, *anchors: str) -> Document:
    """All of a text that a site has already rendered. `anchors` name its start."""
    whole = replace(target.options, whole_page=True)
    page = f"<body><article>{html}".encode(errors="replace")
    document = read_as("html", page, target.url, "text/html; charset=utf-8", whole)
    return replace(document, anchors={**document.anchors, **dict.fromkeys(anchors, 0)})


def choose_readme(entries: list[FolderEntry]) -> str | None:
    """Its name. One such as README.de.md is a translation."""
    names = [name for name, is_folder, _ in entries if not is_folder and name.lower().partition(".")[0] == "readme"]
    return min(names, key=lambda name: (name.count("."), not name.endswith(".md")), default=None)


def add_readme(draft: Draft, getting: Steps[SourceReply], link_base: LinkBase, target: Target) -> Steps[None]:
    try:
        document = read_file((yield from getting), link_base, target, "")
    except SourceFailed as failure:
        draft.omit(f"The README is missing, because {failure}.")
        return
    except NoContent:
        draft.notes.append("The README is empty or not text.")
        return
    if document.verbatim:
        draft.heading(2, plain(unquote(link_base.url.rpartition("/")[2])), "readme")
        draft.add(fence(document.markdown))
    else:
        draft.include(replace(document, anchors={**document.anchors, "readme": 0}))


def add_listing(draft: Draft, entries: list[FolderEntry]) -> None:
    """Folders come first."""
    ordered = sorted(entries, key=lambda entry: not entry.is_folder)
    draft.add("\n".join(f"- {draft.link(name + '/' if is_folder else name, url)}" for name, is_folder, url in ordered))
