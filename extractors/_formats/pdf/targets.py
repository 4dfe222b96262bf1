"""The web addresses that a page links to, each with the words that it lies on."""

import ctypes
from typing import Any

import pypdfium2.raw as pdfium

from extractors._urls import resolve

MAX_LINKS_ON_PAGE = 500
_LONGEST_ADDRESS = 2_000


def web_links(page: Any, text_page: Any) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    position, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    address = ctypes.create_string_buffer(_LONGEST_ADDRESS)
    for _ in range(MAX_LINKS_ON_PAGE):
        if not pdfium.FPDFLink_Enumerate(page.raw, position, ctypes.byref(link)):
            break
        action = pdfium.FPDFLink_GetAction(link)
        size = pdfium.FPDFAction_GetURIPath(page.pdf.raw, action, address, len(address)) if action else 0
        if 0 < size <= len(address) and address.value.startswith((b"http://", b"https://")):
            pdfium.FPDFLink_GetAnnotRect(link, box)
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            # The box is drawn with room to spare, and touches the characters around it.
            room = min((top - bottom) / 4, 3)
            words = text_page.get_text_bounded(left + room / 2, bottom + room, right - room / 2, top - room)
            # A link that wraps has a box on each line.
            if target := resolve("", address.value.decode(errors="replace")):
                found.setdefault(target, []).append(words)
    return {target: " ".join(dict.fromkeys(pieces)) for target, pieces in found.items()}
