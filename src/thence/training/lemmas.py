"""The English lemmas that suffix rules get wrong, taken from LemmInflect's dictionary."""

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
