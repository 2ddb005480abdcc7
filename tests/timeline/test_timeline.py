"""What the shipped linker must get right. None of these texts is in its training data."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.timeline.extent import extent

SENTENCES = [
    "Police arrested Lee on Monday. ",
    "He had robbed a bank in 2019. ",
    "The arrest came after a chase.\n",
    "He will be tried in March. ",
    "警方周一逮捕两名嫌犯。",
    "他们去年抢劫了银行。",
    "事故造成伤亡。",
    "\u200b",
]


def order(text, **options):
    document = thence.analyze(text, **options)
    return [one.event.text for one in thence.happenings(document) if one.step is not None]


@given(
    st.lists(st.sampled_from(SENTENCES), max_size=12).map("".join), st.sampled_from(["en", "zh"])
)
def test_the_timeline_holds_facts_once_and_agrees_with_relations_and_dates(text, lang):
    document = thence.analyze(text, date="2024-01-02", lang=lang)
    events = {event.id: event for event in document.events}
    steps = {name: n for n, step in enumerate(document.timeline) for name in step}
    assert len(steps) == sum(map(len, document.timeline))
    assert all(events[name].status == "actual" and not events[name].same_as for name in steps)
    assert all(not events[e.same_as].same_as for e in document.events if e.same_as)
    for relation in document.relations:
        gap = steps[relation.target] - steps[relation.source]
        assert relation.label == ("BEFORE" if gap > 0 else "AFTER" if gap else "SIMULTANEOUS")
    for one in steps:
        later = (k for k in steps if extent(events[one].date)[1] < extent(events[k].date)[0])
        assert all(steps[one] < steps[other] for other in later)
    values = {time.id: time.value for time in document.times}
    assert all(event.date == values.get(event.time) for event in document.events)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She resigned after the board met.", ["met", "resigned"]),
        ("She resigned before the board met.", ["resigned", "met"]),
        ("Divers found the boat, which had sunk in a storm.", ["storm", "sunk", "found"]),
        ("他在获释之前被关押了三年。", ["关押", "获释"]),
        ("他在获释之后离开了北京。", ["获释", "离开"]),
    ],
)
def test_order_follows_meaning(text, expected):
    assert order(text) == expected


def test_dates_outrank_the_wording():
    text = "The mill closed in 2020. Then it burned in 2012."
    assert order(text) == ["burned", "closed"]


@pytest.mark.parametrize(
    "text",
    [
        "Blast hits Lagos market\nA blast tore through a market in Lagos on Monday, police said.",
        "化工厂发生爆炸\n周一，临川一家化工厂发生爆炸，两人受伤。",
    ],
)
def test_a_headline_and_its_lead_are_one_entry(text):
    document = thence.analyze(text, date="2024-01-02")
    [blast] = [one for one in thence.happenings(document) if one.event.type == "disaster.explosion"]
    assert sum(event.type == "disaster.explosion" for event in blast.mentions) == 2
    assert (blast.event.date, blast.step is not None) == ("2024-01-01", True)


@pytest.mark.parametrize(
    ("text", "trigger"),
    [
        ("Police arrested Lee. Later police arrested Kim.", "arrested"),
        ("周一甲地发生5.1级地震，周三乙地发生6.2级地震。", "地震"),
    ],
)
def test_two_happenings_of_a_kind_stay_two(text, trigger):
    assert order(text).count(trigger) == 2


def test_plans_and_denials_are_off_the_timeline():
    assert order("Lee fled. He was not arrested. He will return in May.") == ["fled"]


def test_a_new_date_is_not_the_date_of_the_postponing():
    document = thence.analyze("The judge postponed the trial until Monday.", date="2024-01-02")
    assert (document.events[0].date, document.times[0].value) == (None, "2024-01-08")


def test_an_article_of_several_passages_has_one_timeline():
    text = "Lee was born in 1970. " + "The sky is blue. " * 1500 + "His father emigrated in 1950."
    assert order(text) == ["emigrated", "born"]
