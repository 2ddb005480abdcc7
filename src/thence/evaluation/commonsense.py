"""Event2Mind's phrases, and their Chinese translations, as triples with intents and sentiment."""

import re
from dataclasses import dataclass
from pathlib import Path

from thence.errors import InputError
from thence.evaluation.gold import records
from thence.meaning.triples import Triple, triple_of
from thence.meaning.words import shipped_words
from thence.reading.units import HAN

_PERSON = re.compile(r"person ?[xyz]\b", re.IGNORECASE)
_ENGLISH = re.compile(
    r"(\S+(?: and someone|'s \S+)?) "
    r"((?:(?:\w+ly(?<!pply|rely)|always|never|also|just|often|(?:do|does|did|can|could|would)"
    r"(?:n't| n't| not)|ca ?n't) )*)"
    r"((?:(?:is|was) (?=\w+(?:ed|wn)\b))?\S+(?: (?:up|down|out|off|back|away|over))?)(?: (.*))?"
)
_CHINESE_SUBJECT = re.compile("有人|某人|一个人|这个人|他们|[他她它]")


@dataclass(slots=True)
class Labelled:
    triple: Triple
    intents: list[str]
    tone: float | None
    """From -1 to 1."""


def plain_intent(text: str) -> str:
    """One spelling for "To help PersonY." and "help someone"."""
    words = re.findall(r"[\w']+", _PERSON.sub("someone", text.lower()))
    return " ".join(words[words[:1] == ["to"] :])


def read_commonsense(path: Path) -> list[Labelled]:
    """The tone is how PersonX feels, which is what the set's own task predicts."""
    found = []
    for row in records(path):
        if not isinstance(row.get("event"), str):
            raise InputError(f'{path}: every line needs an "event", as in Event2Mind')
        event, rating = row["event"], row.get("sentiment")
        parts = _chinese(event) if HAN.search(event) else _english(event)
        intents = [intent for intent in map(plain_intent, row.get("intents", ())) if intent]
        found.append(Labelled(triple_of(parts), intents, rating and (rating - 3) / 2))
    return found


def _english(phrase: str) -> tuple[str, str, str]:
    phrase = " ".join(_PERSON.sub("someone", phrase).replace("___", "something").split())
    if not (match := _ENGLISH.fullmatch(phrase)):
        return "", phrase, ""
    return match[1], "not " * bool(re.search("n't|not|never", match[2])) + match[3], match[4] or ""


def _chinese(phrase: str) -> tuple[str, str, str]:
    """The predicate is the first verb of two characters, or else the first character."""
    subject = match[0] if (match := _CHINESE_SUBJECT.match(phrase)) else ""
    rest = phrase[len(subject) :]
    starts = (n for n in range(len(rest) - 1) if rest[n : n + 2] in shipped_words().classes)
    start = next(starts, None)
    if start is None:
        stop = 1 + (rest[:1] in "不没")
        return subject, rest[:stop], rest[stop:].lstrip("了")
    negation = "不" * (rest[start - 1 : start] in ("不", "没"))
    return (
        subject,
        negation + rest[start : start + 2],
        rest[:start] + rest[start + 2 :].lstrip("了"),
    )
