"""A provider's documentation in the Terraform Registry, from the API that its pages call."""

from dataclasses import replace
from urllib.parse import unquote, urlencode

from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._markup import plain
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceRequest, Steps, Target

API = SOURCES["terraform"]


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case ("providers", owner, name, version, "docs"):
            return _read_page(target, f"{owner}/{name}", version, "overview", "index")
        case ("providers", owner, name, version, "docs", category, slug):
            return _read_page(target, f"{owner}/{name}", version, category, unquote(slug).removesuffix(".html"))
    return None


def _read_page(target: Target, provider: str, version: str, category: str, slug: str) -> DocumentSteps:
    if (found := (yield from _find_version(provider, version))) is None:
        return None
    version_id, number = found
    filters = {"provider-version": version_id, "category": category, "slug": slug, "language": "hcl"}
    query = urlencode({f"filter[{name}]": value for name, value in filters.items()})
    if not (pages := (yield SourceRequest(API, f"v2/provider-docs?{query}")).json()["data"]):
        return None
    page = (yield SourceRequest(API, f"v2/provider-docs/{int(pages[0]['id'])}")).json()["data"]["attributes"]
    document = markdown_document(page["content"], LinkBase(target.url), target.options)
    notes = [*document.notes, f"This describes version {plain(number)} of the provider."]
    if is_cut := bool(page.get("truncated")):
        notes.append("The registry keeps only the start of so long a page.")
    return replace(document, source="terraform", site="Terraform Registry", notes=tuple(notes), partial=is_cut)


def _find_version(provider: str, version: str) -> Steps[tuple[str, str] | None]:
    """Its id and its number."""
    if version == "latest":
        versions = [(yield SourceRequest(API, f"v2/providers/{provider}/provider-versions/latest")).json()["data"]]
    else:
        listed = (yield SourceRequest(API, f"v2/providers/{provider}?include=provider-versions")).json()["included"]
        versions = [each for each in listed if each["attributes"]["version"] == unquote(version)]
    return (versions[0]["id"], versions[0]["attributes"]["version"]) if versions else None
