from tests.reader.views.conftest import make_page, show

__all__ = ["make_page", "show"]
