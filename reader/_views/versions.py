"""Links as they would be in any version of a manual, so that two versions can be compared."""

import re
from itertools import takewhile
from typing import NamedTuple

from reader._markdown.inline import links_in
from reader._markdown.lean import page_of

_VERSION = re.compile(
    r"""
      v? \d++ (?: \.(?:\d++|x\b) )++                                # 3.11, v20.1.0, 2.x
    | (?<=/) (?: v\d++ | latest | stable | current ) (?=[/.-]|$)
    """,
    re.VERBOSE,
)


class Edition(NamedTuple):
    page: str
    root: str
    """The start of the page's address, up to and with the part in which it differs from the other page's."""

    def neutral(self, line: str) -> str:
        """A line of prose, in which no link's target tells the version."""
        pieces, reached = [], 0
        for link in links_in(line):
            pieces += [line[reached : link.closing[0]], f"]({self._neutral_target(link.target)})"]
            reached = link.closing[1]
        return "".join([*pieces, line[reached:]])

    def _neutral_target(self, target: str) -> str:
        if page_of(target) == self.page:
            return ""
        return _VERSION.sub("*", f"/{target.removeprefix(self.root)}")


def editions_of(old_url: str, new_url: str) -> tuple[Edition, Edition]:
    old_steps, new_steps = (url.partition("?")[0].split("/") for url in (old_url, new_url))
    from_the_end = zip(reversed(old_steps), reversed(new_steps), strict=False)
    shared_end = len(list(takewhile(lambda steps: steps[0] == steps[1], from_the_end)))

    def edition(url: str, steps: list[str]) -> Edition:
        # At least the file's name goes, and at least the scheme and the host stay.
        kept = max(len(steps) - max(shared_end, 1), 3)
        return Edition(url, "/".join(steps[:kept]) + "/")

    return edition(old_url, old_steps), edition(new_url, new_steps)
