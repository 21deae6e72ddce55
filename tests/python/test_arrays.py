"""runq.empty, queues and graphs."""

import contextvars
import copy
import gc
import re
import weakref

import numpy as np
import pytest
import runq
from conftest import KERNELS, Lender, on, output_of, start_python


def test_an_array_keeps_what_is_copied_to_it(k, device):
    items = np.arange(6, dtype=np.int16).reshape(2, 3)
    array = on(device, items.T)
    assert (array.shape, array.dtype, array.size, array.nbytes, len(array)) == ((3, 2), np.int16, 6, 12, 3)
    assert array.device.startswith(device) and (np.asarray(array) == items.T).all()
    points = on(device, np.array([(1, 2, 3)], k.point))
    k.shift(1, np.array((1, 1, 1), k.point), points)
    assert np.asarray(points).tolist() == [(2, 3, 4)]
    assert np.asarray(runq.empty((0, 3), device=device)).shape == (0, 3)


def test_a_wrong_array_is_not_made_or_filled():
    with pytest.raises(ValueError, match="shape is negative"):
        runq.empty((2, -1))
    with pytest.raises(TypeError, match="items of object"):
        runq.empty(1, object)
    with pytest.raises(runq.Error, match="abacus"):
        runq.empty(1, device="abacus")
    with pytest.raises(runq.Error, match="memory"):
        runq.empty(2**55, device="host")
    with pytest.raises(TypeError, match="float32"):
        runq.empty(1, device="host").copy_from(np.zeros(1, np.float32))
    with pytest.raises(ValueError, match="shape"):
        runq.empty(1, device="host").copy_from(np.zeros(2))


@pytest.mark.parametrize("share", [np.from_dlpack, lambda a: np.from_dlpack(Lender(a, is_old=True))])
def test_a_consumer_shares_the_memory_and_keeps_it_alive(k, share):
    array = runq.empty((2, 3), device="host")
    shared, watched = share(array), weakref.ref(array)
    k.fill(6, 4.0, array)
    del array
    gc.collect()
    assert watched() is not None and shared.tolist() == [[4] * 3] * 2
    del shared
    assert watched() is None


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f2", "f4", "c8", "c16"])
def test_each_item_type_is_exported(dtype):
    assert np.from_dlpack(on("host", np.ones(2, dtype))).dtype == dtype


def test_a_capsule_that_nobody_takes_lets_go():
    array = runq.empty(1, device="host")
    watched, capsules = weakref.ref(array), [array.__dlpack__(), array.__dlpack__(max_version=(1, 0))]
    del array, capsules
    assert watched() is None


def test_what_dlpack_cannot_lend_is_refused(k):
    for array in (runq.empty(1, k.point, device="host"), runq.empty(1, device="check")):
        with pytest.raises(BufferError, match="numpy.asarray"):
            array.__dlpack__()


def test_check_finds_a_race():
    """In a process of its own, since a fault ends the device."""
    code = """x = runq.empty(32)
x.copy_from(np.zeros(32))
runq.compile("RQ_KERNEL void add(rq_index i, double *x) { x[i / 2] += 1; }").add(64, x)
np.asarray(x)"""
    process = start_python(code, RUNQ_BACKEND="check")
    assert process.communicate()[0].count(b"runq.Error: check: kernel 'add' has a race") == process.returncode == 1


@pytest.mark.parametrize(
    ("variable", "line", "encoding", "warns"),
    [
        ("check", "", "utf-8", True),
        ("Check:0,host", "", "utf-8", True),
        ("host,check", "", "utf-8", False),
        ("check:first", "", "utf-8", False),
        ("", "backend = check", "utf-8", True),
        ("", "# A list\nbackend = check,host", "utf-16", True),
        ("host", "backend = check", "utf-8", False),
    ],
)
def test_a_launch_that_passes_check_by_says_so(variable, line, encoding, warns, tmp_path):
    (tmp_path / "runq.conf").write_text(line, encoding)
    code = f"x = np.zeros(1)\nrunq.load({str(KERNELS)!r}).fill(1, 7, x)\nassert x[0] == 7"
    output = output_of(start_python(code, RUNQ_BACKEND=variable, RUNQ_CONFIG=str(tmp_path / "runq.conf")))
    assert ("fill runs unchecked" in output) == warns


def test_a_launch_on_the_host_opens_no_other_plugin():
    """A GPU's would start its driver, which does not survive fork."""
    code = f"runq.load({str(KERNELS)!r}).fill(1, 0, np.zeros(1))\nprint(open('/proc/self/maps').read())"
    assert set(re.findall(r"librunq_(\w+)\.so", output_of(start_python(code)))) == {"host"}


def test_launches_on_one_array_are_in_order_across_queues(k, device):
    queues = [runq.Queue(device), runq.Queue(device, priority=-1)]
    x, y = on(device, np.zeros(4)), on(device, np.zeros(4))
    for _ in range(5):
        with queues[0]:
            k.add_slowly(4, 100000, x, y)
        with queues[1]:
            k.fill(4, -1, x)
            k.add_slowly(4, 100, y, x)
    assert np.asarray(x).tolist() == [10] * 4


def test_a_graph_runs_at_each_replay_and_not_before(k, device):
    x, ones = on(device, np.zeros(3)), on(device, np.ones(3))
    total = runq.empty((), device=device)
    with runq.Graph() as graph:
        k.triad(3, 2, ones, x, x)
        k.dot(3, x, ones, total=total)
    assert not np.asarray(x).any()
    graph.launch()
    ones.copy_from(np.full(3, 2.0))
    with runq.Queue(device):
        graph.launch()
    assert np.asarray(x).tolist() == [6] * 3 and np.asarray(total) == 36


def test_a_graph_holds_numpy_arrays_and_their_results(k):
    x, total = np.full(4, 2.0), np.zeros(1)
    with runq.Graph() as graph:
        k.dot(4, x, np.ones(4), total=total)
        k.divide(4, total, x)
    gc.collect()
    graph.launch()
    assert total[0] == 8 and x.tolist() == [0.25] * 4
    watched = weakref.ref(x)
    del x
    assert watched() is not None
    del graph
    assert watched() is None


def test_a_graph_refuses_what_it_cannot_replay(k):
    x = np.zeros(1)
    with runq.Graph() as graph:
        k.fill(1, 1, x)
        with pytest.raises(TypeError, match="parameter 'total' cannot come back"):
            k.dot(1, x, x)
        with pytest.raises(ValueError, match="parameter 'x' is on check:0, but the graph is on host"):
            k.fill(1, 1, runq.empty(1, device="check"))
        with pytest.raises(runq.Error, match="after its `with`"):
            graph.launch()
        with pytest.raises(runq.Error, match="not inside another"), runq.Graph():
            pass
    graph.launch()
    assert x[0] == 1


def test_an_exception_ends_the_recording_and_spoils_the_graph(k):
    x = np.zeros(1)
    with pytest.raises(KeyError), runq.Graph() as graph:
        k.fill(1, 1, x)
        raise KeyError
    with pytest.raises(runq.Error, match="ended well"):
        graph.launch()
    k.fill(1, 2, x)
    assert x[0] == 2


def test_numpy_shares_a_host_arrays_memory_and_keeps_it(k):
    array = runq.empty(1 << 20, device="host")
    shared = np.asarray(array)
    k.fill(len(array), 3, array)
    with pytest.raises(TypeError, match="neither copied"):
        copy.copy(array)
    del array
    assert (shared == 3).all()


def test_a_copy_is_not_passed_over_by_a_graph():
    array = runq.empty(1, device="check")
    with runq.Graph():
        with pytest.raises(runq.Error, match="records only launches"):
            array.copy_from([0.0])
        with pytest.raises(runq.Error, match="records only launches"):
            np.asarray(array)


def test_a_recording_ends_with_its_own_with_and_no_other(k):
    def on_a_queue():
        with runq.Queue("host"):
            yield

    x, suspended = on("check", [0.0]), on_a_queue()
    next(suspended)
    with runq.Graph():
        task = contextvars.copy_context()
        suspended.close()
        k.fill(1, 1, x)
    assert np.asarray(x)[0] == 0
    task.run(k.fill, 1, 2, x)
    assert np.asarray(x)[0] == 2


def test_an_array_that_is_only_read_keeps_no_idle_queue(k):
    x, watched = on("check", [1.0]), []
    for _ in range(10):
        with runq.Queue("check") as queue:
            k.dot(1, x, x)
            queue.wait()
        watched.append(weakref.ref(queue))
    assert sum(each() is not None for each in watched) == 1
