"""The sections of a DocC page, as HTML."""

from html import escape
from typing import Any

from extractors._markup import facts
from extractors.sites.docc.content import ContentWriter, RenderJSON, code_block, definitions, heading, tokens_text

_LANGUAGES = {"occ": "objective-c"}
_GROUPS = {
    "topicSections": "Topics",
    "defaultImplementationsSections": "Default Implementations",
    "relationshipsSections": "Relationships",
    "seeAlsoSections": "See Also",
}


def page_html(node: RenderJSON, writer: ContentWriter) -> str:
    about = node["metadata"]
    modules = [module["name"] for module in about.get("modules", ())]
    parts = [
        heading(1, about["title"]),
        _paragraph(escape(facts(about.get("roleHeading"), *modules, about.get("required") and "required"))),
        _paragraph(writer.write(node.get("abstract"))),
        _paragraph(escape(_availability(about.get("platforms") or ()))),
    ]
    if conformance := about.get("conformance"):
        parts.append(
            _paragraph(f"{writer.write(conformance['availabilityPrefix'])} {writer.write(conformance['constraints'])}")
        )
    if deprecation := writer.write(node.get("deprecationSummary")):
        parts.append(f"<blockquote><p><strong>Deprecated</strong></p>{deprecation}</blockquote>")
    if download := node.get("sampleCodeDownload"):
        parts.append(_paragraph(writer.write([download["action"]])))
    sections = [*(node.get("primaryContentSections") or ()), *(node.get("sections") or ())]
    parts += [_section(section, writer) for section in sections if section]
    for key, title in _GROUPS.items():
        if groups := node.get(key):
            parts += [heading(2, title, title.lower().replace(" ", "-")), *(_group(group, writer) for group in groups)]
    return "".join(parts)


def _paragraph(html: str) -> str:
    return f"<p>{html}</p>" if html else ""


def _availability(platforms: Any) -> str:
    described = []
    for platform in platforms:
        first, last = platform.get("introducedAt"), platform.get("deprecatedAt")
        marks = facts(
            f"deprecated in {last}" if last else platform.get("deprecated") and "deprecated",
            platform.get("beta") and "beta",
            platform.get("unavailable") and "unavailable",
        )
        described.append(platform.get("name", "") + (f" {first}+" if first else "") + (f" ({marks})" if marks else ""))
    return f"Availability: {', '.join(described)}" if described else ""


def _group(group: RenderJSON, writer: ContentWriter) -> str:
    title = heading(3, group["title"], group.get("anchor")) if group.get("title") else ""
    text = _paragraph(writer.write(group.get("abstract"))) + writer.write(
        (group.get("discussion") or {}).get("content")
    )
    return title + text + writer.topics(group["identifiers"])


def _section(section: RenderJSON, writer: ContentWriter) -> str:
    def titled(default: str, html: str) -> str:
        return heading(2, section.get("title") or default) + html

    match kind := section.get("kind", ""):
        case "content":
            return writer.write(section["content"])
        case "declarations":
            return "".join(_declaration(each, len(section["declarations"]) > 1) for each in section["declarations"])
        case "parameters":
            return titled("Parameters", _fields(section["parameters"], writer))
        case "properties" | "restParameters" | "restCookies" | "restHeaders":
            return titled("Properties", _fields(section.get("items", ()), writer))
        case "possibleValues":
            return titled("Possible Values", _fields(section["values"], writer))
        case "restEndpoint":
            return titled("URL", code_block(tokens_text(section["tokens"]), None))
        case "restBody":
            kinds = (
                f"<p><code>{escape(tokens_text(section['bodyContentType']))}</code> ({escape(section['mimeType'])})</p>"
            )
            return titled(
                "Body", kinds + writer.write(section.get("content")) + _fields(section.get("parameters", ()), writer)
            )
        case "restResponses":
            responses = [
                each | {"name": f"{each['status']} {each.get('reason', '')}".strip()} for each in section["items"]
            ]
            return titled("Response Codes", _fields(responses, writer))
        case "attributes":
            return titled("Attributes", _attributes(section.get("attributes", ())))
        case "details" | "plistDetails":
            details = section["details"]
            types = [
                ("array of " if each.get("arrayMode") else "") + each.get("baseType", "") for each in details["value"]
            ]
            name = details.get("rawKey") or details.get("name", "")
            return titled("Details", f"<p>Key <code>{escape(name)}</code>, of type {escape(' or '.join(types))}</p>")
        case "mentions":
            return titled("Mentioned In", writer.topics(section["mentions"]))
    writer.unknown.add(str(kind))
    return ""


def _declaration(declaration: RenderJSON, is_one_of_several: bool) -> str:
    language = next(iter(declaration.get("languages") or ()), "swift")
    platforms = ", ".join(filter(None, declaration.get("platforms") or ())) if is_one_of_several else ""
    return _paragraph(escape(platforms)) + code_block(
        tokens_text(declaration["tokens"]), _LANGUAGES.get(language, language)
    )


def _fields(fields: Any, writer: ContentWriter) -> str:
    """Parameters, properties, values and responses all have a name and a description, and some have a type."""
    entries = []
    for field in fields:
        marks = [mark for mark in ("required", "deprecated", "readOnly") if field.get(mark)]
        about = escape(facts(tokens_text(field.get("type")), field.get("mimeType"), *marks))
        meaning = _paragraph(about) + writer.write(field.get("content")) + _attributes(field.get("attributes", ()))
        entries.append((f"<code>{escape(field['name'])}</code>", meaning))
    return definitions(entries) if entries else ""


def _attributes(attributes: Any) -> str:
    lines = []
    for attribute in attributes:
        values = attribute.get("values", [attribute.get("value", "")])
        texts = [tokens_text(value) if isinstance(value, list) else str(value) for value in values]
        codes = ", ".join(f"<code>{escape(text)}</code>" for text in texts)
        lines.append(f"<p>{escape(attribute.get('title') or attribute['kind'])}: {codes}</p>")
    return "".join(lines)
