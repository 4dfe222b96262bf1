"""Says what could not be read from a PDF, and why."""

from extractors._errors import Unreadable
from extractors._formats.pdf.loading import Contents
from extractors._formats.pdf.ocr import HOW_TO_INSTALL, has_tesseract

_MOST_RANGES = 20


def require_text(contents: Contents) -> None:
    if any(page.lines and not page.scanned for page in contents.pages):
        return
    if contents.hurried:
        raise Unreadable("Time ran out before any page of this PDF with text was read. Try a longer timeout.")
    if any(page.scanned for page in contents.pages):
        cause = "OCR found no legible text in them. Tesseract may lack their language."
        raise Unreadable(f"This PDF is scanned: its pages are images. {cause if has_tesseract() else HOW_TO_INSTALL}")
    if contents.damaged or not contents.pages:
        raise Unreadable("This PDF is damaged: none of its pages could be read. Look for another copy.")
    raise Unreadable("This PDF has no text: its pages are blank, drawn as shapes, or damaged.")


def notes_on(contents: Contents) -> list[str]:
    notes = []
    cause = (
        "time ran out. A longer timeout reads more" if contents.hurried else "the file is too long or too slow to read"
    )
    unrecognised = set(contents.unrecognised)
    if recognised := [page.number for page in contents.pages if page.recognised]:
        notes.append(f"These pages are scans read by OCR, so check figures and names: {_ranges(recognised)}.")
    if pictures := [page.number for page in contents.pages if page.scanned and page.number not in unrecognised]:
        if has_tesseract():
            notes.append(f"These pages are images in which OCR found no legible text: {_ranges(pictures)}.")
        else:
            notes.append(f"These pages are images with no text: {_ranges(pictures)}. {HOW_TO_INSTALL}")
    if unrecognised:
        notes.append(f"The scanned pages {_ranges(contents.unrecognised)} were left out: {cause}.")
    if unseen := [page.number for page in contents.pages if page.had_unseen_text]:
        notes.append(f"White or invisible text was left out of these pages: {_ranges(unseen)}.")
    if contents.damaged:
        notes.append(f"These pages are damaged and were left out: {_ranges(contents.damaged)}.")
    if unread := contents.unread:
        notes.append(f"Pages {unread[0]} to {unread[-1]} were left out: {cause}.")
    return notes


def _ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    shown = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return ", ".join(shown[:_MOST_RANGES]) + (" and others" if len(shown) > _MOST_RANGES else "")
