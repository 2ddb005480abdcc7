"""Word files: the body, as one article."""

import io

from thence.document import Document
from thence.errors import InputError
from thence.sources.packed import zip_starts

MAX_UNPACKED = 300_000_000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", f"{_W}rt", f"{_MC}Fallback")
"""Tracked deletions, phonetic guides, and the second copy of a text box."""


def document(data: bytes) -> Document:
    import docx
    from lxml import etree

    zip_starts(data, MAX_UNPACKED)
    try:
        file = docx.Document(io.BytesIO(data))
        body = file.element.body
        etree.strip_elements(body, *_UNSEEN)
    except Exception as error:  # python-docx has no error of its own for a damaged file
        cure = "remove any password and save it again as .docx"
        raise InputError(f"cannot be read as a Word file; {cure}") from error
    # The library's own paragraphs leave out tables, content controls and tracked insertions.
    paragraphs = dict.fromkeys(body.iter(f"{_W}p"), "")
    for run in body.iter(f"{_W}r"):
        if (paragraph := next(run.iterancestors(f"{_W}p"), None)) is not None:
            paragraphs[paragraph] += run.text
    kept = {paragraph: text for paragraph, text in paragraphs.items() if text.strip()}
    # A style's id is translated with Word's interface; its name is not.
    styles = {style.style_id for style in file.styles if style.name in ("Title", "Heading 1")}
    first = next(iter(kept), None)
    title = kept[first].strip() if first is not None and first.style in styles else None
    return Document("\n\n".join(kept.values()), title=title).within_limit()
