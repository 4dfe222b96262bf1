import pytest

from extractors import extract


def is_noted(title, body):
    notes = extract(f"<!doctype html><title>{title}</title>{body}".encode(), content_type="text/html").notes
    return any("looks like an error page" in note for note in notes)


@pytest.mark.parametrize(
    "headline",
    [
        "404 Not Found",
        "Error 404 (Not Found)",
        "Error 404 (Not Found)!!1",
        "410 Gone",
        "404",
        "Oops! That page can’t be found.",
        "Sorry, we couldn't find that page",
        "503 Service Temporarily Unavailable",
        "Seite nicht gefunden",
        "Página no encontrada",
        "Ошибка 404: страница не найдена",
        "お探しのページは見つかりませんでした",
        "抱歉，您访问的页面不存在",
    ],
)
def test_an_error_page_served_as_a_success_is_noted(headline):
    sentence = "<p>Go back to the harbour's front page.</p>"
    assert is_noted("Harbour", f"<h1>{headline}</h1>{sentence}")
    assert is_noted(f"{headline} | Harbour", sentence)


@pytest.mark.parametrize(
    ("headline", "sentences"),
    [("Room 404", 1), ("500 boats", 1), ("Why pages are not found", 1), ("Module not found", 1), ("404 Not Found", 40)],
)
def test_other_pages_are_not(headline, sentences):
    assert not is_noted(headline, f"<h1>{headline}</h1><p>{'It is on the fourth floor. ' * sentences}")
