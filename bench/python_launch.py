#!/usr/bin/env python3
"""Times a call from Python of one small loop over three NumPy arrays: by runq, by ctypes, and by Numba if it is there.

The sides take turns. A time is the median of their rounds, and includes the loop of `timeit`.
"""

import ctypes
import importlib.util
import statistics
import subprocess
import tempfile
import timeit
from typing import Any

import numpy as np
import runq
from numpy.typing import NDArray

LENGTH = 16
CALLS = 20000
ROUNDS = 31

PARAMETERS = "const double *x, const double *y, double *out"
KERNEL = f"RQ_KERNEL void add(rq_index i, {PARAMETERS}) {{ out[i] = x[i] + y[i]; }}"
FUNCTION = f"void add(long n, {PARAMETERS}) {{ for (long i = 0; i < n; i++) out[i] = x[i] + y[i]; }}"


def add(n: int, x: NDArray[np.float64], y: NDArray[np.float64], out: NDArray[np.float64]) -> None:
    for i in range(n):
        out[i] = x[i] + y[i]


def through_ctypes(pointer: Any) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["cc", "-O3", "-shared", "-fPIC", "-x", "c", "-", "-o", f"{scratch}/add.so"]
        subprocess.run(command, input=FUNCTION.encode(), check=True)
        function = ctypes.CDLL(f"{scratch}/add.so").add
    function.argtypes, function.restype = [ctypes.c_long, pointer, pointer, pointer], None
    return function


def main() -> None:
    x, y = np.random.default_rng(1).random((2, LENGTH))
    out = np.empty(LENGTH)
    arrays, addresses = (x, y, out), (x.ctypes.data, y.ctypes.data, out.ctypes.data)
    sides: dict[str, tuple[Any, tuple[Any, ...]]] = {
        "runq": (runq.compile(KERNEL).add, arrays),
        "ctypes, checking each array": (through_ctypes(np.ctypeslib.ndpointer(np.float64, flags="C")), arrays),
        "ctypes, with addresses taken beforehand": (through_ctypes(ctypes.c_void_p), addresses),
    }
    if importlib.util.find_spec("numba"):
        import numba

        sides["Numba"] = numba.njit(add), arrays
        sides["Numba, giving up the GIL"] = numba.njit(add, nogil=True), arrays
    else:
        print("skipped: Numba is not installed")

    timers = {}
    for name, (function, (a, b, c)) in sides.items():
        out.fill(np.nan)
        function(LENGTH, a, b, c)
        if not np.array_equal(out, x + y):
            raise SystemExit(f"{name} gave a wrong answer")
        timers[name] = timeit.Timer(f"f({LENGTH}, a, b, c)", globals={"f": function, "a": a, "b": b, "c": c})
    rounds = [[timer.timeit(CALLS) / CALLS for timer in timers.values()] for _ in range(ROUNDS)]
    for name, times in zip(timers, zip(*rounds, strict=True), strict=True):
        print(f"{name:42}{1e6 * statistics.median(times):6.2f} µs")


if __name__ == "__main__":
    main()
