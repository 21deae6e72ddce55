"""C's types as NumPy's, and Python's values as their bytes."""

import math
import numbers
import operator
import re
import struct
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _core

DType: TypeAlias = np.dtype[Any]

# NumPy's letter for each module_class. What has none is raw bytes.
_KINDS = "VVbiufcu"


class CType(NamedTuple):
    """A number or a struct. With a size of 0 it is `void`, or a struct that is not defined."""

    dtype: DType
    alignment: int
    name: str = ""


class Record(np.record):  # type: ignore[misc]
    """A reducer's struct. Its members come before NumPy's own attributes, such as `min` and `size`."""

    def __getattribute__(self, name: str) -> Any:
        is_member = name != "dtype" and name in (self.dtype.names or ())
        return self[name] if is_member else super().__getattribute__(name)


def unescaped(name: str) -> str:
    """gcc spells a letter past ASCII by its number."""
    return re.sub(r"\\(?:U(\w{8})|u(\w{4}))", lambda found: chr(int(found[1] or found[2], 16)), name)


def basic_type(type_class: int, size: int) -> CType:
    """The type that a module describes by its class and size alone."""
    kind = _KINDS[type_class]
    if kind in "iu" and size == 16:
        return CType(np.dtype([("low", "u8"), ("high", f"{kind}8")]), size)
    dtype = np.dtype(f"{kind}{size}")
    return CType(dtype, dtype.alignment)


def _struct_dtype(described: Mapping[str, Any], find: Callable[[int], CType]) -> DType:
    fields: Any = {"names": [], "formats": [], "offsets": [], "itemsize": described["size"]}
    end = 0
    for member in described["members"]:
        if member["bits"] or member["offset"] < end:  # NumPy lends no array with a union, and has no bit-fields.
            return np.dtype([("storage", "u1", (described["size"],))])
        item = find(member["struct"]) if "struct" in member else basic_type(member["class"], member["size"])
        dtype = np.dtype((item.dtype, tuple(member["shape"])))
        if dtype.itemsize > 0:
            fields["names"].append(unescaped(member["name"]))
            fields["formats"].append(dtype)
            fields["offsets"].append(member["offset"])
            end = member["offset"] + dtype.itemsize
    whole: DType = np.dtype(fields)
    return whole


def read_structs(described: Mapping[str, Mapping[str, Any]]) -> dict[int, CType]:
    """A module's structs, by their numbers."""
    structs: dict[int, CType] = {}

    def find(number: int) -> CType:
        if number not in structs:
            each = described[str(number)]
            structs[number] = CType(_struct_dtype(each, find), each["alignment"], unescaped(each["name"]))
        return structs[number]

    return {int(number): find(int(number)) for number in described}


def _encode_integer(dtype: DType, value: Any, subject: str) -> bytes:
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    try:
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise TypeError(f"{subject} takes an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        shown = number if number.bit_length() < 256 else "so large a number"
        raise ValueError(f"{subject} holds {low} to {high}, and not {shown}")
    return number.to_bytes(dtype.itemsize, "little", signed=low < 0)


def _encode_real(size: int, value: Any, subject: str) -> bytes:
    if not isinstance(value, numbers.Real | np.bool_):
        raise TypeError(f"{subject} takes a real number, not {type(value).__name__}")
    try:
        if math.isinf(number := float(value)) and number != value:
            raise OverflowError
        return struct.pack("<f" if size == 4 else "<d", number)
    except OverflowError:
        raise ValueError(f"{subject} cannot hold so large a number in {8 * size} bits") from None


def _encode_struct(dtype: DType, value: Any, subject: str) -> bytes:
    if isinstance(value, np.void) and value.dtype == dtype:
        return value.tobytes()
    fields: Mapping[str, Any] = dtype.fields or {}
    names = value.dtype.names if isinstance(value, np.void) else value if isinstance(value, Mapping) else None
    if names is None or set(names) != set(fields):
        given = type(value).__name__ if names is None else f"one with {', '.join(map(str, names)) or 'none'}"
        raise TypeError(f"{subject} takes a structured scalar or a dict with {', '.join(fields)}, not {given}")
    whole = bytearray(dtype.itemsize)
    for name, (member, offset) in fields.items():
        whole[offset : offset + member.itemsize] = encode(member, value[name], f"{subject}, member {name},")
    return bytes(whole)


def encode(dtype: DType, value: Any, subject: str) -> bytes:
    """Floating-point numbers are rounded, and nothing else may change. An error starts with `subject`."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if dtype.shape:
        if not isinstance(value, list | tuple | bytes | np.ndarray) or len(value) != dtype.shape[0]:
            raise TypeError(f"{subject} takes a sequence of {dtype.shape[0]}")
        return b"".join(encode(np.dtype((dtype.base, dtype.shape[1:])), item, subject) for item in value)
    if dtype.kind in "biu":
        return _encode_integer(dtype, value, subject)
    if dtype.kind == "f":
        return _encode_real(dtype.itemsize, value, subject)
    if dtype.kind == "V":
        return _encode_struct(dtype, value, subject)
    if not isinstance(value, numbers.Complex):
        raise TypeError(f"{subject} takes a number, not {type(value).__name__}")
    return b"".join(_encode_real(dtype.itemsize // 2, part, subject) for part in (value.real, value.imag))


def decoder_for(result: CType) -> Callable[[bytes], Any]:
    """How a reducer's bytes become a number, or else a record."""
    if result.name == "rq_exact":
        return _core.exact_value
    if result.dtype.kind in "biuf":
        unpack = struct.Struct(result.dtype.char).unpack
        return lambda data: unpack(data)[0]
    if result.dtype.kind == "c":
        return lambda data: complex(np.frombuffer(data, result.dtype)[0])
    record = np.dtype((Record, result.dtype))
    return lambda data: np.frombuffer(bytearray(data), record)[0]
