"""Views of other libraries' arrays, by the buffer protocol or DLPack."""

import functools
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._devices import DLPACK_BACKENDS, Device, open_device
from ._ordering import View
from ._queues import Queue, queue_on_stream
from ._types import DType

DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
_NO_ORDER = -1  # As a stream, for __dlpack__.


def _torch_queue(device: Device) -> Queue:
    stream = sys.modules["torch"].cuda.current_stream(device.number)
    return queue_on_stream(device, stream.cuda_stream, stream)


def _cupy_queue(device: Device) -> Queue:
    stream = sys.modules["cupy"].cuda.get_current_stream(device.number)
    return queue_on_stream(device, stream.ptr, stream)


_CURRENT_QUEUES = {"torch": _torch_queue, "cupy": _cupy_queue}
_IMMUTABLE = {"jax", "jaxlib", "tensorflow"}  # Their capsules do not say so.


@dataclass(slots=True, kw_only=True)
class _FrameworkView(View):
    """Of a framework that tells its current stream."""

    current_queue: Callable[[Device], Queue]

    def home(self) -> Queue:
        return self.current_queue(self.device)


@dataclass(slots=True, kw_only=True)
class _StrangersView(View):
    """DLPack orders only the producer's earlier work, so the launch is done before any later work can come."""

    array: Any

    def prepare(self, queue: Queue) -> None:
        _capsule_of(self.array, queue.stream or int(self.device.backend == "cuda"))  # CUDA's null stream is 1 here.

    def needs_wait(self) -> bool:
        return True


@functools.lru_cache(maxsize=256)
def _libraries_of(kind: type) -> frozenset[str]:
    return frozenset(str(base.__module__).partition(".")[0] for base in kind.__mro__)


def _capsule_of(array: Any, stream: int | None) -> object:
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # It is from before DLPack 1.
        return array.__dlpack__(stream=stream)


@functools.cache
def _dtype_of(code: int, bits: int, lanes: int) -> DType:
    for dtype in map(np.dtype, "?bBhHiIlLefdFD"):
        if (DLPACK_CODES[dtype.kind], 8 * dtype.itemsize, 1) == (code, bits, lanes):
            return dtype
    return np.dtype(f"V{bits * lanes // 8}")  # Such as bfloat16, which only `void *` takes.


def _refuse_gaps(shape: tuple[int, ...], strides: tuple[int, ...], step: int, subject: str) -> None:
    for length, stride in zip(reversed(shape), reversed(strides), strict=True):
        if length != 1 and stride != step and 0 not in shape:
            raise ValueError(f"{subject} is not contiguous: it has gaps, or is not in C's order. Pass a copy that is.")
        step *= length


def _view_by_dlpack(array: Any, subject: str) -> View:
    libraries = _libraries_of(type(array))  # type: ignore[arg-type]
    current_queue = next((find for name, find in _CURRENT_QUEUES.items() if name in libraries), None)
    try:
        kind, number = array.__dlpack_device__()
        if kind not in DLPACK_BACKENDS:
            raise BufferError(f"no backend reaches its memory, of DLPack's kind {int(kind)}")
        backend = DLPACK_BACKENDS[kind]
        capsule = _capsule_of(array, _NO_ORDER if current_queue and backend != "host" else None)
        address, item, shape, strides, is_read_only = _core.read_dlpack(capsule)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{subject} cannot be borrowed: {error}") from error
    if strides is not None:
        _refuse_gaps(shape, strides, 1, subject)

    device, dtype = open_device(backend if backend == "host" else f"{backend}:{number}"), _dtype_of(*item)
    is_read_only = is_read_only or not libraries.isdisjoint(_IMMUTABLE)
    facts = (array, capsule), device, address, dtype, shape, math.prod(shape) * dtype.itemsize, is_read_only
    if backend == "host":
        return View(*facts)
    return _FrameworkView(*facts, current_queue=current_queue) if current_queue else _StrangersView(*facts, array=array)


def _view_by_buffer(array: Any, subject: str) -> View:
    try:
        lent = memoryview(array)  # While this lasts, the array cannot move.
        items = array if isinstance(array, np.ndarray) else np.asarray(lent)
    except (BufferError, TypeError, ValueError) as error:
        given = f"one of {array.dtype}" if isinstance(array, np.ndarray) else type(array).__name__
        raise TypeError(f"{subject} takes an array of numbers or structs, not {given}") from error
    _refuse_gaps(items.shape, items.strides, items.itemsize, subject)
    return View(lent, open_device("host"), _core.address_of(lent), items.dtype, items.shape, lent.nbytes, lent.readonly)


def borrow(array: Any, subject: str) -> View:
    """An error starts with `subject`."""
    if isinstance(array, np.generic):
        raise TypeError(f"{subject} takes an array, not one {type(array).__name__}")
    if hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray):
        return _view_by_dlpack(array, subject)
    return _view_by_buffer(array, subject)
