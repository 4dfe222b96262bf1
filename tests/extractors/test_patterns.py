import importlib
import pkgutil
import re

import pytest

import extractors
from extractors._patterns import _Uncompiled, lazy_pattern


def test_a_pattern_is_compiled_on_first_use_with_its_flags():
    broken = lazy_pattern("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_pattern("a+", re.IGNORECASE).findall("Aa b a") == ["Aa", "a"]


def test_every_pattern_compiles():
    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(extractors.__path__, "extractors.")]
    patterns = [value for module in modules for value in vars(module).values() if isinstance(value, _Uncompiled)]
    assert len(patterns) > 50
    assert all(pattern.groups >= 0 for pattern in patterns)
