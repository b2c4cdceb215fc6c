"""Lists and tables of memory as the game gets them: an edit in place is written back, or refused.

Each is a shallow copy of the stored value, so that code in C can compare and serialise it, and wraps an item when that
is asked for. It shows memory as it was when read, and follows memory once it has been edited.
"""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import partial
from typing import Any
from weakref import ref

from bt.errors import Error
from bt.language.values import MISSING, convert
from bt.state.changes import Path, entry, path_name, with_entry
from bt.state.tables import TABLES, Pending, Write, apply_writes, whole

Memory = Any  # its module imports this one
Views = dict[Any, Any]
"""Weak references to what an agent, a team or an action has handed out: by key, and each list also by its id."""
_CONTAINERS = {list, *TABLES}


class Tracked:
    _base: Any
    """The stored value that it shows."""
    _children: Views
    _edited = _detached = False
    """It is detached once the game has replaced or removed it. Later edits are then the game's own affair."""

    def __init__(self, memory: Memory, parent: "Tracked | None", key: Any, value: Any) -> None:
        self._memory, self._parent, self._key, self._children = memory, parent, key, {}
        if type(value) is dict:  # the usual case in a long list, so it is kept short
            self._base = value
            dict.update(self, value)  # type: ignore[call-overload]
        else:
            self._base = None
            _register(memory.views, id(self), self)
            self._show(value)

    def _show(self, value: Any) -> None:
        raise NotImplementedError

    def _can_show(self, value: Any) -> bool:
        return type(value) in TABLES if isinstance(self, dict) else type(value) is list

    def _path(self) -> Path:
        return (self._key,) if self._parent is None else (*self._parent._path(), self._key)

    def _stored(self) -> Any:
        if self._detached:
            return self._base
        if self._parent is None:
            return self._memory.peek(self._key)
        holder = self._parent._stored()
        if isinstance(self._parent, list):
            self._key = _position(holder, self)
        return entry(holder, (self._key,))

    def _latest(self) -> Any:
        """What an edit is made on."""
        self._memory.settle()
        if not self._can_show(value := self._stored()):
            raise self._stale()
        return value

    def _follow(self) -> None:
        if self._edited:
            with self._memory.lock:
                if self._can_show(value := self._stored()):
                    self._show(value)

    def _store(self, path: Path, value: Any, relative: bool | None = None) -> None:
        if self._detached:
            new = with_entry(self._base, path, value)
        elif self._parent is None:
            self._memory.store(self._key, value, path, relative)
            new = self._memory.peek(self._key)
        else:
            self._parent._store((self._key, *path), value, relative)
            new = entry(self._parent._base, (self._key,))
        self._edited = True
        if path and isinstance(self, TrackedTable):
            self._base = new
            self._show_entry(path[0], entry(new, path[:1]))
        else:
            self._show(new)

    def _stale(self, *path: Any) -> Error:
        name = path_name((*self._path(), *path))
        return Error(f"cannot edit {name}: it has changed since it was read; read it from memory again")

    def copy(self) -> Any:
        """A plain one."""
        self._follow()
        self._memory.saw(self)
        return convert(dict(dict.items(self)) if isinstance(self, dict) else self._base)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict if isinstance(self, dict) else list, (Tracked.copy(self),)


class TrackedTable(Tracked, dict[Any, Any]):
    """`_children` also has the keys of the single values that were read."""

    _ahead: Pending | None = None
    """If it may be used again: how it differs from the team's table as that was when it was read."""

    def _show(self, value: Any) -> None:
        if list(dict.keys(self)) != list(table := whole(value)):
            dict.clear(self)
        dict.update(self, table)
        self._base, self._ahead = value, None

    def _show_entry(self, key: Any, value: Any) -> None:
        apply_writes(self, [(key,) if value is MISSING else (key, value)])
        if self._ahead is not None:
            with_entry(self._ahead, (key,), value)

    def catch_up(self, memory: Memory, value: Any, writes: list[Write]) -> bool:
        """Become as if just read, given all that has been written since it was. Its own edits must come first."""
        held = memory.views.get(self._key, _nothing)()
        if self._ahead is None or not (held is None or held is self):
            return False
        own = [(write[0], len(write)) for write in self._ahead.writes()]
        if own != [(write[0], len(write)) for write in writes[: len(own)]]:
            return False
        apply_writes(self, writes[len(self._ahead.removed) :])
        if self._memory.views.get(self._key, _nothing)() is self:
            del self._memory.views[self._key]
        self._memory, self._base, self._children, self._edited, self._detached = memory, value, {}, False, False
        _register(memory.views, self._key, self)
        return True

    def __getitem__(self, key: Any) -> Any:
        latest: Any = self._edited and self._stored()
        if type(latest) in TABLES and (item := latest.get(key, MISSING)) is not dict.get(self, key, MISSING):
            self._show_entry(key, item)
        if self._memory.notes_reads:
            self._memory.saw(self, key)
        if key not in self._children:
            self._children[key] = _nothing
        value = dict.__getitem__(self, key)
        return tracked(self._memory, self, key, value) if type(value) in _CONTAINERS else value

    def __contains__(self, key: object) -> bool:
        return entry(self._stored(), (key,)) is not MISSING if self._edited else dict.__contains__(self, key)

    def __iter__(self) -> Iterator[Any]:
        self._follow()
        return iter(list(dict.keys(self)))

    def __setitem__(self, key: Any, value: Any) -> None:
        with self._memory.lock:
            latest = self._latest()
            if is_edited(self._children, key, value):
                return
            key, value = self._memory.checked_entry(self._path(), key, value)
            if key in self._children and not self._edited and dict.get(self, key, MISSING) != latest.get(key, MISSING):
                raise self._stale(key)
            self._store((key,), value)
            detach(self._children, key)

    def __delitem__(self, key: Any) -> None:
        TrackedTable.pop(self, key)

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        with self._memory.lock:
            if (value := self._latest().get(key, MISSING)) is MISSING:
                return {}[key] if default is MISSING else default
            self._memory.checked_entry(self._path(), key, MISSING)
            self._store((key,), MISSING)
            detach(self._children, key)
            return convert(value)

    def popitem(self) -> tuple[Any, Any]:
        with self._memory.lock:
            key, _ = whole(self._latest()).copy().popitem()
            self._memory.saw(self, key)
            return key, TrackedTable.pop(self, key)

    def clear(self) -> None:
        with self._memory.lock:
            self._latest()
            self._store((), self._memory.checked(self._path(), {}), relative=False)
            for key in list(self._children):
                detach(self._children, key)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        with self._memory.lock:
            self._edited = True
            self._memory.saw(self, key)
            if key not in self:
                self[key] = default
            return self[key]

    def __or__(self, other: Any) -> Any:
        return Tracked.copy(self) | other

    def __ror__(self, other: Any) -> Any:
        return other | Tracked.copy(self)

    def __ior__(self, other: Any) -> Any:
        MutableMapping.update(self, other)
        return self

    get, items, values, update = Mapping.get, Mapping.items, Mapping.values, MutableMapping.update  # type: ignore[assignment]


class TrackedList(Tracked, list[Any]):
    """`heapq` edits a list without calling its methods, so `settle` looks for such edits."""

    def _show(self, value: Any) -> None:
        if value is not self._base:
            # `heapq` hands out items unwrapped. Of containers, only lists can be in a heap, and then all its items are.
            list.__setitem__(self, slice(None), convert(value) if value and type(value[0]) is list else value)
            self._base = value

    def _settle(self) -> None:
        with self._memory.lock:
            if list.__ne__(self, self._base):
                items = list.copy(self)
                list.__setitem__(self, slice(None), convert(self._base))
                if self._stored() != self._base:
                    raise self._stale()
                self._store((), self._memory.checked(self._path(), items), relative=True)
            Tracked._follow(self)

    _follow = _settle

    def __del__(self) -> None:
        try:
            if list.__ne__(self, self._base):  # the collector should not wait for a lock without need
                self._settle()
        except Exception as error:  # nobody is here to be told, so the next use of this memory is
            self._memory.views[None] = str(error)

    def _edit(self, name: str, *arguments: Any, **options: Any) -> Any:
        with self._memory.lock:
            latest, position = self._latest(), arguments[0] if name in _BY_POSITION and arguments else None
            if position is not None and latest != self._base:
                raise self._stale()
            items, before = latest[:], self._placed(latest)
            for index, child in before.items():
                items[index] = child()
            result = getattr(items, name)(*arguments, **options)
            old, path, children = set(map(id, latest)), self._path(), {}
            for index, item in enumerate(items):
                if isinstance(item, Tracked) and item._parent is self:
                    if id(item) not in children or index != item._key:  # in a swap, it is in two places for a moment
                        children[id(item)] = item, index
                    items[index] = item._base
                elif id(item) not in old:
                    items[index] = self._memory.checked((*path, index), item)
            if name == "__setitem__" and isinstance(position, int):
                self._store((position % len(items),), items[position])
            else:
                self._store((), items, relative=name != "clear")
            for index in list(before):
                detach(before, index)
            for child, index in children.values():
                child._key, child._detached, self._children[index] = index, False, ref(child)
            return self if result is items else convert(result) if id(result) in old else result

    def _placed(self, value: list[Any]) -> Views:
        """Its children, by their positions in the value."""
        alive = [child for held in self._children.values() if (child := held()) is not None and not child._detached]
        for child in alive:
            child._key = _position(value, child)
        self._children = {child._key: ref(child) for child in alive if child._key is not None}
        return self._children

    def __getitem__(self, position: Any) -> Any:
        if self._edited and self._stored() is not self._base:
            self._settle()
        if isinstance(position, slice):
            return [self[index] for index in range(list.__len__(self))[position]]
        item, position = list.__getitem__(self, position), position % (list.__len__(self) or 1)
        self._memory.saw(self, position)
        if not isinstance(item, (list, dict)):
            return item
        if self._base[position : position + 1] != [item]:
            self._settle()
        if (child := self._children.get(position, _nothing)()) is not None and child._base is not self._base[position]:
            self._placed(self._base)
        return tracked(self._memory, self, position, self._base[position])

    def __iter__(self) -> Iterator[Any]:
        self._settle()
        self._memory.saw(self)
        base, memory, is_new = self._base, self._memory, not self._children
        for position, item in enumerate(list.__iter__(self)):
            if type(item) is dict and is_new and self._base is base and position not in self._children:
                self._children[position] = ref(child := memory.table(memory, self, position, item))
                yield child
            else:
                yield self[position] if isinstance(item, (list, dict)) else item

    def __reversed__(self) -> Iterator[Any]:
        return iter([*self][::-1])

    def __add__(self, other: Any) -> Any:
        return [*self] + other  # noqa: RUF005 (only a list may be added)

    def __radd__(self, other: Any) -> Any:
        list.__setitem__(self, slice(None), [*self])  # `+` is about to take the items without asking
        return NotImplemented

    def __mul__(self, times: Any) -> Any:
        return [*self] * times

    __rmul__ = __mul__


def _reading(method: Callable[..., Any]) -> Callable[..., Any]:
    def read(*arguments: Any) -> Any:
        for one in arguments:
            if isinstance(one, Tracked) and one._edited:
                one._follow()
        return method(*arguments)

    return read


def _editing(name: str) -> Callable[..., Any]:
    return lambda self, *arguments, **options: self._edit(name, *arguments, **options)


_BY_POSITION = "__setitem__", "__delitem__", "insert", "pop"
for _name in ("__len__", "__eq__", "__ne__", "__repr__", "__reversed__", "keys"):
    setattr(TrackedTable, _name, _reading(getattr(dict, _name)))
for _name in ("__len__", "__eq__", "__ne__", "__repr__", "__contains__", "index", "count"):
    setattr(TrackedList, _name, _reading(getattr(list, _name)))
for _name in (*_BY_POSITION, "__iadd__", "__imul__", "append", "extend", "remove", "clear", "sort", "reverse"):
    setattr(TrackedList, _name, _editing(_name))


def tracked(memory: Memory, parent: Tracked | None, key: Any, value: Any) -> Any:
    """The stored value of a key or an entry. As in Python, two reads of it give one object."""
    if type(value) not in _CONTAINERS:
        return value
    views = memory.views if parent is None else parent._children
    view = views.get(key, _nothing)()
    if view is not None and view._can_show(value) and (view._edited or view == whole(value)):
        view._show(value)
        return view
    view = (TrackedList if type(value) is list else memory.table)(memory, parent, key, whole(value))
    if parent is None:
        _register(views, key, view)
    else:
        views[key] = ref(view)
    return view


def is_edited(views: Views, key: Any, value: Any) -> bool:
    """Whether the value is that key itself, as at the end of `+=`."""
    view = views.get(key, _nothing)()
    return view is not None and view is value and view._edited and view._stored() is view._base


def detach(views: Views, key: Any) -> None:
    """Once the game has assigned a key, the old value is its own, as with any Python variable."""
    if (view := views.pop(key, _nothing)()) is not None:
        view._detached = True
        if isinstance(view, TrackedTable):
            view._base = dict(dict.items(view))


def settle(views: Views | None) -> None:
    """Write back what was done to lists without their methods, and bring the edited ones up to date."""
    if views and (refusal := views.pop(None, None)):
        raise Error(refusal)
    for key, held in list(views.items()) if views else ():
        if type(key) is int and (view := held()) is not None:
            view._settle()


def _register(views: Views, key: Any, view: Tracked) -> None:
    views[key] = ref(view, partial(views.pop, key))


def _nothing() -> None:
    """Stands in for a dead reference."""


def _position(holder: Any, child: Tracked) -> int | None:
    """Where an item of a list is now."""
    if entry(holder, (child._key,)) is child._base:
        return child._key  # type: ignore[no-any-return]
    equals = [at for at, item in enumerate(holder if isinstance(holder, list) else ()) if item == child._base]
    return min(equals, key=lambda at: (holder[at] is not child._base, at != child._key), default=None)
