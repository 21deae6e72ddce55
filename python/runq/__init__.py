"""Launch kernels, written once in plain C, on NumPy, CuPy and PyTorch arrays.

k = runq.load("blas.rq.c")
k.fill(len(x), 2.0, x)
total = k.dot(len(x), x, x)
"""

from ._array import Array, empty
from ._building import CompileError
from ._core import Error
from ._core import version as __version__
from ._extents import blocks
from ._graphs import Graph
from ._loading import Kernels, compile, load
from ._parameters import NULL
from ._queues import Queue
from ._tools import info

__all__ = [
    "NULL",
    "Array",
    "CompileError",
    "Error",
    "Graph",
    "Kernels",
    "Queue",
    "__version__",
    "blocks",
    "compile",
    "empty",
    "info",
    "load",
]
