"""runq's own arrays: memory on a device, for other libraries to work on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._borrowing import DLPACK_CODES
from ._devices import DLPACK_DEVICES, open_device
from ._extents import read_length
from ._ordering import View, issue
from ._queues import Queue, default_queue, recording_graph
from ._types import DType

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


class Array:
    """Items in C's order on one device. Launches on it are put in order, whichever queues they are on.

    Any `from_dlpack` shares its memory. So does `numpy.asarray` on the host, and from another device that makes a copy.
    """

    __module__ = "runq"

    def __init__(self, shape: Shape, dtype: DTypeLike = float, *, device: str | None = None) -> None:
        item = np.dtype(dtype)
        lengths = tuple(read_length(each, 64, "shape") for each in (shape if isinstance(shape, Sequence) else [shape]))
        if item.hasobject or not item.isnative or item.base.kind not in "biufcV":
            raise TypeError(f"a kernel cannot use items of {item}")
        self._shape, self._dtype, self._device = lengths + item.shape, item.base, open_device(device)
        if self.nbytes >= 1 << 63:
            raise ValueError(f"no device has room for an array of the shape {lengths}")
        self._memory, self._address = _core.allocate(self._device.runner, self.nbytes)

        self._on_host: NDArray[Any] | None = None  # The shortcut reads it too.
        if self._device.backend == "host":
            face = {"version": 3, "shape": (self.nbytes,), "typestr": "|u1", "data": (self._address, False)}
            whole = np.asarray(SimpleNamespace(__array_interface__=face, memory=self._memory))
            self._on_host = np.ndarray(self._shape, self._dtype, whole)

        # Where the last launch that writes it ends, and on each queue the last since then that reads it.
        self._writes: dict[Queue, _core.Handle] = {}
        self._reads: dict[Queue, _core.Handle] = {}
        self._is_lent = False

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def device(self) -> str:
        """Its name, such as "cuda:0"."""
        return self._device.name

    @property
    def address(self) -> int:
        """Of its first item, for a pointer in a struct."""
        return self._address

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no dimensions has no length")
        return self._shape[0]

    def __repr__(self) -> str:
        return f"<runq.Array {self._shape} of {self._dtype} on {self.device}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a runq.Array is neither copied nor pickled: numpy.array gives its items")

    def _view(self, is_written: bool) -> View:
        facts = self, self._device, self._address, self._dtype, self._shape, self.nbytes
        return _OwnView(*facts, is_written=is_written, array=self)

    def _copy(self, to: int, source: int) -> None:
        if recording_graph():
            raise _core.Error("a graph records only launches: copy before or after its `with`, or in a kernel")
        size = self.nbytes
        issue(self._device, [self._view(to == self._address)], lambda queue: _core.copy(queue, to, source, size, True))

    def copy_from(self, source: ArrayLike) -> None:
        """Copies a host array of the same shape and dtype into it, and waits."""
        items = np.asarray(source, order="C")
        if items.dtype != self._dtype:
            raise TypeError(f"source has items of {items.dtype}, and the array of {self._dtype}")
        if items.shape != self._shape:
            raise ValueError(f"source has the shape {items.shape}, and the array {self._shape}")
        self._copy(self._address, _core.address_of(items))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._on_host is not None and not copy:
            return np.asarray(self._on_host.view(), dtype)
        if copy is False:
            raise ValueError(f"an array on {self.device} comes to NumPy only as a copy")
        items = np.empty(self._shape, self._dtype)
        self._copy(_core.address_of(items), self._address)
        return np.asarray(items, dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        if self._device.backend not in DLPACK_DEVICES:
            raise BufferError(f"DLPack cannot lend memory of the {self._device.backend} backend: use numpy.asarray")
        return DLPACK_DEVICES[self._device.backend], self._device.number

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Waits for the launches on it, so that it is ready for any stream."""
        device = self.__dlpack_device__()
        if copy or dl_device not in (None, device):
            raise BufferError(f"a runq.Array is lent as it is, on {self.device}: numpy.asarray copies it to the host")
        if self._dtype.kind not in DLPACK_CODES or self._dtype.char in "gG":
            raise BufferError(f"DLPack has no items of {self._dtype}: use numpy.asarray")
        for queue in self._writes | self._reads:
            queue.wait()
        self._is_lent = True
        item = DLPACK_CODES[self._dtype.kind], 8 * self._dtype.itemsize
        return _core.make_dlpack(self, self._address, device, *item, self._shape, (max_version or (0, 0)) >= (1, 0))


@dataclass(slots=True, kw_only=True)
class _OwnView(View):
    array: Array

    def home(self) -> Queue | None:
        """A framework that shares it works there, unless it is told otherwise."""
        return default_queue(self.device) if self.array._is_lent else None

    def prepare(self, queue: Queue) -> None:
        for other, end in (self.array._writes | (self.array._reads if self.is_written else {})).items():
            if other is not queue:
                other._raise_failure()
                if not other._has_reached(end):
                    _core.wait_for_event(end, queue._handle)

    def note_use(self, queue: Queue, end: "_core.Handle") -> None:
        reads = self.array._reads
        if self.is_written:
            self.array._writes = {queue: end}
            reads.clear()
            return
        reads[queue] = end
        for other in list(reads):
            if other is not queue and other._ending.acquire(blocking=False):
                if not other._held:  # It is idle, and may be of no further use.
                    reads.pop(other, None)
                other._ending.release()


def empty(shape: Shape, dtype: DTypeLike = float, *, device: str | None = None) -> Array:
    """An array whose items have no values yet. Freeing it waits for the device.

    `device` is written as RUNQ_BACKEND is, such as "host", "cuda:1" or "check". By default the settings choose it, and
    with none set that is a GPU if there is one.
    """
    return Array(shape, dtype, device=device)
