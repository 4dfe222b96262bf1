"""Whether a text reads as code, where its markup leaves that open."""

import re

from extractors._patterns import lazy_pattern

_CODE_LINE = lazy_pattern(
    r"""
      [{};(\[] \s* $ | \S \s? [:+]?= \s? \S | \w \( | \w :: \w | [-=]> | </\w | \s --? [a-z]  # punctuation
    | ^ \s* (?: [$\#>%]+ \s | [A-Z]:\\ \S* > | \#! | // | [})\]] | <[a-z?!] )  # a prompt, a comment, a bracket or a tag
    | ^ \s* (?: - \s )? [a-z_] [\w.-]* : (?: \s | $ )        # a key
    | ^ \s* (?: import | from | def | class | return | SELECT | FROM | WHERE | sudo | cd | git | npm | pip ) \s
    | ^ \s* (?: if | elif | else | for | while | try | except | with ) \b .* : $
    | \S (?: [ ]{3} | \t ) \s* \S | [│├└]                    # columns and trees
    """,
    re.VERBOSE,
)
_COLUMN_GAP = lazy_pattern(r"[^\s.!?](?:[ \xa0]{3,}+|\t++)\S")
_SENTENCE_END = lazy_pattern(r"[^\W\d]{2}[.!?](?:\s|$)|[。！？]")


def looks_like_code(text: str) -> bool:
    """Whether a text of several lines is more likely a listing than prose that the page's source wraps."""
    lines = [line[:300].replace("\xa0", " ").rstrip() for line in text.split("\n", 200)[:200] if line.strip()]
    if len(lines) < 2:
        return False
    indents = [len(line) - len(line.lstrip()) for line in lines]
    # Only the source is indented, unless a line after the first, which follows the tag, starts at the margin.
    is_indented = min(indents[1:]) == 0
    marked = sum(
        (is_indented and indent > 0) or bool(_CODE_LINE.search(line))
        for line, indent in zip(lines, indents, strict=True)
    )
    sentences = sum(len(line.split()) > 12 and line.endswith((".", "?", "!")) for line in lines)
    return 2 * (marked - sentences) >= len(lines)


def is_surely_code(text: str) -> bool:
    """For lines that no markup speaks for: they are indented or in braces, and nearly all have code's punctuation."""
    lines = [line[:300].replace("\xa0", " ").rstrip() for line in text.split("\n", 200)[:200] if line.strip()]
    if len(lines) < 3 or not any(line.startswith("  ") or line == "}" for line in lines):
        return False
    if not any(line.endswith(("{", ":", ")", ");")) for line in lines) or _SENTENCE_END.search(text):
        return False
    return 4 * sum(_CODE_LINE.search(line.strip()) is not None for line in lines) >= 3 * len(lines)


def has_indented_code(text: str) -> bool:
    """Whether a line was indented by hand and reads as code, which is enough where the font speaks for it too."""
    lines = [line[:300] for line in text.split("\n", 200)[:200]]
    is_terse = all(len(line.split()) <= 12 for line in lines)
    return is_terse and any(line.startswith("\xa0") and _CODE_LINE.search(line.strip()) for line in lines[1:])


def has_columns(text: str) -> bool:
    """Whether most lines are cells that spaces keep in line, as in a table that was typed."""
    lines = [line[:300] for line in text.split("\n", 200)[:200] if line.strip()]
    aligned = sum(_COLUMN_GAP.search(line) is not None for line in lines)
    return aligned > 1 and 2 * aligned > len(lines)


def has_no_sentence(text: str) -> bool:
    """Whether there are several lines, or one that reads as code, and no sentence ends in them."""
    text = text.strip()
    return _SENTENCE_END.search(text) is None and ("\n" in text or _CODE_LINE.search(text[:300]) is not None)
