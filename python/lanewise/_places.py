"""A place is where a function found a Python value. Reading it again shows whether the value is still there."""
import operator
from collections import deque
from collections.abc import Callable, Iterable
from types import MappingProxyType
from typing import Any

ABSENT = object()
MAPPINGS: Any = dict, MappingProxyType

Place = tuple[Callable[[Any, Any], Any], Any, Any, Any]  # how to read it, from what, by which key, and what it held


def contents_of(container: Any) -> tuple[Any, ...]:
    return (*container, *type(container).values(container)) if isinstance(container, MAPPINGS) else tuple(container)


def still(container: Any, contents: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """`contents` itself if it is still right, since places are compared by identity."""
    now = contents_of(container)
    return contents if len(now) == len(contents) and all(map(operator.is_, now, contents)) else None


def _length(container: Any, length: int) -> int | None:
    return length if len(container) == length else None


def _item(container: Any, key: Any) -> Any:
    """Indexing a defaultdict would add the key."""
    return type(container).get(container, key, ABSENT) if isinstance(container, MAPPINGS) else container[key]


def _by_key(container: Any, contents: tuple[Any, ...]) -> dict[Any, Any]:
    if isinstance(container, MAPPINGS):
        return dict(zip(contents, contents[len(contents) // 2:], strict=False))
    return dict(enumerate(contents)) if isinstance(container, list | deque) else {}


def settled_parts(container: Any, contents: tuple[Any, ...]) -> list[Place]:
    """What can still be checked of a container that had these contents before a trace changed it."""
    before, now = _by_key(container, contents), _by_key(container, contents_of(container))
    is_mapping = isinstance(container, MAPPINGS)
    places: list[Place] = [(_item, container, key, item) for key, item in now.items()
                           if before.get(key, ABSENT) is item or (is_mapping and before.get(key) is None)]
    length = len(container)
    return [*places, (_length, container, length, length)] if is_mapping or length == len(contents) else places


def unbound(owner: Any, name: str) -> Any:
    method = getattr(owner, name)
    return getattr(method, "__func__", method)


def of_class(owner: Any, name: str) -> Any:
    return getattr(type(owner), name)


def all_hold(places: Iterable[Place]) -> bool:
    try:
        for read, owner, key, value in places:
            if read(owner, key) is not value:
                return False
    except (AttributeError, LookupError, ValueError):
        return False
    return True
