"""Chains: the mentions of one person or thing, from each mention's likeliest antecedents."""

from collections import Counter, defaultdict
from collections.abc import Callable

from thence.document import Document, Entity
from thence.models.folder import LinkSettings
from thence.reading.antecedents import words_of
from thence.reading.linker import Choices, Notes
from thence.reading.mentions import NAME


def groups(
    choices: Choices, floors: list[float], may_join: Callable[[int, int], bool]
) -> list[int]:
    """For each item, the first item of its group.

    Doubt between two members of a group is no doubt about the group, so their chances add up.
    `may_join(item, first)` has the last word, and a yes is final.
    """
    firsts: list[int] = []
    for item, (options, floor) in enumerate(zip(choices, floors, strict=True)):
        totals: dict[int, float] = {}
        for earlier, chance in options:
            totals[firsts[earlier]] = totals.get(firsts[earlier], 0.0) + chance
        likely = sorted((g for g in totals if totals[g] >= floor), key=lambda g: -totals[g])
        firsts.append(next((first for first in likely if may_join(item, first)), item))
    return firsts


def add_chains(document: Document, notes: Notes, choices: Choices, settings: LinkSettings) -> None:
    mentions = notes.mentions
    people = {
        n: set(words_of(notes.folded[m.start : m.end]))
        for n, m in enumerate(mentions)
        if m.type == "PER"
    }
    known_as: dict[int, set[str]] = defaultdict(set, {n: set(w) for n, w in people.items()})

    def may_join(item: int, first: int) -> bool:
        """A pronoun between two people must not make them one."""
        words = people.get(item, set())
        if words and known_as[first] and words.isdisjoint(known_as[first]):
            return False
        known_as[first] |= words
        return True

    floors = settings.name, settings.description, settings.pronoun
    firsts = groups(choices, [floors[mention.form] for mention in mentions], may_join)
    sizes = Counter(firsts)
    numbers = {first: n for n, first in enumerate(sizes)}
    chain_at: dict[int, int] = {}
    more = []
    for mention, first in zip(mentions, firsts, strict=True):
        chain_at |= dict.fromkeys(range(mention.head.start, mention.head.end), numbers[first])
        if mention.form != NAME and sizes[first] > 1:
            more.append(
                Entity(mention.start, mention.end, mention.text, None, numbers[first], mention.head)
            )
    for entity in document.entities:
        entity.chain = chain_at.get(entity.start)
    for event in document.events:
        for argument in event.arguments:
            if argument.slot != "time":
                argument.chain = chain_at.get((argument.head or argument).end - 1)
    document.entities = sorted(document.entities + more, key=lambda entity: entity.start)
