"""What a repair learns, and the converted text will not show."""

from dataclasses import dataclass, field

from extractors.text import one_line


@dataclass(slots=True)
class Omissions:
    had_hidden_text: bool = False
    may_join_scripts: bool = False
    """An old binary file may have raised or lowered text, which cannot be marked."""
    hidden_sheets: list[str] = field(default_factory=list)
    shown_sheets: list[str] = field(default_factory=list)
    """anydoc names sheets only where there are several."""

    def add_sheet(self, name: str, *, is_hidden: bool) -> None:
        (self.hidden_sheets if is_hidden else self.shown_sheets).append(one_line(name))

    def notes(self) -> list[str]:
        notes = ["Hidden text was removed."] if self.had_hidden_text else []
        if self.may_join_scripts:
            notes.append("In this old format, an exponent or a subscript joins its base: 10³ reads as 103.")
        if self.hidden_sheets:
            notes.append(f"These sheets are hidden, and were left out: {', '.join(self.hidden_sheets[:20])}.")
        return notes
