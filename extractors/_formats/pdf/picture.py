"""One page of a PDF as an image, for its figures."""

from contextlib import closing

import pypdfium2

from extractors._document import Document
from extractors._errors import BadOption, Unreadable
from extractors._formats.image import LONGEST_SIDE, fit_for_models
from extractors._formats.pdf.loading import PDFIUM, open_pdf
from extractors._formats.verbatim import file_name


def draw_page(body: bytes, url: str, number: int) -> Document:
    with PDFIUM, closing(open_pdf(body)) as document:
        pages = len(document)
        if not 1 <= number <= pages:
            raise BadOption(f"There is no page {number}: this PDF has {pages}.")
        try:
            with closing(document[number - 1]) as page:
                scale = LONGEST_SIDE / max(*page.get_size(), 1)
                with closing(page.render(scale=scale)) as bitmap:
                    image = bitmap.to_pil().copy()
        except (pypdfium2.PdfiumError, ValueError):
            raise Unreadable(f"Page {number} of this PDF is damaged. Look for another copy.") from None
    words = f"Page {number} of {pages}, as an image of {image.width} × {image.height} pixels."
    return Document(markdown=words, title=file_name(url), source="pdf", image=fit_for_models(image))
