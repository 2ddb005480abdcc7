import thence

TEXT = "Lee held\nPolice arrested him in Leeds. He may sue."


def span(words, **more):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), **more}


DOCUMENT = thence.Document.from_dict(
    {
        "text": TEXT,
        "entities": [span("Lee", type="PER", chain=0), span("him", chain=0, head=span("him"))],
        "events": [
            span(
                "held",
                id="a",
                same_as="b",
                arguments=[span("Lee", slot="object", chain=0), span("Leeds", slot="place")],
            ),
            span("arrested", id="b", arguments=[span("him", slot="object", chain=0)]),
            span("sue", id="c", status="possible"),
        ],
        "timeline": [["b"]],
    }
)


def test_mentions_pool_their_arguments_without_repeating_one():
    arrest, suit = thence.happenings(DOCUMENT)
    assert [event.text for event in arrest.mentions] == ["held", "arrested"]
    assert [argument.text for argument in arrest.arguments] == ["him", "Leeds"]
    assert (arrest.step, suit.step) == (0, None)


def test_a_chain_goes_by_its_name():
    assert thence.names(DOCUMENT) == {0: "Lee"}
