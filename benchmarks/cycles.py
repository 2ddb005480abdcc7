"""Check the order of every article in a collection: no cycle, and no date overruled.

python benchmarks/cycles.py FILE
"""

import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import thence
from thence.timeline.extent import extent


def faults(document):
    steps = {name: n for n, step in enumerate(document.timeline) for name in step}
    graph = TopologicalSorter()
    for relation in document.relations:
        first, second = relation.source, relation.target
        if relation.label == "AFTER":
            first, second = second, first
        if relation.label != "SIMULTANEOUS":
            graph.add(second, first)
        if (steps[first] < steps[second]) == (relation.label == "SIMULTANEOUS"):
            yield "relations against the timeline"
    try:
        graph.prepare()
    except CycleError:
        yield "cycles"
    dated = [(steps[e.id], extent(e.date)) for e in document.events if e.date and e.id in steps]
    yield from ("dates overruled" for a, x in dated for b, y in dated if x[1] < y[0] and a >= b)


with thence.Collection(sys.argv[1], create=False) as collection:
    found = Counter(fault for document in collection for fault in faults(document))
    print(f"{len(collection):,} articles; faults: {dict(found) or 'none'}")
