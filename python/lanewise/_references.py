"""What a function reads besides its arrays, so that a trace is not used after one of those has changed.

The code is read, not run. It names variables, and chains of attributes such as `self.config.rate`. Whatever is at the
end of a chain could be used in any way, so all that it holds counts too.
"""
import contextlib
import dis
import functools
import inspect
import operator
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from types import BuiltinMethodType, CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from ._core import Array
from ._places import ABSENT, MAPPINGS, Place, all_hold, contents_of, of_class, settled_parts, still, unbound

_MOST_VALUES = 65536
_ATOMS = Array, int, float, complex, str, bytes, type(None)
_CONTAINERS: Any = *MAPPINGS, list, deque, set
_DICT_VIEWS: Any = type({}.keys()), type({}.values()), type({}.items())
_HOLDERS = "Namespace", "SimpleNamespace", "ChainMap", "UserDict", "UserList"  # a library's classes, for users' data

Path = tuple[str, ...]


class TooManyValues(Exception):
    """Checking them in each call would cost more than a trace saves."""


@functools.lru_cache(maxsize=1024)
def _chains(code: CodeType) -> dict[tuple[bool, str, Path], None]:
    """For each use of a variable: whether it is global, its name, and the attributes that follow."""
    found: list[tuple[bool, str, Path]] = []
    is_open = False
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR") and is_open:
            found[-1] = (*found[-1][:2], (*found[-1][2], step.argval))
            is_open = step.opname != "STORE_ATTR"
        elif step.opname == "LOAD_SUPER_ATTR" and is_open:  # since Python 3.12, super() loads self
            found.pop()
            is_open = False
        elif step.opname != "EXTENDED_ARG":
            is_global = step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            is_open = is_global or step.opname == "LOAD_DEREF" or "LOAD_FAST" in step.opname
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            # Since Python 3.13, the cell for an inner function is loaded as a plain variable is.
            found += [(is_global, name, ()) for name in names
                      if is_open and not ("FAST" in step.opname and name in code.co_cellvars + code.co_freevars)]
    inner = [chain for constant in code.co_consts if isinstance(constant, CodeType) for chain in _chains(constant)
             if chain[0] or chain[1] in constant.co_freevars]
    return dict.fromkeys(found + inner)


def _package_of(function: Any) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    return str(getattr(function, "__module__", "")).partition(".")[0]


@functools.cache
def _is_installed(package: str) -> bool:
    path = str(getattr(sys.modules.get(package), "__file__", ""))
    is_standard = package in sys.stdlib_module_names and package != "__main__"
    return is_standard or "/site-packages/" in path or "/dist-packages/" in path


class _Search:
    def __init__(self, roots: Sequence[Any]) -> None:
        self._own = _package_of(roots[0])
        self._values = 0
        self.places: dict[tuple[Any, int, Any], Place] = {}
        self._waiting: deque[tuple[Any, Path]] = deque((root, ()) for root in roots)
        seen: dict[tuple[int, Path], Any] = {}
        while self._waiting:
            value, path = self._waiting.popleft()
            if not isinstance(value, _ATOMS) and (id(value), path) not in seen:
                seen[id(value), path] = value
                if path:
                    self._attribute(value, path[0], path[1:])
                else:
                    self._whole(value)

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > _MOST_VALUES:
            raise TooManyValues(f"it can reach more than {_MOST_VALUES:,} Python values")

    def _is_library(self, module: object) -> bool:
        """A library's state is its own affair, and far too much to check in each call."""
        package = str(module).partition(".")[0]
        return package == "lanewise" or (package != self._own and _is_installed(package))

    def _note(self, read: Callable[[Any, Any], Any], owner: Any, key: Any, path: Path | None) -> None:
        """With no path, what is there is not searched."""
        with contextlib.suppress(AttributeError, KeyError, ValueError):  # it is not bound yet
            value = read(owner, key)
            self._count(1)
            self.places[read, id(owner), key] = read, owner, key, value
            if path is not None:
                self._waiting.append((value, path))

    def _function(self, function: FunctionType, first: Any = ABSENT) -> None:
        if self._is_library(function.__globals__.get("__name__")):
            wrapped = getattr(function, "__wrapped__", None)
            self._waiting.append((MethodType(wrapped, first) if callable(wrapped) and first is not ABSENT
                                  else wrapped, ()))
            if wrapped is None and first is not ABSENT:  # a library's method could read anything of its object
                self._waiting.append((first, ()))
            return
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        self._waiting += (function.__defaults__, ()), (function.__kwdefaults__, ())
        if "__class__" in cells and first is not ABSENT:  # it calls super
            bases = getattr(cells["__class__"].cell_contents, "__mro__", ())[1:]
            methods = [vars(base).get(name) for base in bases for name in code.co_names]
            self._waiting += [(MethodType(method, first), ()) for method in methods if isinstance(method, FunctionType)]
        for is_global, name, path in _chains(code):
            if is_global:
                self._note(operator.getitem, function.__globals__, name, path)
            elif name in cells:
                self._note(getattr, cells[name], "cell_contents", path)
            elif first is not ABSENT and code.co_varnames[:1] == (name,):
                self._waiting.append((first, path))

    def _attribute(self, owner: Any, name: str, rest: Path) -> None:
        if isinstance(owner, ModuleType):
            if not self._is_library(owner.__name__):
                self._note(operator.getitem, vars(owner), name, rest)
            return
        stored = inspect.getattr_static(owner, name, ABSENT)
        method = stored.fget if isinstance(stored, property) else stored
        if isinstance(stored, staticmethod | classmethod):
            self._note(unbound, owner, name, None)
            self._waiting.append((getattr(owner, name), ()))
        elif isinstance(method, FunctionType) and name not in getattr(owner, "__dict__", ()):
            self._note(of_class if isinstance(stored, property) else unbound, owner, name, None)
            self._function(method, owner)
        elif isinstance(stored, FunctionType | MemberDescriptorType) or (
                stored is not ABSENT and not hasattr(type(stored), "__get__")):
            self._note(getattr, owner, name, rest)
        else:
            self._waiting.append((owner, ()))

    def _whole(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, MethodType) and isinstance(value.__func__, FunctionType):
            self._function(value.__func__, value.__self__)
        elif isinstance(value, BuiltinMethodType):
            self._waiting.append((value.__self__, ()))
        elif isinstance(value, functools.partial):
            self._waiting.append(((value.func, value.args, value.keywords), ()))
        elif isinstance(value, _DICT_VIEWS):
            self._container(value.mapping)
        else:
            if isinstance(value, (tuple, frozenset, *_CONTAINERS)):
                self._container(value)
            self._waiting += [(value, (name,)) for name in self._attribute_names(value)]

    def _container(self, container: Any) -> None:
        self._count(len(container))
        contents = contents_of(container)
        if isinstance(container, _CONTAINERS):
            self.places[still, id(container), None] = still, container, contents, contents
        self._waiting += [(item, ()) for item in contents if not isinstance(item, _ATOMS)]

    def _attribute_names(self, value: Any) -> Iterator[str]:
        """Of an object, a class or a module."""
        kinds = (value if isinstance(value, type) else type(value)).__mro__
        owners: list[Any] = [kind for kind in kinds if not self._is_library(kind.__module__)]
        if isinstance(value, ModuleType):
            owners = [] if self._is_library(value.__name__) else [value]
        elif hasattr(value, "__dict__") and (owners or kinds[0].__name__ in _HOLDERS):
            owners.append(value)
            if not isinstance(value, type):
                self._container(vars(value))  # for an attribute that it gains
        for owner in owners:
            yield from [name for name in list(vars(owner)) if name == "__call__" or not str(name).startswith("__")]


class References:
    """Made before a trace, of the function, and then of those of its arguments that are not arrays."""

    def __init__(self, roots: Sequence[Any]) -> None:
        self._roots = roots
        self._places = _Search(roots).places

    def settle(self) -> None:
        """After the trace. What the function itself changed is an effect, such as a count of the traces, and is left
        out. What it set for the first time, such as a cached property, counts from now on."""
        after = _Search(self._roots).places
        for name, place in self._places.items():
            read, owner, _, value = place
            if all_hold([place]):
                after[name] = place
            elif read is still:
                after.pop(name, None)
                after.update({(part[0], id(owner), part[2]): part for part in settled_parts(owner, value)})
            elif value is not None:
                after.pop(name, None)
        self._places = after

    def are_unchanged(self) -> bool:
        return all_hold(self._places.values())
