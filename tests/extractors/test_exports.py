"""The public names of `extractors`."""

import subprocess
import sys
from typing import get_type_hints

import extractors
from extractors._document import ExtractKeywords
from tests.support import ROOT


def test_the_keywords_of_extract_are_the_options():
    assert get_type_hints(ExtractKeywords) == get_type_hints(extractors.ExtractOptions)


def test_every_public_name_exists():
    assert all(hasattr(extractors, name) for name in extractors.__all__)


def test_sniffing_and_the_list_of_sites_load_no_parser():
    program = (
        "import sys, extractors, extractors.sites\n"
        "assert 'extractors._formats' not in sys.modules\n"
        "extractors.sniff(b'<html>', '', '')\n"
        "assert not {'selectolax', 'turbohtml', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)
