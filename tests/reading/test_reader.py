"""What the shipped reader must get right. None of these sentences is in its training data."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.document import SLOTS, STATUSES


def events(text, kind=None, **options):
    found = thence.analyze(text, **options).events
    return [event for event in found if kind is None or event.type == kind]


def event(text, trigger):
    return next(event for event in events(text) if trigger in event.text)


def slots(event):
    return {argument.slot: argument.text for argument in event.arguments}


ODD = [
    "\ufeff",
    "\r\n",
    "\u3000",
    "\xa0",
    "\u200b",
    "👍🏿",
    "𠮷",
    "İ",
    "１２",
    "e\u0301",
    "\ud800",
    "\0",
]
NEWS = ["Police arrested Lee on Monday. ", "警方周一逮捕两名嫌犯。", "Shares fell ", "地震"]


@given(
    st.lists(st.sampled_from(ODD + NEWS) | st.text(max_size=5)).map("".join),
    st.sampled_from(["en", "zh"]),
    st.sampled_from(["news", "maven", "duee"]),
)
def test_every_span_is_its_text(text, lang, schema):
    document = thence.analyze(text, lang=lang, schema=schema)
    assert document.text == text
    arguments = [argument for event in document.events for argument in event.arguments]
    heads = [argument.head for argument in arguments]
    for span in document.entities + document.times + document.events + arguments + heads:
        assert span.text == text[span.start : span.end] != ""
    assert all(a.start <= a.head.start < a.head.end <= a.end and a.slot in SLOTS for a in arguments)
    assert all(0 < e.score <= 1 and e.status in STATUSES for e in document.events)
    assert [e.start for e in document.events] == sorted(e.start for e in document.events)


def test_a_repeated_word_is_two_events():
    first, second = events("Police arrested Lee. Later police arrested Kim.", "justice.arrest")
    assert (first.start, slots(first)["object"]) == (7, "Lee")
    assert (second.start, slots(second)["object"]) == (34, "Kim")


def test_two_events_keep_their_own_arguments():
    quakes = events("周一甲地发生5.1级地震，周三乙地发生6.2级地震。", "disaster.earthquake")
    found = [[a.text for a in e.arguments if a.slot in ("time", "place")] for e in quakes]
    assert found == [["周一", "甲地"], ["周三", "乙地"]]


def test_one_argument_serves_two_events():
    text = "In Baghdad, a cameraman died when an American tank fired on the Palestine hotel."
    [death], [attack] = events(text, "life.die"), events(text, "conflict.attack")
    assert "Baghdad" in [argument.text for argument in death.arguments]
    assert "Baghdad" in [argument.text for argument in attack.arguments]
    assert slots(attack)["subject"] == "an American tank"


def test_names_are_whole():
    visit = slots(event("特朗普携夫人访问英国。", "访问"))
    assert (visit["subject"], visit["object"]) == ("特朗普", "英国")


def test_mixed_scripts():
    document = thence.analyze("★Elon Musk周一宣布Tesla裁员10%。")
    [layoff] = [event for event in document.events if event.type == "business.layoff"]
    assert slots(layoff)["subject"] == "Tesla"
    assert "Elon Musk" in [entity.text for entity in document.entities]


@pytest.mark.parametrize(
    ("text", "trigger", "slot", "head"),
    [
        ("Lee was arrested by the police.", "arrested", "object", "Lee"),
        ("The rebels seized the town and killed its mayor.", "killed", "subject", "rebels"),
        ("The man who robbed the bank has fled.", "robbed", "subject", "man"),
        ("The board persuaded Ortiz to resign.", "resign", "subject", "Ortiz"),
        ("警方把嫌犯押送回国。", "押送", "object", "嫌犯"),
        ("王某被警方逮捕。", "逮捕", "object", "王某"),
        ("总理抵达巴黎，随后会见了法国总统。", "会见", "subject", "总理"),
    ],
)
def test_slots_follow_meaning(text, trigger, slot, head):
    assert (slot, head) in [(a.slot, a.head.text) for a in event(text, trigger).arguments]


@pytest.mark.parametrize(
    ("text", "trigger", "status"),
    [
        ("He was not arrested.", "arrested", "negated"),
        ("The firm denied firing staff.", "firing", "negated"),
        ("未造成人员伤亡", "伤亡", "negated"),
        ("居民不得不撤离。", "撤离", "actual"),
        ("He was not only arrested but charged.", "arrested", "actual"),
        ("She may resign.", "resign", "possible"),
        ("公司拟收购该厂。", "收购", "planned"),
        ("Prosecutors allege that Lee took bribes.", "took", "possible"),
        ("网传该公司已破产。", "破产", "possible"),
    ],
)
def test_status(text, trigger, status):
    assert event(text, trigger).status == status


@pytest.mark.parametrize(
    "text",
    [
        "Beat the eggs with the sugar, fold in the flour and bake until the cake rises.",
        "把鸡蛋打散，加入面粉搅拌均匀，放入烤箱烤三十分钟。",
    ],
)
def test_a_recipe_has_events_but_no_types(text):
    assert {event.type for event in events(text)} == {None}


def test_the_last_sentence_of_a_long_text_is_read():
    text = "The sky is blue. " * 6000 + "Police arrested Lee."
    assert [event.end for event in events(text, "justice.arrest")] == [len(text) - 5]


@pytest.mark.parametrize("before", range(6, 30, 2))
@pytest.mark.parametrize(
    ("filler", "news"),
    [
        ("the sky was blue and clear ", "police arrested Lee "),
        ("天气晴朗阳光明媚", "警方逮捕了嫌犯"),
    ],
)
def test_an_event_near_a_window_edge_is_found_once(filler, news, before):
    text = filler * before + news + filler * 30
    assert len(events(text, "justice.arrest")) == 1


def test_traditional_characters_give_the_same_events():
    [old], [new] = (
        events(text, "justice.arrest")
        for text in ("警方於週一逮捕兩名嫌犯。", "警方于周一逮捕两名嫌犯。")
    )
    assert [(a.start, a.end, a.role) for a in old.arguments] == [
        (a.start, a.end, a.role) for a in new.arguments
    ]
    assert slots(old)["object"] == "兩名嫌犯"


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.title])
def test_headlines_in_any_case(recase):
    found = events(recase("Police arrest two after blast"))
    assert [event.type for event in found] == ["justice.arrest", "disaster.explosion"]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("They may raise 100M after the 3-1 win on Sunday.", ["Sunday"]),
        ("会议于2019 年 10 月 30 日举行，主队以3-1获胜。", ["2019 年 10 月 30 日"]),
        ("他4月20日抵达，当天离开。", ["4月20日", "当天"]),
    ],
)
def test_only_dates_are_dates(text, times):
    assert [time.text for time in thence.analyze(text).times] == times


def test_lemmas():
    found = events("Rebels fled after the attacks, and police shot the man who stole the car.")
    assert [event.lemma for event in found] == ["flee", "attack", "shoot", "steal"]


def test_the_benchmark_schemas_use_their_own_labels():
    assert events("The army attacked the city.", "Attack", schema="maven")
    [arrest] = events("昨日，张三被警方逮捕。", "司法行为-拘捕", schema="duee")
    assert {a.role: a.text for a in arrest.arguments} == {
        "时间": "昨日",
        "被拘捕者": "张三",
        "拘捕者": "警方",
    }
