import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.sources.timeml import documents
from thence.views.timeml import timeml_file

ARTICLE = """<?xml version="1.0" ?>
<TimeML><DOCID>a1</DOCID>
<DCT><TIMEX3 tid="t0" type="DATE" value="2024-01-02"
 functionInDocument="CREATION_TIME">x</TIMEX3></DCT>
<TITLE>Raid</TITLE>
<TEXT>Lee &amp; 王 <EVENT eid="e1">fled</EVENT> <TIMEX3 tid="t1" type="DATE" value="2023-12-31"
>Sunday</TIMEX3>, not <EVENT eid="e2">paying</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei1"/><MAKEINSTANCE eventID="e2" eiid="ei2" polarity="NEG"/>
<TLINK relType="AFTER" eventInstanceID="ei1" relatedToEventInstance="ei2"/>
<TLINK relType="IS_INCLUDED" eventInstanceID="ei1" relatedToTime="t1"/>
</TimeML>"""


@pytest.mark.parametrize(("name", "encoding"), [("a.tml", "utf-8"), ("A.XML", "utf-16")])
def test_a_file_gives_its_text_and_annotation(tmp_path, name, encoding):
    (tmp_path / name).write_text(ARTICLE, encoding)
    [document] = thence.read(tmp_path / name)
    assert (document.id, document.title, document.date) == ("a1", "Raid", "2024-01-02")
    assert document.text == "Lee & 王 fled Sunday, not paying."
    assert [(e.text, e.status) for e in document.events] == [("fled", None), ("paying", "negated")]
    assert [(t.text, t.value) for t in document.times] == [("Sunday", "2023-12-31")]
    assert document.relations == [thence.Relation("e1", "e2", "AFTER")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ARTICLE[:200], "not well-formed"),
        ("<note>Lee fled.</note>", "neither TimeML"),
        ('<!DOCTYPE a [<!ENTITY x "y">]><TimeML>&x;</TimeML>', "entities"),
        ("<TimeML><TEXT> </TEXT></TimeML>", "empty"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a.tml").write_text(content, "utf-8")
    [document] = thence.read(tmp_path / "a.tml")
    assert cause in document.error


PIECES = [
    "Lee fled on Monday after police raided his flat. ",
    "事故造成伤亡。",
    *'<&\r\n\x0c𠮷"',
    "]]>",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), min_size=1, max_size=2))
def test_what_is_written_reads_back_at_the_same_offsets(texts):
    written = [thence.analyze(text, date="2024-01-02", lang="en") for text in texts]
    for old, new in zip(written, documents(timeml_file(written)), strict=True):
        assert (new.text, new.date) == (old.text.replace("\x0c", " "), old.date)
        assert {(e.start, e.end) for e in new.events} == {(e.start, e.end) for e in old.events}

        def links(document):
            at = {event.id: event.start for event in document.events}
            return [(at[r.source], r.label, at[r.target]) for r in document.relations]

        assert links(new)[: len(old.relations)] == links(old)
