import html
import json

import pytest

import reader
from tests.support import Reply, article

DESCRIPTION = json.dumps({"openapi": "3.0.0", "paths": {"/orders": {"post": {"summary": "Place an order"}}}})
SWAGGER = '<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>'
SCALAR = '<script src="/@scalar/api-reference"></script>'
CONFIGURED = html.escape('{"url": "/spec"}')
IN_A_STRING = json.dumps({"content": DESCRIPTION})
PAGES = {
    "Swagger UI": SWAGGER
    + "<script>SwaggerUIBundle({\n// url: '/old.json',\nurl: '../spec', oauth2RedirectUrl: 'x'})</script>",
    "escaped": SWAGGER + r'<script>SwaggerUIBundle({"url": "\/sp\u0065c"})</script>',
    "initializer": SWAGGER + '<script src="./swagger-initializer.js"></script>',
    "springdoc": SWAGGER + '<script>SwaggerUIBundle({url: "/pets", "configUrl" : "/config"})</script>',
    "Express": SWAGGER + '<script src="./swagger-ui-init.js"></script>',
    "Redoc": '<redoc spec-url="/spec"></redoc><script src="redoc.standalone.js"></script>',
    "Redoc.init": '<div id="docs"></div><script>Redoc.init("/spec", {}, docs)</script>',
    "built by Redoc": f'<div id="redoc"></div><script>const __redoc_state = {{"spec":{{"data":{DESCRIPTION}}}}};'
    "Redoc.hydrate(__redoc_state, container);</script>",
    "Scalar": f'<script id="api-reference" data-url="/spec"></script>{SCALAR}',
    "Scalar, configured": f'<script id="api-reference" data-configuration="{CONFIGURED}"></script>{SCALAR}',
    "Scalar, inline": f'<script id="api-reference" type="application/json">{DESCRIPTION}</script>{SCALAR}',
    "Scalar, in a string": f"{SCALAR}<script>Scalar.createApiReference('#app', {IN_A_STRING})</script>",
    "Scalar for .NET": '<script src="scalar.aspnetcore.js"></script>'
    """<script>initialize('%2Fdocs%2F', false, {"sources":[{"title":"v1","url":"spec"}]})</script>""",
    "Swashbuckle": SWAGGER + '<script src="index.js"></script>',
    "drf-yasg": SWAGGER + '<script id="swagger-settings" type="application/json">{"deepLinking": false}</script>'
    '<script src="/static/drf-yasg/swagger-ui-init.js"></script>',
    "drf-yasg's Redoc": '<script id="redoc-settings" type="application/json">{"url": "/spec"}</script>',
    "Django Ninja": SWAGGER + '<script id="swagger-settings" type="application/json">{"url": "/spec"}</script>',
    "a variable": SWAGGER + '<script>const where = "/spec"; SwaggerUIBundle({url: where, dom_id: "#a"})</script>',
    "the origin": SWAGGER + "<script>SwaggerUIBundle({url: window.location.origin + '/spec'})</script>",
    "a comment": SWAGGER + "<script>SwaggerUIBundle({\n/*\nurl: '/old',\n*/\nurl: '\\x2fspec'})</script>",
    "Scalar, called": f"{SCALAR}<script>Scalar.createApiReference('#app', {{url: '/spec'}})</script>",
}


@pytest.fixture
def serve(site):
    site.add("/spec", Reply(DESCRIPTION, content_type="application/json"))
    site.add("/config", Reply('{"urls": [{"url": "/spec", "name": "v2"}, {"url": "/v1"}]}', content_type="text/json"))
    site.add("/docs/swagger-initializer.js", 'window.ui = SwaggerUIBundle({url: "../spec"})')
    site.add("/docs/swagger-ui-init.js", f'var options = {{"swaggerDoc": {DESCRIPTION}}}; SwaggerUIBundle(options)')
    site.add("/docs/?format=openapi", Reply(DESCRIPTION, content_type="application/openapi+json"))
    site.add("/docs/index.js", """var config = JSON.parse('{"urls":[{"url":"../spec"}]}'); SwaggerUIBundle(config)""")
    return lambda body: site.add("/docs/", f"<!doctype html><title>API</title><body>{body}")


@pytest.mark.parametrize("name", PAGES)
def test_a_viewer_leads_to_its_description(name, serve):
    result = reader.read(serve(PAGES[name]), section="POST /orders", render="never")
    assert result.content.startswith("### POST /orders\n\n**Place an order**")
    assert result.source == "openapi"


def test_other_descriptions_are_named(serve, site):
    assert f"{site.base}/v1" in " ".join(reader.read(serve(PAGES["springdoc"])).notes)


def test_the_description_passes_the_guard(serve, site, other_site, monkeypatch):
    monkeypatch.setenv("READER_ALLOW_HOSTS", f"127.0.0.1:{site.server_port}")
    url = serve(f'<redoc spec-url="{other_site.add("/spec", DESCRIPTION)}"></redoc><script src="redoc.js"></script>')
    with pytest.raises(reader.NoContent, match="blocked_address"):
        reader.read(url, render="never")
    assert not other_site.seen


def test_an_article_about_a_viewer_is_left_alone(serve, site):
    url = site.add("/post", article("Call <code>SwaggerUIBundle({url: '/spec'})</code> on the swagger-ui element."))
    result = reader.read(url)
    assert (result.source, result.notes, site.hits("/spec")) == ("html", (), 0)


@pytest.mark.parametrize(
    ("query", "setting"),
    [
        ("?urls.primaryName=New+API", ""),
        ("", '"urls.primaryName": "New API"'),
        ("?url=/spec", "queryConfigEnabled: true"),
    ],
)
def test_the_description_is_the_one_that_a_browser_would_show(query, setting, serve, site):
    listed = '[{url: "/old", name: "Old API"}, {name: "New API", url: "/spec"}]'
    page = f"<!doctype html>{SWAGGER}<script>SwaggerUIBundle({{urls: {listed}, {setting}}})</script>"
    assert "POST /orders" in reader.read(site.add(f"/docs/{query}", page), render="never").content


def test_a_damaged_description_is_named_with_its_fault(serve, site):
    site.add("/spec", Reply(DESCRIPTION[:-5], content_type="application/json"))
    with pytest.raises(reader.NoContent, match="not valid JSON"):
        reader.read(serve(PAGES["Redoc"]), render="never")
