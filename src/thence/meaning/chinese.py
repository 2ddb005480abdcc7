"""How Chinese words an event: negation, the passive, and marks of aspect."""

import re
from collections.abc import Callable

_NEGATION = re.compile("(?:并|尚|从|均|仍|还)?(?:没有|没能|未能|未曾|不再|不会|不能|没|未|不)(?=.)")
_ONLY_SEEMS_NEGATED = re.compile("不得不|不幸|不断|不慎|不满|不法|不良|不安|没收|没落|未遂")
_ASPECT = re.compile("^(?:已经|正在|已)(?=..)|(?<=.)了$")
_NOBODY = re.compile("(?:无|没有)(?=人)")


def predicate(text: str, known: Callable[[str], bool]) -> tuple[str, bool, bool]:
    """The bare form, whether it is negated, and whether it is passive."""
    negation = None if _ONLY_SEEMS_NEGATED.match(text) else _NEGATION.match(text)
    text = _ASPECT.sub("", text[negation.end() :] if negation else text)
    passive = len(text) > 1 and text[0] == "被"
    return text[1:] if passive and not known(text) else text, bool(negation), passive


def argument(text: str) -> tuple[str, bool]:
    """Without the 无 of 无人, and whether it had one."""
    match = _NOBODY.match(text)
    return (text[match.end() :], True) if match else (text, False)


def weighted_words(text: str) -> dict[str, float]:
    """Words are not spaced, so characters stand in for them."""
    characters = [character for character in text if character.isalnum()]
    return {character: 1 / len(characters) for character in characters}
