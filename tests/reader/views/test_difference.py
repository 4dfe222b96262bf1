from dataclasses import replace

import pytest

from reader._errors import SectionNotFound, UsageError

OLD = """\
# Kettle 1.0

## 3.1. Network

See [the FAQ](https://kettle.test/docs/1.0/faq), [Python](https://py.test/3.11/os) and [here](https://kettle.test/docs/1.0/api#a).

- `connect(host)`

  Opens a session.

  It waits 30 [seconds](https://kettle.test/docs/1.0/units).

## 3.2. Proxies

Gone soon.

## 3.3. Cache

Entries expire. [Why](https://kettle.test/issues/12).
"""
NEW = (
    OLD.replace("1.0", "2.0")
    .replace("3.11", "3.12")
    .replace("## 3.2. Proxies\n\nGone soon.\n\n", "")
    .replace("3.1. Net", "4.1. Net")
    .replace("3.3. Cache", "4.2. Cache")
    .replace("30 [sec", "60 [sec")
) + "\n## 4.3. Plugins\n\nNew.\n"


@pytest.fixture
def compare(show, make_page):
    def compare(old=OLD, new=NEW, versions=("1.0/", "2.0/"), **options):
        first, other = (
            make_page(text, url=f"https://kettle.test/docs/{v}api")
            for text, v in zip((old, new), versions, strict=True)
        )
        return show(replace(first, compared=other), compare=other.url, **options)

    return compare


def test_two_versions_differ_by_section(compare):
    result = compare()
    assert [(change.section[-1], change.change) for change in result.changes] == [
        ("Kettle 2.0", "changed"),
        ("4.1. Network", "changed"),
        ("3.2. Proxies", "removed"),
        ("4.3. Plugins", "added"),
    ]
    assert (
        "@@ 4.1. Network > connect(host) @@\n   Opens a session.\n \n-  It waits 30 seconds.\n+  It waits 60 seconds."
        in result.content
    )
    assert "FAQ" not in result.content and "Entries expire" not in result.content
    assert "Other URL: https://kettle.test/docs/2.0/api" in result.render()


@pytest.mark.parametrize("versions", [("15/", "16/"), ("v1/", ""), ("stable/", "nightly/"), ("en/1.x/", "next/")])
def test_links_that_differ_only_by_version_are_ignored(compare, versions):
    old, new = (f"See [the FAQ](https://kettle.test/docs/{version}faq#a)." for version in versions)
    result = compare(old, new, versions)
    assert (result.changed, result.content) == (False, "")


def test_a_link_that_leads_elsewhere_is_shown_with_its_target(compare):
    content = compare(OLD, OLD.replace("1.0/", "2.0/").replace("issues/12", "issues/13")).content
    assert (
        "-Entries expire. [Why](https://kettle.test/issues/12).\n+Entries expire. [Why](https://kettle.test/issues/13)."
        in content
    )


def test_code_is_compared_as_it_is_written(compare):
    assert "-a[i](1.0)\n+a[i](2.0)" in compare("```\na[i](1.0)\n```", "```\na[i](2.0)\n```").content


def test_a_section_confines_the_comparison(compare):
    assert compare(section="Cache").changed is False
    entry = compare(section="connect")
    assert "60 seconds" in entry.content and "Plugins" not in entry.content
    added = compare(section="Plugins")
    assert added.content.endswith("+New.") and added.notes == ("The earlier page has no section '4.3. Plugins'.",)
    assert compare(section="Proxies").content.endswith("-Gone soon.")
    with pytest.raises(SectionNotFound):
        compare(section="Absent")


def test_a_difference_is_paged(compare, scramble):
    for seed in range(30):
        old, new = scramble(seed), scramble(seed)[:200] + scramble(seed + 1)
        whole, pieces, offset = compare(old, new, max_chars=0).content, [], 0
        while offset is not None:
            result = compare(old, new, offset=offset, max_chars=150)
            pieces.append(result.content)
            offset = result.next_offset
        assert "".join(pieces) == whole and max(map(len, pieces)) <= 150
    with pytest.raises(UsageError, match="past the end of the difference"):
        compare(offset=10_000)


def test_compare_is_a_view_of_its_own(compare):
    with pytest.raises(UsageError, match="query and compare"):
        compare(query="timeout")
