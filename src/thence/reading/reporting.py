"""Verbs that pass on what someone said."""

from thence.document import Event
from thence.reading import chinese, english

REPORTING = english.REPORTING | chinese.REPORTING


def is_reporting(event: Event) -> bool:
    return event.lemma in REPORTING
