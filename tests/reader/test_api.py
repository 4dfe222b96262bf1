import asyncio
import typing
from collections.abc import Sequence

import pytest

import reader
from reader._declared import describe
from reader._search import options as search_options
from reader._search import results as search_results
from tests.support import Reply, article


def test_a_batch_takes_a_generator_that_itself_reads(site):
    index = site.add("/index", Reply(site.add("/", article()), content_type="text/plain"))
    assert [result.title for result in reader.read_many(reader.read(index).content for _ in range(2))] == ["Tides"] * 2


def test_the_functions_work_inside_a_running_loop(site):
    url = site.add("/", article())

    async def main():
        return [reader.read(url), await reader.aread(url), *[each async for each in reader.aread_many([url, url])]]

    assert [result.title for result in asyncio.run(main())] == ["Tides"] * 4


@pytest.mark.parametrize(
    ("options", "complaint"),
    [({"max_char": 5}, "Did you mean 'max_chars'"), ({"offset": -1}, "at least 0"), ({"query": "x" * 9999}, "2,000")],
)
def test_a_bad_option_is_named(site, options, complaint):
    with pytest.raises(reader.UsageError, match=complaint):
        reader.read(site.add("/", article()), **options)
    assert not site.seen


@pytest.mark.parametrize(
    ("name", "declaration"),
    [
        *[(name, reader.ReadOptions) for name in ("read", "aread", "read_many", "aread_many")],
        ("search", search_options.SearchOptions),
        ("research", search_options.ResearchOptions),
        ("summarize", search_options.SummaryOptions),
    ],
)
def test_the_typed_keywords_are_the_declared_options(name, declaration):
    declared = {}
    for field, hint in typing.get_type_hints(declaration).items():
        is_list = tuple[str, ...] in (hint, *typing.get_args(hint))
        declared[field] = (str | Sequence[str] if is_list else hint) | None
    assert list(declared) == list(describe(declaration)), "every field of the options is a declared option"

    for function in filter(None, (getattr(reader, name), getattr(reader.Reader, name, None))):
        hints = typing.get_type_hints(function, localns=vars(search_options) | vars(search_results))
        (keywords,) = typing.get_args(hints["options"])
        named = {parameter: hint for parameter, hint in hints.items() if parameter in declared}
        assert typing.get_type_hints(keywords) | named == declared
