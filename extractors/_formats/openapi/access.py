"""Where an API is served, and how a caller proves who it is."""

from collections.abc import Iterator
from typing import Any

from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.fields import allowed_values, code
from extractors._formats.openapi.values import Node, as_list, as_node, as_text, as_texts, literal
from extractors._markup import escape
from extractors._urls import has_scheme, resolve

_FLOW_ADDRESSES = {"authorizationUrl": "authorize at", "tokenUrl": "token from", "refreshUrl": "refresh at"}


def servers(api: ApiDescription, holder: Node) -> str:
    """A list of those that `holder` names: the whole description, a path or an operation."""
    if api.is_swagger and holder is api.root and ("host" in holder or "basePath" in holder):
        host, path = as_text(holder.get("host")), as_text(holder.get("basePath"))
        schemes = as_texts(holder.get("schemes")) or [""]
        addresses = [f"{scheme and f'{scheme}:'}//{host}{path}" if host else path for scheme in schemes]
        listed = [{"url": address} for address in dict.fromkeys(addresses)]
    else:
        listed = list(map(as_node, as_list(holder.get("servers"))))
    return "\n".join(line for server in listed for line in _server(api, server))


def _server(api: ApiDescription, server: Node) -> Iterator[str]:
    address = as_text(server.get("url"))
    if not has_scheme(address) and "{" not in address:
        address = resolve(api.url, address) or address
    yield _item(api, code(address), server)
    for name, value in as_node(server.get("variables")).items():
        variable = as_node(value)
        default = f"{code(literal(variable['default']))} by default" if "default" in variable else ""
        allowed = allowed_values(variable)
        facts = filter(None, [code(name), default, allowed and f"one of {allowed}"])
        yield "  " + _item(api, ", ".join(facts), variable)


def security_schemes(api: ApiDescription) -> str:
    declared = api.target("#/securityDefinitions" if api.is_swagger else "#/components/securitySchemes")
    return "\n".join(line for name, each in as_node(declared).items() for line in _scheme(api, name, api.follow(each)))


def _scheme(api: ApiDescription, name: str, scheme: Node) -> Iterator[str]:
    kind = as_text(scheme.get("type"))
    if kind == "apiKey":
        how = f"API key in the {escape(as_text(scheme.get('in')))} {code(as_text(scheme.get('name')))}"
    elif kind in ("http", "basic"):
        how = escape(f"HTTP {as_text(scheme.get('scheme')) or kind} {as_text(scheme.get('bearerFormat'))}")
    elif kind == "openIdConnect":
        how = f"OpenID Connect, described at {code(as_text(scheme.get('openIdConnectUrl')))}"
    else:
        how = "OAuth 2" if kind == "oauth2" else api.unresolved(scheme) or escape(kind)
    yield _item(api, f"{code(name)}, {how}", scheme)
    flows = {as_text(scheme["flow"]): scheme} if "flow" in scheme else as_node(scheme.get("flows"))
    for flow_name, value in flows.items():
        flow = as_node(value)
        addresses = [f"{verb} {code(as_text(flow[key]))}" for key, verb in _FLOW_ADDRESSES.items() if key in flow]
        yield f"  - {', '.join([f'Flow {escape(flow_name)}', *addresses])}"
        for scope, meaning in as_node(flow.get("scopes")).items():
            yield "    " + _item(api, f"Scope {code(scope)}", {"description": meaning})


def requirement(api: ApiDescription, security: Any) -> str:
    """Any one of the listed choices will do, and each needs all of its schemes."""
    choices = []
    for choice in as_list(security):
        needs = [code(name) + _in_brackets(as_texts(scopes)) for name, scopes in as_node(choice).items()]
        choices.append(" and ".join(needs) or "none")
        api.spend(len(choices[-1]))
    return " or ".join(choices) or "none"


def _in_brackets(scopes: list[str]) -> str:
    return f" ({', '.join(map(code, scopes))})" if scopes else ""


def _item(api: ApiDescription, head: str, node: Node) -> str:
    description = " ".join(api.prose(node.get("description")).split())
    api.spend(len(head) + len(description))
    return f"- {head}: {description}" if description else f"- {head}"
