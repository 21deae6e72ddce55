"""What a launch runs over: its first argument."""

from typing import Any, NamedTuple

import numpy as np

from ._types import encode


class blocks(NamedTuple):
    """The grid of a block kernel. One that uses rq_grid_barrier is cooperative, and then 0 blocks are all that fit."""

    count: int  # type: ignore[assignment]
    threads: int
    cooperative: bool = False


blocks.__module__ = "runq"


def read_integer(value: Any, bits: int, subject: str) -> int:
    """A signed one that fits."""
    if type(value) is not int or value.bit_length() >= bits:
        return int.from_bytes(encode(np.dtype(f"i{bits // 8}"), value, subject), "little", signed=True)
    return value


def read_length(value: Any, bits: int, subject: str) -> int:
    """The same, from 0 on."""
    length = read_integer(value, bits, subject)
    if length < 0:
        raise ValueError(f"{subject} is negative: {length}")
    return length


def _read_bounds(dimension: Any, subject: str) -> tuple[int, int]:
    if not isinstance(dimension, range):
        return 0, read_length(dimension, 64, subject)
    if dimension.step != 1:
        raise ValueError(f"{subject} is {dimension}, and a launch takes steps of 1")
    return read_integer(dimension.start, 64, subject), read_integer(dimension.stop, 64, subject)


def read_extent(extent: Any, rank: int, kernel: str) -> tuple[int, ...]:
    """As _core.launch takes it. A block kernel has rank 0."""
    subject = f"{kernel}: the extent"
    if isinstance(extent, blocks) != (rank == 0):
        wanted = "an int, a range or a shape" if rank else "runq.blocks(count, threads)"
        raise TypeError(f"{subject} of a {'loop' if rank else 'block'} kernel is {wanted}, not {type(extent).__name__}")
    if rank == 0:
        return read_length(extent.count, 32, subject), read_length(extent.threads, 32, subject), extent.cooperative
    dimensions = extent if isinstance(extent, tuple | list) else (extent,)
    bounds = tuple(bound for dimension in dimensions for bound in _read_bounds(dimension, subject))
    if len(dimensions) != rank:
        raise ValueError(f"{subject} has rank {len(dimensions)}, and the kernel has rank {rank}")
    return bounds
