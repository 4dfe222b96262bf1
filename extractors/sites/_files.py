"""A file in a repository, whichever forge serves it."""

from dataclasses import replace
from urllib.parse import unquote

from extractors._document import Document
from extractors._errors import Moved
from extractors._formats import read_as, sniff, type_of_name
from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._formats.verbatim import as_verbatim, decode_file
from extractors._formats.writing import Draft, fence
from extractors._markup import plain
from extractors.sites._rule import SourceReply, Target

_LFS_POINTER = "version https://git-lfs.github.com/spec/"


def read_file(reply: SourceReply, link_base: LinkBase, target: Target, site: str) -> Document:
    """Markdown, notebooks and tables are rendered, as the forge would. All else keeps its line numbers."""
    named = type_of_name(link_base.url)
    name = sniff(reply.body, named or "text/x-source", "")
    if name == "pdf":
        raise Moved(reply.url)  # The pipeline reads PDFs in a process that it can stop.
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


def add_readme(draft: Draft, reply: SourceReply, link_base: LinkBase, target: Target) -> None:
    document = read_file(reply, link_base, target, "")
    if document.verbatim:
        draft.heading(2, plain(unquote(link_base.url.rpartition("/")[2])), "readme")
        draft.add(fence(document.markdown))
    else:
        draft.include(replace(document, anchors={**document.anchors, "readme": 0}))


def add_listing(draft: Draft, entries: list[tuple[str, bool, str | None]]) -> None:
    """Each entry has a name, whether it is a folder, and an address. Folders come first."""
    ordered = sorted(entries, key=lambda entry: not entry[1])
    draft.add("\n".join(f"- {draft.link(name + '/' * folder, url)}" for name, folder, url in ordered))
