"""Why some bytes gave no document.

NoContent               nothing readable was found
├── BotWall             a challenge stands in place of the page
├── AccessWall          a login or consent form stands in place of the page
├── EmptyShell          scripts would have built the page
├── Moved               the page only forwards to another address
├── UnsupportedType     a binary that we do not read
├── BadOption           a selector or a page number does not fit the document
├── Unreadable          a type that we read, but damaged, encrypted or scanned
└── TooComplex          past a stated limit of size or nesting
"""


class NoContent(Exception):
    """The bytes hold nothing that may be passed off as the page. `kind` is the public error kind."""

    kind = "no_content"


class BotWall(NoContent):
    kind = "bot_wall"


class AccessWall(NoContent):
    kind = "access_wall"


class EmptyShell(NoContent):
    pass


class Moved(NoContent):
    def __init__(self, target: str) -> None:
        super().__init__(f"The page only forwards to {target}. Read that address instead.")
        self.target = target


class UnsupportedType(NoContent):
    kind = "unsupported_type"


class BadOption(NoContent):
    kind = "invalid_option"


class Unreadable(NoContent):
    pass


class TooComplex(NoContent):
    kind = "too_large"
