"""Which box of one picture is which box of another, across an edit."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher

from bt.review.pictures.picture import Box, Picture

_ALIKE = 0.6
_MOST_COMPARISONS = 2_500

Sign = Callable[[Box], Hashable]


def wording(box: Box) -> tuple[object, ...]:
    """Its own keys, without constants' values."""
    return box.name, *(row.gist for row in box.rows)


def pair(old: Picture, new: Picture) -> dict[Box, Box]:
    """For each old box that is still there, its new self."""
    return _Pairing(old, new).pairs


class _Pairing:
    """From the surest evidence to the least sure."""

    def __init__(self, old: Picture, new: Picture) -> None:
        self.pairs: dict[Box, Box] = {}
        self.taken: set[Box] = set()
        olds, news = old.boxes, new.boxes
        whole: dict[Box, int] = {}
        numbers: dict[Hashable, int] = {}
        for box in reversed([*olds, *news]):
            branch = wording(box), *(whole[child] for child in box.children)
            whole[box] = numbers.setdefault(branch, len(numbers))
        tops = {panel.name: panel.top for panel in new.panels}
        self.tops = [([panel.top], [tops[panel.name]]) for panel in old.panels if panel.name in tops]
        exact: list[Sign] = [whole.__getitem__, wording, lambda box: box.name or None]

        self._unique(olds, news, lambda box: box.name or None)
        self._descend(exact[:1])
        self._unique(olds, news, lambda box: whole[box] if box.children else None)
        self._by_children(olds, news)
        self._descend(exact, guessing=True)
        self._unique(olds, news, whole.__getitem__)

    def _join(self, old: Box, new: Box) -> None:
        self.pairs[old] = new
        self.taken |= {old, new}

    def _free(self, boxes: Iterable[Box]) -> list[Box]:
        return [box for box in boxes if box not in self.taken]

    def _unique(self, olds: Sequence[Box], news: Sequence[Box], sign: Sign) -> None:
        """Anywhere in the tree, those that alone have their sign."""
        before, after = _grouped(self._free(olds), sign), _grouped(self._free(news), sign)
        for key, group in before.items():
            if len(group) == len(after[key]) == 1:
                self._join(group[0], after[key][0])

    def _by_children(self, olds: Sequence[Box], news: Sequence[Box]) -> None:
        parents = {child: box for box in news for child in box.children}
        for old in reversed(self._free(olds)):
            homes = (parents.get(self.pairs[child]) for child in old.children if child in self.pairs)
            for home, count in Counter(self._free(filter(None, homes))).most_common(1):
                if 2 * count >= len(old.children):
                    self._join(old, home)

    def _descend(self, signs: Sequence[Sign], *, guessing: bool = False) -> None:
        """Among the children of each pair."""
        families = [*self.tops, *((old.children, new.children) for old, new in self.pairs.items())]
        for family in families:
            olds, news = map(self._free, family)
            for sign in signs:
                after = _grouped(self._free(news), sign)
                for old in self._free(olds):
                    if alike := after[sign(old)]:
                        self._join(old, alike.popleft())
            if guessing:
                self._guess(self._free(olds), self._free(news))
            families += [(old.children, self.pairs[old].children) for old in olds if old in self.pairs]

    def _guess(self, olds: list[Box], news: list[Box]) -> None:
        few = len(olds) * len(news) <= _MOST_COMPARISONS
        choices = [(old, new) for old in olds for new in news] if few else list(zip(olds, news, strict=False))
        likeness = {choice: _likeness(*choice) for choice in choices}
        for old, new in sorted(choices, key=lambda choice: -likeness[choice]):
            if likeness[old, new] >= _ALIKE and self.taken.isdisjoint((old, new)):
                self._join(old, new)


def _grouped(boxes: Iterable[Box], sign: Sign) -> defaultdict[Hashable, deque[Box]]:
    groups: defaultdict[Hashable, deque[Box]] = defaultdict(deque)
    for box in boxes:
        if (key := sign(box)) is not None:
            groups[key].append(box)
    return groups


def _likeness(old: Box, new: Box) -> float:
    assert old.node and new.node
    words = [" ".join([box.name, *(f"{row.key} {row.written}" for row in box.rows)]).split() for box in (old, new)]
    likeness = SequenceMatcher(None, words[0], words[1]).ratio()
    if old.node.kind.key == new.node.kind.key and not (old.name and new.name):
        return max(likeness, _ALIKE)
    return likeness
