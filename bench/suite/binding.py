"""lanewise's programs, called on NumPy's arrays."""
import ctypes
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, TypeAlias, Union

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# NumPy has no bf16, so here uint16 stands for it.
TYPES = {"bool": 1, "int8": 2, "int16": 3, "int32": 4, "int64": 5, "uint8": 6, "uint64": 9, "float16": 10, "uint16": 11,
         "float32": 12, "float64": 13, "complex64": 14, "complex128": 15}


class View(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("offset", c_int64), ("memory", c_int32), ("type", c_int32), ("rank", c_int32),
                ("flags", c_int32), ("shape", c_int64 * 8), ("strides", c_int64 * 8), ("reserved", c_uint64 * 2)]


class Binding(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("array", View)]


class Options(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("threads", c_int32), ("parallel_for", c_void_p), ("scheduler", c_void_p)]


def view_of(array: Array) -> View:
    return View(data=array.ctypes.data, type=TYPES[array.dtype.name], rank=array.ndim, shape=array.shape,
                strides=tuple(stride // array.itemsize for stride in array.strides))


def bind(arrays: Mapping[str, Union[Array, View]]) -> tuple[object, c_size_t]:
    bindings = (Binding * len(arrays))()
    for binding, (name, array) in zip(bindings, arrays.items()):
        binding.name = name.encode()
        binding.array = array if isinstance(array, View) else view_of(array)
    return bindings, c_size_t(len(arrays))


class Resident:
    """A copy of an array on a device. It is downloaded only when NumPy asks for it."""

    def __init__(self, device: "Device", host: Array) -> None:
        self.device, self.host, self.view = device, host, View()
        device.check(device.library.lw_array_upload(device.handle, byref(view_of(host)), byref(self.view)))

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        device = self.device
        device.check(device.library.lw_array_download(device.handle, byref(self.view), byref(view_of(self.host))))
        return self.host


class Device:
    def __init__(self, build: Path, threads: int = 0, selector: str = "cpu") -> None:
        self.library = ctypes.CDLL(str(build / "liblanewise.so"))
        self.library.lw_last_error.restype = c_char_p
        self.handle = c_void_p()
        options = Options(size=ctypes.sizeof(Options), threads=threads)
        self.check(self.library.lw_device_open(selector.encode(), byref(options), byref(self.handle)))

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.lw_last_error().decode())

    def program(self, text: str, inputs: dict[str, Array], outputs: dict[str, Array]) -> Callable[[], Array]:
        """Gives a function that runs the program, and returns its first output."""
        program = c_void_p()
        self.check(self.library.lw_program_compile(self.handle, text.encode(), byref(program)))
        arguments = (program, *bind(inputs), *bind(outputs), None)
        # The bindings hold only addresses, so the function must keep the arrays alive.
        arrays = [*outputs.values(), *inputs.values()]

        def run() -> Array:
            self.check(self.library.lw_program_run(*arguments))
            return arrays[0]
        return run

    @contextmanager
    def resident_program(self, text: str, inputs: dict[str, Array], out: Array) -> Iterator[Callable[[], Resident]]:
        """The same on copies in the device's memory. The function waits for the result."""
        program = c_void_p()
        self.check(self.library.lw_program_compile(self.handle, text.encode(), byref(program)))
        views = {name: Resident(self, array).view for name, array in inputs.items()}
        result = Resident(self, out)
        arguments = (program, *bind(views), *bind({"out": result.view}), None)

        def run() -> Resident:
            self.check(self.library.lw_program_run(*arguments) or self.library.lw_device_finish(self.handle))
            return result
        yield run
        for view in *views.values(), result.view:
            self.library.lw_array_free(byref(view))
        self.library.lw_program_release(program)
