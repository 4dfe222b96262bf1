"""The signs in a line's text that several steps look for."""

import re

LEADER = re.compile(r"(?: ?[.·]){5,} ?")
"""The dots between an entry and its page number."""

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢✓❖\uf0b7\uf0a7\uf0d8\uf0fc\uf076] ?|[-–∗*] ")
ITEM = re.compile(
    rf"""{BULLET.pattern.replace(" ", "[ ]")}
       | (?: \d{{1,3}}[.)]    # 1. or 1)
           | \[\d{{1,3}}\]    # [1]
           | \([a-z\d]\)      # (a)
         ) [ ]""",
    re.VERBOSE,
)
MARKER = re.compile(rf"{ITEM.pattern}\n| \(? (?:[a-zA-Z] | [ivxIVX]{{2,5}}) [.)] [ ] | o[ ]", re.VERBOSE)
"""What may stand apart before a list's item, and so makes no column of a table."""
CAPTION = re.compile(
    r"""(?: table | tab\. | tabelle | tableau | tabl[ao] | tabel+a? | таблица | 表 | exhibit
          | figure | fig\. | figura | abbildung | рис\. | 图 | chart | listing | algorithm )
        \s* [A-Z]?[-.]?(?:\d | [IVX]+\b)""",
    re.VERBOSE | re.IGNORECASE,
)
