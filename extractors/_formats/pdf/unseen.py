"""Switches off the text that a person looking at the page would not see, before any of it is read."""

import ctypes
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from extractors._formats.pdf.objects import Drawn

_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_FAINT = 16
"""Of 255 shades, a smaller difference cannot be read."""
_MOST_PIXELS = 1_000

_Box = tuple[float, float, float, float]


class _Suspect(NamedTuple):
    handle: Any
    box: _Box


def hide_unseen_text(page: Any, objects: list[Drawn]) -> bool:
    """Returns whether there was any.

    White text may stand on a dark ground, and unpainted text on the picture of itself. So the page is drawn,
    and such text goes only if its place is blank.
    """
    suspects, painted, unpainted, pictures = [], 0, 0, 0
    red, green, blue, alpha = (ctypes.c_uint() for _ in "rgba")
    colour = [ctypes.byref(channel) for channel in (red, green, blue, alpha)]
    for drawn in objects:
        handle, kind, _ = drawn
        pictures += kind == pdfium.FPDF_PAGEOBJ_IMAGE
        if kind != pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        if pdfium.FPDFTextObj_GetTextRenderMode(handle) in _UNPAINTED:
            unpainted += 1
        else:
            painted += 1
            pdfium.FPDFPageObj_GetFillColor(handle, *colour)
            if (255 - min(red.value, green.value, blue.value)) * alpha.value >= 255 * _FAINT:
                continue
        suspects.append(_Suspect(handle, drawn.box()))
    # A scan with a layer of recognised text is slow to draw, and that layer is all there is to read.
    if not suspects or (pictures and unpainted > painted):
        return False
    scale = _MOST_PIXELS / max(*page.get_size(), 1)
    with closing(page.render(scale=scale, grayscale=True, draw_annots=False)) as picture:
        pixels, place = bytes(picture.buffer), picture.get_posconv(page).to_bitmap
        unseen = [each for each in suspects if _is_blank(picture, pixels, place(*each.box[:2]), place(*each.box[2:]))]
    for suspect in unseen:
        pdfium.FPDFPageObj_SetIsActive(suspect.handle, False)
    return bool(unseen)


def _is_blank(picture: Any, pixels: bytes, corner: tuple[int, int], opposite: tuple[int, int]) -> bool:
    left, right = sorted(min(max(x, 0), picture.width - 1) for x, _ in (corner, opposite))
    top, bottom = sorted(min(max(y, 0), picture.height - 1) for _, y in (corner, opposite))
    rows = range(top * picture.stride, (bottom + 1) * picture.stride, picture.stride)
    shades = set(b"".join(pixels[row + left : row + right + 1] for row in rows))
    return max(shades) - min(shades) < _FAINT
