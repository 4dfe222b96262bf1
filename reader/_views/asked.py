"""Which view the options ask for. This is checked before a page is fetched, and so imports no view."""

from collections.abc import Sequence

from reader._errors import UsageError
from reader._options import ReadOptions

_MOST_QUERY_CHARS = 2_000


def check_view(options: ReadOptions) -> None:
    """Raises `UsageError` if the options ask for two views at once."""
    asked = {
        "query": questions_of(options),
        "find": filled(options.find),
        "outline": options.outline,
        "diff": options.diff,
        "compare": (options.compare or "").strip(),
    }
    if len(names := [name for name, value in asked.items() if value]) > 1:
        raise UsageError(f"The options {' and '.join(names)} are different views. Ask for one at a time.")
    if (longest := max(map(len, questions_of(options)), default=0)) > _MOST_QUERY_CHARS:
        raise UsageError(f"The option query must be at most {_MOST_QUERY_CHARS:,} characters, not {longest:,}.")


def questions_of(options: ReadOptions) -> list[str]:
    asked = [options.query] if isinstance(options.query, str) else options.query or ()
    return filled([question.strip() for question in asked])


def filled(texts: Sequence[str]) -> list[str]:
    # Models fill unused arguments with blanks.
    return [text for text in dict.fromkeys(texts) if text.strip()]
