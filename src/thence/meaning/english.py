"""How English words an event: helping verbs, negation, and the words of a phrase that matter."""

import json
import re
from functools import cache

from thence.models.folder import ModelFolder
from thence.reading.english import guess_head, lemma

_WORD = re.compile(r"n't|'s\b|[^\W_]+?(?=n't)|[^\W_]+")
_NEGATIONS = {"not", "n't", "never", "cannot"}
_BE = {"be", "is", "are", "am", "was", "were", "been", "being", "get", "gets", "got"}
_HELPING = _BE | {"do", "does", "did", "has", "have", "had", "will", "would", "can", "could", "to"}
_HELPING |= {"ca", "wo", "may", "might", "must", "should"}
_DETERMINERS = {"a", "an", "the", "'s", "his", "her", "its", "their", "my", "our", "your"}
_NOBODY = re.compile(r"(?:no ?one|nobody|nothing|none)\b|no (?!fewer|less|more)", re.IGNORECASE)


@cache
def _exceptions() -> dict[str, dict[str, str]]:
    return json.loads(ModelFolder().read("lemmas.json"))


def predicate(text: str) -> tuple[str, bool, bool]:
    """The dictionary form, whether it is negated, and whether it is passive."""
    words = _WORD.findall(text.lower())
    negated = any(word in _NEGATIONS for word in words) or words[:2] == ["no", "longer"]
    words = [w for w in words if w not in _NEGATIONS][2 * (words[:2] == ["no", "longer"]) :]
    passive = False
    while len(words) > 1 and words[0] in _HELPING and _is_helped(words[0], words[1]):
        passive = words.pop(0) in _BE and not words[0].endswith("ing")
    if words and not words[0].endswith("sis"):
        words[0] = lemma(words[0], "VERB", _exceptions())
    if passive and words[-1] == "by":
        words.pop()
    return " ".join(words) or text, negated, passive


def _is_helped(helper: str, word: str) -> bool:
    """As in "has left" and "did leave", but not "have dinner" or "be happy"."""
    if word in _HELPING or helper not in _BE | {"has", "have", "had", "do"}:
        return True
    inflected = not word.endswith("s") and lemma(word, "VERB", _exceptions()) != word
    return inflected or (helper != "do" and word in ("hit", "hurt", "cut", "put", "set", "shut"))


def argument(text: str) -> tuple[str, bool]:
    """Without the "no" of "no one" or "no damage", and whether it had one."""
    if match := _NOBODY.match(text):
        return text[match.end() :].strip() or "someone", True
    return text, False


def weighted_words(text: str, verb: bool) -> dict[str, float]:
    """The head word counts double, and a noun is singular."""
    words = _WORD.findall(text.lower())
    words = [word for word in words if word not in _DETERMINERS] or words
    if not words:
        return {}
    head = 0 if verb else guess_head(words)
    if not verb:
        words[head] = lemma(words[head], "NOUN", _exceptions())
    return {**dict.fromkeys(words, 0.5), words[head]: 1.0}
