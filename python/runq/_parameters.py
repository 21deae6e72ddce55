"""A kernel's parameters: what each takes, and why it refuses the rest."""

import enum
import keyword
import math
import sys
import unicodedata
from collections.abc import Container, Mapping
from typing import Any

import numpy as np

from . import _core
from ._array import Array
from ._borrowing import borrow
from ._ordering import View
from ._types import CType, DType, basic_type, decoder_for, unescaped

_POINTER, _REDUCER, _LOCAL = 1, 2, 3  # As rq_parameter_kind.


class _Null(enum.Enum):
    NULL = 0


NULL = _Null.NULL
"""For a pointer that the kernel does not follow. None is refused, since it is mostly a mistake."""


class Passing(enum.IntEnum):
    """How an argument reaches the kernel."""

    VALUE = 0
    POINTER = 1
    ARRAY_SUM = 2
    RESULT = 3


def python_name(name: str, taken: Container[str] = ()) -> str:
    """C's name as Python's source would give it, with an underscore after a keyword or a name that is taken."""
    name = unicodedata.normalize("NFKC", unescaped(name)).replace("$", "_")
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return sys.intern(name)


def _numbers_in(dtype: DType) -> list[DType]:
    """Each scalar of a struct."""
    if dtype.names is None:
        return [dtype]
    members = [dtype[name] for name in dtype.names]
    return [each for member in members for each in _numbers_in(member.base) * (member.itemsize // member.base.itemsize)]


class Parameter:
    """One of those after the indices or the block."""

    def __init__(
        self,
        kernel: str,
        earlier: list["Parameter"],
        info: "_core.ParameterInfo",
        struct: CType | None,
        note: Mapping[str, Any],
    ) -> None:
        self.place = len(earlier)
        self.keyword: str = python_name(info["name"], [each.keyword for each in earlier])
        self.subject = f"{kernel}: parameter '{self.keyword}'"
        self.is_local = info["kind"] == _LOCAL
        self.declaration = "RQ_LOCAL " * self.is_local + unescaped(_declare(info["spelling"], info["name"]))
        self.passing = {_POINTER: Passing.POINTER, _REDUCER: Passing.RESULT}.get(info["kind"], Passing.VALUE)
        if info["is_array_sum"]:
            self.passing = Passing.ARRAY_SUM
        self.type = struct or basic_type(info["type_class"], info["size"])
        if self.is_local:
            self.type = CType(np.dtype(np.uint64), 8)
        self.writes = self.passing != Passing.VALUE and not info["points_to_const"]
        self.row_size, self.takes_either_sign = note.get("row_size", 0), note.get("either_sign", False)
        self.stride = (self.row_size or info["size"]) if note.get("touches_each_item") else 0
        self.decode = decoder_for(self.type) if self.passing == Passing.RESULT else None

    def describe(self) -> tuple[object, ...]:
        """For the shortcut, in the order of its own struct."""
        dtype, alignment = self.type.dtype, self.type.alignment
        format = np.empty(1, dtype).data.format if dtype.itemsize else ""
        identity = self.keyword, int(self.passing), dtype.kind, self.place
        layout = dtype.itemsize, alignment, self.stride, self.row_size
        return *identity, format, *layout, self.writes, dtype.type, self.decode

    def explain(self) -> str:
        """What it takes, for help()."""
        item = self.type.name or (str(self.type.dtype) if self.type.dtype.itemsize else "any items")
        if self.passing == Passing.VALUE:
            return "how many items of shared memory each block has" if self.is_local else item
        if self.passing == Passing.RESULT:
            return f"returned, unless it is given an array of one {item} to be stored in"
        if self.passing == Passing.ARRAY_SUM:
            return f"an array of {item}, which is added to"
        return f"{'a writable' if self.writes else 'an'} array of {item}"

    def _takes_items_of(self, view: View) -> bool:
        wanted = self.type.dtype
        if view.dtype == wanted or (wanted.itemsize == 0 and not view.dtype.hasobject):
            return True
        if self.takes_either_sign:
            return view.dtype.kind in "iu" and view.dtype.isnative and view.dtype.itemsize == wanted.itemsize
        # DLPack has no structs, so a row of a framework's array may stand for one whose members are all alike.
        is_row = len(view.shape) > 1 and view.shape[-1] * view.dtype.itemsize == wanted.itemsize
        return is_row and wanted.names is not None and _numbers_in(wanted) == [view.dtype] * view.shape[-1]

    def _takes_rows_of(self, view: View) -> bool:
        rows = (math.prod(view.shape[axis:]) * view.dtype.itemsize for axis in range(1, len(view.shape)))
        return self.row_size == 0 or len(view.shape) < 2 or self.row_size in rows

    def view_of(self, array: Any, extent: tuple[int, ...]) -> View | None:
        """Checks an array, or NULL, for a launch over that extent."""
        touches = self.stride > 0 and extent[0] < extent[1]
        if array is NULL:
            if self.passing != Passing.POINTER or touches:
                raise TypeError(f"{self.subject} is always used, so it cannot be NULL")
            return None
        view = array._view(False) if isinstance(array, Array) else borrow(array, self.subject)
        if not self._takes_items_of(view):
            wanted = self.type.dtype if self.type.dtype.itemsize else "plain data"
            raise TypeError(f"{self.subject} is {self.declaration}, and takes items of {wanted}, not {view.dtype}")
        if not self._takes_rows_of(view):
            raise ValueError(f"{self.subject} is {self.declaration}, and the array's shape {view.shape} has other rows")
        if self.writes and view.is_read_only:
            raise ValueError(f"{self.subject} is {self.declaration}, which is not const, and the array is read-only")
        if view.size > 0 and view.address % self.type.alignment != 0:
            raise ValueError(f"{self.subject} needs an array that is aligned to {self.type.alignment} bytes")
        if self.passing == Passing.RESULT and view.size != self.type.dtype.itemsize:
            raise ValueError(f"{self.subject} is one result, and the array has the shape {view.shape}")
        if touches and (extent[0] < 0 or extent[1] * self.stride > view.size):
            raise ValueError(
                f"{self.subject} has {view.size // self.stride} items, and the launch would touch those from "
                f"{extent[0]} to {extent[1] - 1}"
            )
        view.is_written = self.writes
        return view

    def encode_view(self, view: View | None) -> bytes:
        """A pointer, or an rq_array."""
        words = [view.address if view else 0]
        if view and self.passing == Passing.ARRAY_SUM:
            words += [view.size // view.dtype.itemsize, 0]
        return b"".join(word.to_bytes(8, "little") for word in words)


def _declare(spelling: str, name: str) -> str:
    before, bracket, after = spelling.partition(")")
    return f"{before}{'' if before.endswith('*') else ' '}{name}{bracket}{after}"
