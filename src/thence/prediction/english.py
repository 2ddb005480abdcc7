"""English verbs that say little alone, and a prediction as an English phrase."""

import re

from thence.prediction.phrases import Wording

LIGHT = {"take", "make", "give", "get", "do", "go", "put", "keep", "set", "face", "plead"}
"""These count with their object: "take office"."""
CARRIERS = {"hold", "conduct", "carry out", "launch", "issue", "suffer", "cause", "commit"}
"""These count unless their object is the event: "hold talks"."""
EMPTY = set(
    """
    be have become seem appear look come see know think believe want need feel hope like mean
    include remain continue begin start try use show happen occur call ask talk speak describe
    suggest argue claim insist acknowledge point cite mention refer respond answer reply recall
    read hear consider expect let involve follow way
    """.split()
) | {"take place", "point out", "go on"}
PRONOUNS = set(
    """
    i me you he him she her it we us they them this that these those what which who whom one so
    something anything nothing everything thing himself herself itself themselves
    """.split()
)
KINDS = {"PER": "person", "ORG": "organization", "LOC": "country"}
_PLURAL = {"police", "people", "staff", "they", "we", "you", "i", "men", "women", "children"}


def phrase(one: Wording) -> str:
    """As in a headline: "Lee is charged"."""
    verb, _, rest = one.predicate.partition(" ")
    if not one.forms or not (one.slot or one.befalls[0]):
        return "another " * one.again + one.predicate + f" involving {one.who}" * bool(one.who)
    (third_person, participle), (usual, actor) = one.forms, one.befalls
    anyone = "someone" if actor else "something"
    who, slot = one.who or ("someone" if one.slot else anyone), one.slot or usual
    plural = one.who and (one.head in _PLURAL or re.fullmatch("[a-z]+[^sui]s", one.head))
    if slot == "subject":
        words = [who, verb if plural else third_person, rest or anyone * (usual == "object")]
    elif slot == "object":
        words = [who, "are" if plural else "is", participle, rest]
    else:
        words = ["someone", third_person, rest, "to", who]
    return " ".join(filter(None, [*words, "again" * one.again]))
