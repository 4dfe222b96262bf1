"""The Terraform Registry, against a mock of its API."""

import pytest

from tests.extractors.sites.sources import asked, data

PROVIDER = "https://registry.terraform.io/providers/port/tide"


@pytest.mark.parametrize(
    ("path", "version", "category", "slug"),
    [("latest/docs/resources/gauge", "2", "resources", "gauge"), ("1.0.0/docs", "1", "overview", "index")],
)
def test_a_page_of_the_version_that_the_address_names(rule, site, path, version, category, slug):
    versions = [{"id": number, "attributes": {"version": f"{number}.0.0"}} for number in "12"]
    site.add("/terraform/v2/providers/port/tide/provider-versions/latest", data({"data": versions[1]}))
    site.add("/terraform/v2/providers/port/tide?include=provider-versions", data({"included": versions}))
    site.add("/terraform/v2/provider-docs", data({"data": [{"id": "55"}]}))
    content = '---\npage_title: "Gauge"\n---\n\n# tide_gauge\n\nMeasures.'
    site.add("/terraform/v2/provider-docs/55", data({"data": {"attributes": {"content": content}}}))
    document = rule(f"{PROVIDER}/{path}")
    assert document.markdown == "# tide_gauge\n\nMeasures." and f"version {version}.0.0" in document.notes[0]
    filters = [asked(site.seen[1], f"filter[{name}]")[0] for name in ("provider-version", "category", "slug")]
    assert filters == [version, category, slug]
