from tests.extractors.sites.conftest import mocked_sources, rule

__all__ = ["mocked_sources", "rule"]
