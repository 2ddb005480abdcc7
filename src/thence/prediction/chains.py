"""An article as chains: the events of each participant, and those of the story as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from thence.document import SLOTS, Argument, Document
from thence.errors import InputError, check_choice
from thence.happenings import SALIENT, Happening, happenings, names, sentence_of
from thence.meaning.triples import triple_of
from thence.prediction import chinese, english
from thence.reading.reporting import is_reporting
from thence.reading.units import HAN

RULES = {"en": english, "zh": chinese}
PLAYED = SLOTS[:3]
STORY = ""
"""The slot of an event that belongs to the story, and to no participant."""


class Step(NamedTuple):
    """An event as one participant takes part in it. Its arguments are head words."""

    predicate: str
    slot: str
    subject: str = ""
    object: str = ""
    indirect: str = ""

    @property
    def node(self) -> str:
        return f"{self.predicate}:{self.slot}"

    @property
    def theme(self) -> str:
        """The node of the same event in the story's chain."""
        return f"{self.predicate}:{STORY}"

    @property
    def nodes(self) -> list[str]:
        """What a user may mean by it: without a slot, any."""
        return [f"{self.predicate}:{s}" for s in ([self.slot] if self.slot else [STORY, *PLAYED])]

    @classmethod
    def of_node(cls, node: str) -> "Step":
        predicate, _, slot = node.rpartition(":")
        return cls(predicate, slot)


def typed_step(given: object) -> Step:
    """From ("arrest", "object") or "arrest:object". Without a slot, it is the story's event."""
    if isinstance(given, Step):
        return given
    if isinstance(given, str):
        given = given.replace("：", ":").rsplit(":", 1)
    parts = [*given, None][:2] if isinstance(given, tuple | list) and 0 < len(given) < 3 else []
    if not parts or not isinstance(parts[0], str) or not isinstance(parts[1] or "", str):
        raise InputError(f"{str(given)[:60]!r} is no event; give (lemma, slot) or lemma:slot")
    slot = (parts[1] or STORY).strip().lower()
    if slot:
        check_choice("slot", slot, SLOTS)
    return Step(triple_of(("", parts[0], "")).predicate, slot)


@dataclass(slots=True)
class Link:
    step: Step
    event: str
    lemma: str
    sentence: int
    """Where its sentence starts."""
    order: int | None
    """Its place on the timeline, if it is a fact that says something."""
    notable: bool


@dataclass(slots=True)
class Chain:
    protagonist: str | None
    links: list[Link] = field(default_factory=list)
    """Every happening, in text order."""
    wordings: list[str] = field(default_factory=list)
    number: int | None = None
    repeats: bool = True
    """Whether an event can be in it twice. A story's articles would retell each other."""

    @property
    def head(self) -> str:
        """The protagonist's head word, or its kind if it is a name."""
        return getattr(self.links[0].step, self.links[0].step.slot, "") if self.links else ""

    def facts(self) -> list[Link]:
        """In timeline order. An event that follows itself is one told twice."""
        placed = sorted((x for x in self.links if x.order is not None), key=lambda x: x.order or 0)
        return [next(run) for _, run in groupby(placed, lambda link: link.step[:2])]

    def only(self, links: Iterable[Link]) -> "Chain":
        return replace(self, links=list(links))


@dataclass(slots=True)
class Narrative:
    lang: str
    story: Chain
    participants: list[Chain]
    """The longest chain first."""

    @classmethod
    def ranked(cls, lang: str, story: Chain, chains: Iterable[Chain]) -> "Narrative":
        def size(chain: Chain) -> tuple[int, ...]:
            facts = chain.facts()
            return -len(facts), -len(chain.links), -sum(link.notable for link in facts)

        return cls(lang, story, sorted(chains, key=size))

    def chains(self) -> Iterator[Chain]:
        yield from (*self.participants, self.story)


def narrative(document: Document) -> Narrative:
    rules, known = RULES[document.lang or "en"], names(document)
    kinds = {
        entity.chain: rules.KINDS.get(entity.type or "")
        for entity in document.entities[::-1]
        if entity.type
    }
    triggers = {at for event in document.events for at in range(event.start, event.end)}
    found = sorted(happenings(document), key=lambda one: one.mentions[0].start)
    mentions: dict[int | None, list[Argument]] = defaultdict(list)
    for argument in (a for one in found for a in one.arguments if a.slot in PLAYED):
        mentions[argument.chain].append(argument)
    heads = {n: kinds.get(n) or _commonest_head(own, rules.PRONOUNS) for n, own in mentions.items()}
    story, chains = Chain(None), dict[int, Chain]()
    for one in found:
        played = {a.slot: a for a in reversed(one.arguments) if a.slot in PLAYED}
        words = {s: _head(a) if a.chain is None else heads[a.chain] for s, a in played.items()}
        predicate = _predicate(one, played.get("object"), triggers, document.lang or "en")
        event, lemma = one.event, one.event.lemma or one.event.text
        link = Link(
            Step(predicate or lemma, STORY, *(words.get(slot, "") for slot in PLAYED)),
            event.id or "",
            lemma,
            sentence_of(document, one.mentions[0]).start,
            one.step if predicate else None,
            bool(event.type) or (event.salience or 0) >= SALIENT,
        )
        story.links.append(link)
        absorbed = "object" if predicate and predicate != lemma else None
        slots = {a.chain: a.slot for a in reversed(one.arguments) if a.slot in PLAYED}
        for number, slot in slots.items():
            if number is not None and slot and slot != absorbed:
                if number not in chains:
                    chains[number] = _chain(
                        number, known.get(number), mentions[number], rules.PRONOUNS
                    )
                chains[number].links.append(replace(link, step=link.step._replace(slot=slot)))
    for entity in document.entities:
        if entity.chain in chains:
            chains[entity.chain or 0].wordings.append(entity.text)
    return Narrative.ranked(document.lang or "en", story, chains.values())


def _head(argument: Argument) -> str:
    return (argument.head or argument).text.lower()


def _commonest_head(mentions: Sequence[Argument], pronouns: set[str]) -> str:
    counts = Counter(map(_head, mentions))
    return max(counts, key=lambda head: (head not in pronouns, counts[head]))


def _chain(number: int, name: str | None, mentions: list[Argument], pronouns: set[str]) -> Chain:
    described = min(mentions, key=lambda argument: _head(argument) in pronouns)
    return Chain(name or described.text, [], [mention.text for mention in mentions], number)


def _predicate(one: Happening, thing: Argument | None, triggers: set[int], lang: str) -> str | None:
    """None for an event that tells nothing of what comes next."""
    rules, lemma = RULES[lang], one.event.lemma or one.event.text
    carried = thing and (thing.head or thing).start in triggers
    if is_reporting(one.event) or lemma in rules.EMPTY or (carried and lemma in rules.CARRIERS):
        return None
    if lemma not in rules.LIGHT:
        return lemma
    if not thing or _head(thing) in rules.PRONOUNS or (carried and lang == "zh"):
        return None
    return lemma + " " * (lang == "en") + _head(thing)


def language_of(steps: Iterable[Step]) -> str:
    return "zh" if any(HAN.search(step.predicate) for step in steps) else "en"


def typed_narrative(steps: Sequence[Step], lang: str) -> Narrative:
    """One participant's events, earliest first."""
    links = [Link(step, f"e{n}", step.predicate, n, n, True) for n, step in enumerate(steps)]
    own = [link for link in links if link.step.slot != STORY]
    story = [link for link in links if link.step.slot == STORY]
    return Narrative(lang, Chain(None, story), [Chain(None, own)] * bool(own))


def joined(narratives: Sequence[tuple[str, Narrative]]) -> Narrative:
    """A story's articles by id, earliest first. Each adds only the facts that are new."""
    lang = Counter(one.lang for _, one in narratives).most_common(1)[0][0]
    chains: dict[str | None, Chain] = {None: Chain(None, repeats=False)}
    start = 0
    for name, one in (pair for pair in narratives if pair[1].lang == lang):
        for chain in one.chains():
            key = chain.protagonist and chain.protagonist.casefold()
            whole = chains.setdefault(key, Chain(chain.protagonist, repeats=False))
            told = {link.step[:2] for link in whole.links}
            whole.wordings += chain.wordings
            whole.links += (
                replace(link, event=f"{name}#{link.event}", order=start + (link.order or 0))
                for link in chain.facts()
                if link.step[:2] not in told
            )
        start += len(one.story.links)
    return Narrative.ranked(lang, chains.pop(None), chains.values())
