"""Threads, forks, and the life of memory."""

import os
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import runq
from conftest import KERNELS, Lender, on, output_of, start_python


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def growth_of(step, count):
    for _ in range(count // 10):
        step()
    before = resident_bytes()
    for _ in range(count):
        step()
    return resident_bytes() - before


def test_python_and_other_launches_go_on_during_a_launch(k, either_path):
    flags = np.zeros(2, np.int64)

    def answer():
        while not flags[0]:
            time.sleep(0.001)
        k.histogram(1, np.array([1], np.int32), flags)

    thread = threading.Thread(target=answer)
    thread.start()
    assert k.handshake(1, flags) == 1
    thread.join()


def test_threads_launch_at_once(k, device):
    def work(value):
        x = runq.empty(100, device=device)
        for _ in range(20):
            k.fill(100, value, x)
        return k.dot(100, x, x)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [100 * value**2 for value in range(16)]


def test_a_recording_takes_no_other_threads_launch(k):
    x = np.zeros(1)
    with runq.Graph(), ThreadPoolExecutor(1) as pool:
        pool.submit(k.fill, 1, 5, x).result()
        assert x[0] == 5


def test_an_array_is_let_go_with_no_further_call(k, device):
    x = on(device, [0.0])
    k.add_slowly(1, 100000, x, x)
    watched, deadline = weakref.ref(x), time.monotonic() + 60
    del x
    while watched() is not None and time.monotonic() < deadline:
        time.sleep(0.01)
    assert watched() is None


def test_a_million_launches_leave_memory_flat(k):
    x, y, out = np.ones(8), np.ones(8), np.ones(8)
    references = sys.getrefcount(x)
    assert growth_of(lambda: (k.triad(8, 2.0, x, y, out=out), k.dot(8, x, y)), 1000000) < 1 << 20
    assert sys.getrefcount(x) == references


def test_nor_do_the_other_paths_leak(k):
    x, own = np.ones(8), runq.empty(8, device="host")

    def step():
        k.survey_f64(range(8), Lender(x))
        k.fill(8, 1, np.from_dlpack(own))
        with pytest.raises(TypeError):
            k.survey_f64(8, x, most=x, peak=x, other=x)

    assert growth_of(step, 30000) < 1 << 20


def test_a_forked_child_goes_on():
    code = f"""import os
k, x = runq.load({str(KERNELS)!r}), np.ones(1 << 20)
k.dot(len(x), x, x)
if os.fork() == 0:
    print(k.dot(len(x), x, x))
else:
    os.wait()"""
    assert output_of(start_python(code, PYTHONWARNINGS="ignore")) == "1048576.0\n"


def test_a_failure_that_nobody_waits_for_is_printed(gpu):
    code = f"x = runq.empty(1, device={gpu!r}); x.copy_from([-1.0]); runq.load({str(KERNELS)!r}).insist(1, x)"
    assert "assertion failed" in output_of(start_python(code))
