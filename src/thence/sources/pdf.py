"""PDF: the text layer, as one article."""

import logging
from contextlib import closing

from thence.document import MAX_CHARACTERS, Document
from thence.errors import InputError

log = logging.getLogger("thence")
MAX_PAGES = 5_000
# PDFium joins a word that was hyphenated at a line's end, and leaves one of these marks in it.
_JOINS = dict.fromkeys(map(ord, "\x02\ufffe"))


def document(data: bytes, file: str) -> Document:
    import pypdfium2

    pages, length = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"has over {MAX_PAGES:,} pages; split it into articles")
            for page in pdf:
                with closing(page):
                    text = page.get_textpage().get_text_bounded()
                pages.append("\n".join(text.translate(_JOINS).splitlines()).strip())
                if (length := length + len(pages[-1])) > MAX_CHARACTERS:
                    break  # enough to be refused below
    except pypdfium2.PdfiumError as error:
        cure = "remove any password and save it again"
        raise InputError(f"cannot be read as a PDF ({error}); {cure}") from error
    if not length:
        raise InputError("has no text layer, so is probably a scan; run OCR on it first")
    if blank := pages.count(""):
        log.warning("%s: %d of %d pages have no text layer", file, blank, len(pages))
    return Document("\n".join(filter(None, pages))).within_limit()
