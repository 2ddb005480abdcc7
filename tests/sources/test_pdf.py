def pdf(*pages):
    """Each page is a list of lines. PDFium rebuilds the table of offsets that this leaves out."""
    kids = " ".join(f"{3 + 2 * place} 0 R" for place in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        shown = "BT /F 12 Tf 14 TL 50 700 Td " + "".join(f"({line})' " for line in lines) + "ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(shown)}>>stream\n{shown}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info<</CreationDate(D:20240102)>>>>\n%%EOF"


def test_pages_join_and_the_creation_time_is_no_date(saved, caplog):
    [document] = saved("a.pdf", pdf(["Police ar-", "rested Lee.", "He was"], [], ["freed."]))
    assert (document.text, document.date) == ("Police arrested Lee.\nHe was\nfreed.", None)
    assert "1 of 3 pages have no text layer" in caplog.text


def test_a_scan_says_so(saved):
    assert "no text layer" in saved("a.pdf", pdf([]))[0].error
