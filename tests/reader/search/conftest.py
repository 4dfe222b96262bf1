from tests.reader.providers.conftest import api, public

__all__ = ["api", "public"]
