"""English lemmas that suffix rules get wrong, and verb forms, from LemmInflect's dictionary."""

from collections.abc import Iterable

from thence.reading import english

# Forms shared by two verbs, as news means them.
_USUAL = {
    "lay": "lay",
    "wound": "wound",
    "fell": "fall",
    "found": "find",
    "saw": "see",
    "bore": "bear",
}


def lemma_exceptions() -> dict[str, dict[str, str]]:
    from lemminflect import Lemmatizer

    exceptions: dict[str, dict[str, str]] = {"NOUN": {}, "VERB": {}}
    for form, lemmas in sorted(Lemmatizer()._getLemmaDict().items()):
        for word_class, table in exceptions.items():
            if form.islower() and word_class in lemmas:
                lemma = lemmas[word_class][0]
                if lemma != english.lemma(form, word_class, {}):
                    table[form] = lemma
    exceptions["VERB"] |= _USUAL
    return exceptions


def verb_forms(words: Iterable[str]) -> dict[str, list[str]]:
    """The third person and the participle of those that are verbs."""
    from lemminflect import getAllInflections

    found = {}
    for word in filter(str.isascii, words):
        if (forms := getAllInflections(word, "VERB")).keys() >= {"VBZ", "VBD"}:
            found[word] = [forms["VBZ"][0], forms.get("VBN", forms["VBD"])[0]]
    return found | {"trial": ["tries", "tried"]}  # in news it is the noun of "try"
