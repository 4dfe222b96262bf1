from tests.reader.views.conftest import make_page, manual, scramble, show

__all__ = ["make_page", "manual", "scramble", "show"]
