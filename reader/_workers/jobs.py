"""What a worker can be asked to do.

To add a job, derive a dataclass from `Job` and list it in `JOBS`. Its fields and its result cross a pipe as JSON,
and the bytes that it parses travel beside them.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import extractors
from extractors import Document, ExtractOptions
from extractors.sites import Answer, SiteSource, SourceFailed, SourceReply, SourceRequest, Step, next_step
from reader._codec import decode_document, encode_document

if TYPE_CHECKING:
    # The jobs of a map import these on use, since every worker loads this module before its first page.
    from extractors.indexes import File, Site, SiteListing
from reader._workers.duckduckgo_page import DuckDuckGoPage, parse_duckduckgo_page

T = TypeVar("T")


class Job(ABC, Generic[T]):
    @abstractmethod
    def run(self, bodies: Sequence[bytes], seconds: float) -> T:
        """Raises `extractors.NoContent`, or a subclass. `seconds` are left until the deadline."""

    def is_risky(self, bodies: Sequence[bytes]) -> bool:
        """Whether even a small input may take long or crash its parser, and so always needs a process."""
        return False

    def encode_result(self, result: T) -> bytes:
        return json.dumps(result).encode()

    def decode_result(self, data: bytes) -> T:
        result: T = json.loads(data)
        return result


@dataclass(eq=False, repr=False)
class Extract(Job[Document]):
    url: str
    content_type: str
    options: dict[str, Any]
    max_bytes: int
    content_disposition: str = ""

    def run(self, bodies: Sequence[bytes], seconds: float) -> Document:
        (body,) = bodies
        return extractors.extract(
            body,
            url=self.url,
            content_type=self.content_type,
            content_disposition=self.content_disposition,
            seconds=seconds,
            max_bytes=self.max_bytes,
            **self.options,
        )

    def is_risky(self, bodies: Sequence[bytes]) -> bool:
        return extractors.sniff(bodies[0], self.content_type, self.url) in extractors.BINARY_FORMATS

    def encode_result(self, result: Document) -> bytes:
        return encode_document(result)

    def decode_result(self, data: bytes) -> Document:
        return decode_document(data)


@dataclass(eq=False, repr=False)
class Explain(Job[str]):
    url: str
    content_type: str
    options: dict[str, Any]

    def run(self, bodies: Sequence[bytes], seconds: float) -> str:
        (body,) = bodies
        return extractors.explain(body, self.url, self.content_type, ExtractOptions(**self.options))


@dataclass(eq=False, repr=False)
class RaiseForWall(Job[None]):
    content_type: str

    def run(self, bodies: Sequence[bytes], seconds: float) -> None:
        (body,) = bodies
        extractors.raise_for_wall(body, self.content_type)


@dataclass(eq=False, repr=False)
class RunSiteRule(Job[Step]):
    """The bodies are those of the replies, in order, and then the page if there is one."""

    url: str
    options: dict[str, Any]
    answers: list[dict[str, Any]]
    has_key: bool

    @classmethod
    def with_bodies(
        cls, url: str, options: ExtractOptions, page: bytes | None, answers: Sequence[Answer], has_key: bool
    ) -> tuple[Self, list[bytes]]:
        described: list[dict[str, Any]] = []
        bodies = []
        for answer in answers:
            if isinstance(answer, SourceFailed):
                described.append({"failure": str(answer), "status": answer.status})
            else:
                described.append({"url": answer.url, "headers": dict(answer.headers)})
                bodies.append(answer.body)
        if page is not None:
            bodies.append(page)
        return cls(url, asdict(options), described, has_key), bodies

    def run(self, bodies: Sequence[bytes], seconds: float) -> Step:
        unused = iter(bodies)
        answers = [
            SourceFailed(answer["failure"], answer["status"])
            if "failure" in answer
            else SourceReply(answer["url"], answer["headers"], next(unused))
            for answer in self.answers
        ]
        page = next(unused, None)
        return next_step(self.url, ExtractOptions(**self.options), page, answers, has_key=self.has_key)

    def encode_result(self, result: Step) -> bytes:
        match result:
            case Document():
                return b"document:" + encode_document(result)
            case SourceRequest():
                return b"request:" + json.dumps(result).encode()
            case SourceFailed():
                return b"failure:" + json.dumps([str(result), result.status]).encode()
        return b"declined:"

    def decode_result(self, data: bytes) -> Step:
        kind, _, value = data.partition(b":")
        match kind:
            case b"document":
                return decode_document(value)
            case b"request":
                source, *fields = json.loads(value)
                return SourceRequest(SiteSource(*source), *fields)
            case b"failure":
                return SourceFailed(*json.loads(value))
        return None


@dataclass(eq=False, repr=False)
class FindSite(Job["Site"]):
    url: str
    content_type: str

    def run(self, bodies: Sequence[bytes], seconds: float) -> "Site":
        from extractors.indexes import File, find_site

        (body,) = bodies
        return find_site(File(self.url, body, self.content_type))

    def decode_result(self, data: bytes) -> "Site":
        from extractors.indexes import Site

        return Site.from_json(json.loads(data))


ListingStep = list[str] | tuple["SiteListing", bytes]
"""The files that are still wanted; or the listing, with its entries packed for a `NameIndex`."""


@dataclass(eq=False, repr=False)
class ListSite(Job[ListingStep]):
    """The bodies are those of the start page, and then of the files that could be had."""

    site: Sequence[Any]
    files: list[list[str]]
    """For each body: the address that was asked for, the final one, and the content type."""
    missing: list[str]
    sitemaps: list[str]
    may_crawl: bool

    @classmethod
    def with_bodies(
        cls, site: "Site", start: "File", fetched: Mapping[str, "File | None"], sitemaps: list[str], may_crawl: bool
    ) -> tuple[Self, list[bytes]]:
        files = [(start.url, start), *((url, file) for url, file in fetched.items() if file)]
        described = [[url, file.url, file.content_type] for url, file in files]
        missing = [url for url, file in fetched.items() if not file]
        return cls(site, described, missing, sitemaps, may_crawl), [file.body for _, file in files]

    def run(self, bodies: Sequence[bytes], seconds: float) -> ListingStep:
        from extractors.indexes import File, FilesWanted
        from reader._ranking.name_index import pack

        files = {asked: File(url, body, kind) for (asked, url, kind), body in zip(self.files, bodies, strict=True)}
        try:
            listing = self._read(files[self.files[0][0]], {**files, **dict.fromkeys(self.missing)})
        except FilesWanted as wanted:
            return wanted.urls
        return replace(listing, entries=[]), pack(listing.entries)

    def is_risky(self, bodies: Sequence[bytes]) -> bool:
        """A small file that is packed may hold a large one."""
        return any(body.startswith((b"\x1f\x8b", b"# Sphinx", b'window.searchData = "')) for body in bodies)

    def _read(self, start: "File", fetched: Mapping[str, "File | None"]) -> "SiteListing":
        from extractors.indexes import Site, list_site

        return list_site(Site.from_json(self.site), start, fetched, self.sitemaps, self.may_crawl)

    def encode_result(self, result: ListingStep) -> bytes:
        head, packed = (vars(result[0]), result[1]) if isinstance(result, tuple) else (result, b"")
        return json.dumps(head).encode() + b"\n" + packed

    def decode_result(self, data: bytes) -> ListingStep:
        from extractors.indexes import SiteListing

        head, _, packed = data.partition(b"\n")
        return (SiteListing(**json.loads(head)), packed) if packed else list(json.loads(head))


class ListMembers(ListSite):
    """Its first file is the index of members, in place of a start page."""

    def _read(self, start: "File", fetched: Mapping[str, "File | None"]) -> "SiteListing":
        from extractors.indexes import Site, list_members

        return list_members(Site.from_json(self.site), self.files[0][0], fetched)


@dataclass(eq=False, repr=False)
class ListDetails(Job[bytes]):
    site: Sequence[Any]
    url: str
    content_type: str

    def run(self, bodies: Sequence[bytes], seconds: float) -> bytes:
        from extractors.indexes import File, Site, list_details
        from reader._ranking.name_index import pack

        (body,) = bodies
        return pack(list_details(Site.from_json(self.site), File(self.url, body, self.content_type)))

    def encode_result(self, result: bytes) -> bytes:
        return result

    def decode_result(self, data: bytes) -> bytes:
        return data


@dataclass(frozen=True)
class ParseDuckDuckGo(Job[DuckDuckGoPage]):
    def run(self, bodies: Sequence[bytes], seconds: float) -> DuckDuckGoPage:
        (body,) = bodies
        return parse_duckduckgo_page(body)

    def decode_result(self, data: bytes) -> DuckDuckGoPage:
        return DuckDuckGoPage(*json.loads(data))


JOBS: dict[str, type[Job[Any]]] = {
    job.__name__: job
    for job in (
        Extract,
        Explain,
        RaiseForWall,
        RunSiteRule,
        FindSite,
        ListSite,
        ListMembers,
        ListDetails,
        ParseDuckDuckGo,
    )
}
