"""The standard's inspection of a namespace."""
import contextlib
import itertools
from typing import Any

from . import _core, _dtypes
from ._arguments import DeviceLike
from ._core import Device
from ._dtypes import DType

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


class __array_namespace_info__:
    """What this namespace can do, and on which devices and types."""

    __module__ = "lanewise"

    def capabilities(self) -> dict[str, Any]:
        """Shapes can depend on data, except inside `compile`."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": _core.MAX_RANK}

    def default_device(self) -> Device:
        """The CPU, with its best instruction set."""
        return _core.as_device(None)

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        """They are the same on every device, so that results are."""
        _core.as_device(device)
        return {"real floating": _dtypes.float64, "complex floating": _dtypes.complex128, "integral": _dtypes.int64,
                "indexing": _dtypes.int64}

    def dtypes(self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None) -> dict[str, DType]:
        """Those of the standard's types that the device computes in, by name."""
        known = _core.as_device(device)._types
        computed = [dtype for dtype in _dtypes.STANDARD if known >> _dtypes.PART_OF.get(dtype, dtype)._code & 1]
        return {dtype.name: dtype for dtype in computed if kind is None or _dtypes.isdtype(dtype, kind)}

    def devices(self) -> tuple[Device, ...]:
        """Every device here that gives the same bits. This loads OpenCL, which a forked child then cannot use."""
        found = []
        for selector in itertools.takewhile(bool, map(_core.selector_at, itertools.count())):
            with contextlib.suppress(RuntimeError):
                found.append(_core.as_device(selector))
        return tuple(dict.fromkeys([self.default_device(), *found]))
