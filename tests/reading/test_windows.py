import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from thence.models.folder import ModelFolder
from thence.reading.sentences import sentences
from thence.reading.units import UNIT, fold
from thence.reading.windows import MAX_PIECES, Cutter

MODEL = ModelFolder()
CUTTER = Cutter(Tokenizer.from_buffer(MODEL.read("tokenizer.json")), 0, 1)


def windows(text, lang="en", pack=0):
    folded = fold(text)
    return list(CUTTER.windows(folded, sentences(text, folded, lang), lang, pack))


def split(text, lang):
    return [text[start:end] for start, end in sentences(text, fold(text), lang)]


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(
    st.lists(st.sampled_from(["word ", "逮捕", "。", "𠮷", "qzx" * 30, "1,200.5 ", "\n", "👍🏿"])),
    st.integers(1, 60),
    st.sampled_from(["en", "zh"]),
    st.sampled_from([0, 160]),
)
def test_every_character_belongs_to_exactly_one_window(parts, times, lang, pack):
    text = "".join(part * (times if n % 2 else 1) for n, part in enumerate(parts))
    cut = windows(text, lang, pack)
    owned = [text[w.starts[n] : w.ends[n]] for w in cut for n in w.owned]
    assert "".join(owned) == "".join(text.split())
    assert all(len(window.pieces) <= max(MAX_PIECES, pack) for window in cut)


def test_tokenised_and_plain_text_give_the_same_pieces():
    [plain], [tokenised] = (
        windows("Lee’s firm didn’t pay, sadly."),
        windows("Lee 's firm did n't pay , sadly ."),
    )
    assert plain.pieces == tokenised.pieces


def test_units():
    assert UNIT.findall("U.S. cut 1,200 jobs 裁员") == ["U.S.", "cut", "1,200", "jobs", "裁", "员"]


@pytest.mark.parametrize(
    ("lang", "expected", "glue"),
    [
        ("en", ["Mr. Lee left the U.S. on Monday.", '"He ran.', 'He hid," she said.'], " "),
        ("en", ["Lee quits", "The minister left.", "Kim stays"], "\r\n"),
        ("en", ["The minister left the\ncabinet after a long row with\nParis.", "He wept."], " "),
        ("zh", ["他说：“走了。”", "《快跑！》上映了。"], ""),
    ],
)
def test_sentences(lang, expected, glue):
    assert split(glue.join(expected), lang) == expected
