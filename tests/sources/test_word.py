import io

import docx
from docx.oxml import OxmlElement


def test_the_body_is_read_in_order_with_changes_accepted(saved):
    file, data = docx.Document(), io.BytesIO()
    file.add_heading("Two held", 0)
    paragraph = file.add_paragraph("Police ")
    for change, words in (("w:del", "freed"), ("w:ins", "arrested Lee.")):
        tracked = OxmlElement(change)
        tracked.append(paragraph.add_run(words).element)
        paragraph._element.append(tracked)
    file.add_table(1, 1).cell(0, 0).text = "警方逮捕两人。"
    file.add_paragraph("He has appealed.")
    file.save(data)
    [document] = saved("a.docx", data.getvalue())
    assert document.text == "Two held\n\nPolice arrested Lee.\n\n警方逮捕两人。\n\nHe has appealed."
    assert (document.title, document.date) == ("Two held", None)
