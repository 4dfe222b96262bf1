"""What research, crawling and saving ask of a load, beyond the options that a user can give."""

from collections.abc import Callable
from typing import NamedTuple

from reader._net.messages import Response


class Purpose(NamedTuple):
    on_redirect: Callable[[str], None] | None = None
    """Sees each address that the page points on to, and may raise to keep it from being asked for."""
    to_quote: bool = False
    """Only the page's own words will do, so no model is paid to retell it."""
    to_save: bool = False
    """It will be kept as the page, so a cached copy that is partial or stale will not do."""
    on_reply: Callable[[Response], None] | None = None
    """Sees the page's own reply if it is downloaded, and so need not ask for its markup again."""
