"""Other libraries' arrays on a GPU. A slow kernel is under way wherever a missing order would show."""

import gc
import threading
import weakref

import numpy as np
import pytest
import runq
from conftest import Lender, on

SLOW = 20000000  # Steps, for a tenth of a second.


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        self.Stream = self.module.cuda.Stream
        self.using = self.module.cuda.stream

    def full(self, value, length=4):
        return self.module.full((length,), value, dtype=self.module.float64, device="cuda")

    def dawdle(self):
        self.module.cuda._sleep(200000000)


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.Stream = lambda: self.module.cuda.Stream(non_blocking=True)
        self.using = lambda stream: stream
        self.wait = self.module.RawKernel(
            'extern "C" __global__ void wait() { for (auto t = clock64(); clock64() - t < 200000000;); }', "wait"
        )

    def full(self, value, length=4):
        return self.module.full(length, float(value))

    def dawdle(self):
        self.wait((1,), (1,), ())


@pytest.fixture(params=[Torch, CuPy])
def framework(request, gpu, k):
    """Everything is loaded first, since loading waits for the device and would hide a missing order."""
    chosen = request.param()
    x = chosen.full(0)
    chosen.dawdle()
    k.add_slowly(4, 100, x, x)
    x += 1
    assert (x * 2).tolist() == [4] * 4
    return chosen


def is_busy(stream):
    return not (stream.query() if hasattr(stream, "query") else stream.done)


def test_a_launch_joins_the_current_stream_and_does_not_wait(k, framework):
    stream = framework.Stream()
    with framework.using(stream):
        x, y = framework.full(0), framework.full(0)
        framework.dawdle()
        x += 5
        k.add_slowly(4, SLOW, x, y)
        assert is_busy(stream)
        y += 1
        assert y.tolist() == [7] * 4
        assert k.dot(4, x, y) == 140


@pytest.mark.parametrize("way", ["queue", "graph", "stranger"])
def test_the_order_holds_on_another_queue(k, gpu, framework, way):
    with framework.using(framework.Stream()):
        x, y = framework.full(0), framework.full(0)
        with runq.Graph() as graph:
            k.add_slowly(4, SLOW, x, y)
        queue = runq.Queue(gpu)
        framework.dawdle()
        x += 5
        with queue:
            if way == "graph":
                graph.launch()
            else:
                k.add_slowly(4, SLOW, *((Lender(x), Lender(y)) if way == "stranger" else (x, y)))
        y += 1
        assert y.tolist() == [7] * 4


def test_two_frameworks_meet_in_one_launch(k, gpu):
    torch, cupy = Torch(), CuPy()
    with torch.using(torch.Stream()), cupy.Stream():
        x, y = torch.full(0), cupy.full(0)
        for _ in range(2):
            cupy.dawdle()
            y += 1
            k.add_slowly(4, SLOW, y, x)
            k.add_slowly(4, SLOW, x, y)
        assert y.tolist() == [6] * 4 and x.tolist() == [5] * 4


def test_an_array_lives_until_its_launch_is_done(k, gpu, framework):
    x, y = framework.full(1), runq.empty(4, device=gpu)
    watched = weakref.ref(x)
    with runq.Queue(gpu) as queue:
        k.add_slowly(4, 10 * SLOW, x, y)
    del x
    gc.collect()
    assert watched() is not None
    queue.wait()
    assert watched() is None and np.asarray(y).tolist() == [2] * 4


def test_a_loop_that_makes_arrays_does_not_hold_them_all(k, framework):
    watched = []
    for _ in range(20):
        x = framework.full(0, 1 << 26)
        k.add_slowly(4, SLOW // 4, x, x)
        watched.append(weakref.ref(x))
        assert sum(each() is not None for each in watched) <= 4


def test_a_result_stays_on_the_device(k, framework):
    x, total = framework.full(2), framework.full(0, 1)
    assert k.dot(4, x, x, total=total) is None
    assert total.tolist() == [16]


def test_a_framework_shares_a_runq_array(k, gpu, framework):
    array = on(gpu, np.zeros(4))
    with runq.Queue(gpu):
        k.add_slowly(4, SLOW, array, array)
    shared = framework.module.from_dlpack(array)
    assert shared.tolist() == [1] * 4
    framework.dawdle()
    shared += 1
    with runq.Queue(gpu):
        k.add_slowly(4, SLOW, array, array)
    assert shared.tolist() == [3] * 4


def test_wrong_arrays_are_refused(k, framework):
    with pytest.raises(ValueError, match="parameter 'x' is not contiguous"):
        k.fill(2, 0, framework.full(0)[::2])
    with pytest.raises(TypeError, match="parameter 'x' .* not bool"):
        k.fill(2, 0, framework.full(0) > 0)
    with pytest.raises(ValueError, match="parameter 'y' is on host, but 'x' is on "):
        k.dot(4, framework.full(0), np.zeros(4))


def test_a_later_launch_raises_a_failure(k, framework):
    x = framework.full(-1)
    k.insist(4, x)
    x.tolist()
    with pytest.raises(runq.Error, match="assertion failed"):
        k.fill(4, 1, x)
    k.fill(4, 1, x)
    assert k.dot(4, x, x) == 4


def test_other_threads_run_while_a_launch_waits(k, framework):
    x, ticks, done = framework.full(0), [], threading.Event()
    thread = threading.Thread(target=lambda: ticks.extend(iter(lambda: done.wait(0.001), True)))
    k.add_slowly(4, 5 * SLOW, x, x)
    thread.start()
    assert k.dot(4, x, x) == 4
    done.set()
    thread.join()
    assert len(ticks) > 10


def test_pytorch_captures_a_launch_in_its_own_graph(k, gpu):
    torch = Torch()
    x, total = torch.full(0), torch.full(0, 1)
    k.add_slowly(4, 100, x, x)
    graph = torch.module.cuda.CUDAGraph()
    with torch.module.cuda.graph(graph):
        k.add_slowly(4, 100, x, x)
        k.dot(4, x, x, total=total)
    graph.replay()
    graph.replay()
    assert total.tolist() == [36]


def test_pytorchs_host_tensors_run_on_the_host(k):
    torch = pytest.importorskip("torch")
    x = torch.zeros(4, dtype=torch.float64)
    k.fill(3, 2, x[1:])
    assert x.tolist() == [0, 2, 2, 2]
    with pytest.raises(ValueError, match="parameter 'x' cannot be borrowed: .*grad"):
        k.fill(4, 2, x.requires_grad_())


def test_jaxs_arrays_are_read_and_never_written(k, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    x = pytest.importorskip("jax.numpy").arange(4, dtype="int32") + 1
    assert k.survey_i32(4, x)[:2] == (10, 24)
    with pytest.raises(ValueError, match="parameter 'out' .* read-only"):
        k.reverse(runq.blocks(1, 4), x, x, 4)
