"""Finding declarations that lead back to themselves."""

from collections.abc import Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def order_or_cycles(uses: Mapping[T, Iterable[T]]) -> tuple[list[T], list[list[T]]]:
    """All that is in no cycle, each after what it uses; and a cycle of each knot, ending where it began."""
    try:
        return list(TopologicalSorter(uses).static_order()), []
    except CycleError:
        import networkx  # slow to import, and only a broken file gets here

    graph: networkx.DiGraph[T] = networkx.DiGraph([(user, one) for user, used in uses.items() for one in used])
    graph.add_nodes_from(uses)
    cycles = []
    for knot in list(networkx.strongly_connected_components(graph)):
        first = next(user for user in graph if user in knot)
        if len(knot) > 1 or graph.has_edge(first, first):
            edges = networkx.find_cycle(graph.subgraph(knot), first)
            cycles.append([edge[0] for edge in edges] + [edges[0][0]])
            graph.remove_nodes_from(knot)
    return list(reversed(list(networkx.topological_sort(graph)))), cycles
