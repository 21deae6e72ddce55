"""Every kind of kernel, extent and result."""

import inspect
import math
import pydoc

import numpy as np
import pytest
import runq
from conftest import on


def test_numpy_arrays_are_filled_and_reduced_in_place(k, either_path):
    x = np.empty(1000)
    assert k.fill(len(x), 2.0, x) is None
    assert (x == 2).all()
    total = k.dot(len(x), x, x)
    assert total == 4000 and type(total) is float


def test_keywords_come_in_any_order(k, either_path):
    x, out = np.arange(4.0), np.zeros(4)
    k.triad(4, 2, out=out, y=np.ones(4), x=x)
    assert out.tolist() == [1, 3, 5, 7]
    k.triad(4, **{"".join("out"): out, "a": 3, "x": x, "y": x})
    assert out.tolist() == [0, 4, 8, 12]


def test_names_that_python_keeps_get_an_underscore(k, device):
    for order in (2, 5):
        out = runq.empty(3, device=device)
        k.raise_(3, order, in_=on(device, [1.0, 2, 3]), extent=out)
        assert np.asarray(out).tolist() == [1, 2**order, 3**order]
    assert not [name for name in dir(k) if name.startswith("raise__")]


@pytest.mark.parametrize("extent", [(2, 3), [2, 3], (np.int32(2), range(3))])
def test_a_shape_is_an_extent(k, either_path, extent):
    out = np.zeros((2, 3), np.int64)
    k.number(extent, 3, out)
    assert out.tolist() == [[0, 1, 2], [100, 101, 102]]


def test_ranges_start_anywhere(k, device):
    x = on(device, np.zeros(5))
    k.fill(range(1, 4), 1, x)
    assert np.asarray(x).tolist() == [0, 1, 1, 1, 0]
    with runq.Queue(device):
        assert k.count_cells((range(-2, -1), range(3, 4), 1, range(5, 7))) == 2 * (-2000 + 300) + 11


def test_an_empty_launch_gives_each_identity(k, either_path):
    total, product, least, most, dip, _ = k.survey_f64(0, np.empty(0))
    assert (total, product, least, most, dip.index) == (0, 1, math.inf, -math.inf, -1)


@pytest.mark.parametrize("kind", ["i4", "u4", "i8", "u8", "f4", "f8"])
def test_every_reducer_comes_back_in_order(k, device, kind):
    items = np.array([3, 1, 7, 2], kind)
    survey = getattr(k, f"survey_{kind[0]}{8 * int(kind[1])}")
    for x in (items, on(device, items)):
        *numbers, dip, peak = survey(4, x)
        assert numbers == [13, 42, 1, 7]
        assert {type(each) for each in numbers} == {float if kind[0] == "f" else int}
        assert tuple(dip) == (1, 1) and (peak.value, peak["index"]) == (7, 2)


def test_an_exact_sum_is_rounded_once(k, device):
    terms = [1e100, 1.0, -1e100, 2.0**-40]
    assert k.add_exactly(4, on(device, terms)) == math.fsum(terms)
    digits = runq.empty((), k.rq_exact, device=device)
    k.add_exactly(1, on(device, [2.0**-1074]), digits)
    assert np.asarray(digits)["digits"].tolist() == [1] + [0] * 67


def test_a_reducer_of_ones_own_gives_a_record(k, device):
    found = k.span(3, on(device, [4.0, -2, 9]))
    assert (found.low, found.high) == (-2, 9)


def test_a_result_that_is_given_an_array_stays_there(k, device):
    x, total = on(device, [1.0, 2, 2]), runq.empty(1, device=device)
    assert k.dot(3, x, x, total=total) is None
    k.divide(3, total, x)
    assert np.asarray(x).tolist() == [1 / 9, 2 / 9, 2 / 9]


def test_only_the_other_results_come_back(k, either_path):
    least, total = np.zeros(1), np.zeros(())
    assert k.survey_f64(2, np.array([2.0, 3]), total, least=least)[:2] == (6, 3)
    assert (least[0], total[()]) == (2, 5)


def test_an_array_sum_adds_to_its_array(k, device):
    bins, start = np.array([0, 2, 2, 1, 2], np.int32), np.array([10, 20, 30])
    for given, counts in ((on(device, bins), on(device, start)), (bins, start)):
        k.histogram(5, given, counts)
        assert np.asarray(counts).tolist() == [11, 21, 33]


def test_complex_numbers_go_in_and_come_back(k, device):
    for z, by in ((on(device, [1 + 2j, 3]), 1j), (np.array([1 + 2j, 3]), np.complex64(1j))):
        assert k.rotate(2, by, z) == (-2 + 4j, 2j)
        assert np.asarray(z).tolist() == [-2 + 1j, 3j]


def test_a_block_kernel_takes_a_count_for_its_shared_memory(k, device):
    items = np.arange(6, dtype=np.int32)
    for given, out in ((items, np.empty_like(items)), (on(device, items), on(device, items))):
        k.reverse(runq.blocks(2, 3), given, out, tile=3)
        assert np.asarray(out).tolist() == [1002, 1001, 1000, 1005, 1004, 1003]


def test_a_cooperative_grid_meets(k, device):
    assert k.meet(runq.blocks(1, 32, cooperative=True), on(device, [0])) == 7
    with pytest.raises(runq.Error, match="cooperative"):
        k.meet(runq.blocks(1, 32), on(device, [0]))


def test_hooks_take_their_struct(k, device):
    total = on(device, [0])
    k.count_positive(4, on(device, [1.0, -1, 2, 3]), {"count": 0, "total": total.address})
    assert np.asarray(total)[0] == 3


def test_a_failed_assert_is_an_error_once(k, device):
    with runq.Queue(device) as queue:
        with pytest.raises(runq.Error, match=r"kernels.rq.c:\d+: assertion failed: x\[i\] >= 0"):
            k.insist(1, on(device, [-1.0]))
            queue.wait()
        assert k.dot(1, on(device, [2.0]), on(device, [3.0])) == 6
        queue.wait()


def test_a_kernel_has_a_signature_and_help(k):
    assert str(inspect.signature(k.dot)) == "(extent, /, x, y, total=None)"
    assert str(inspect.signature(k.raise_)) == "(extent_, /, order, in_, extent)"
    assert "runq.blocks(count, threads)" in k.reverse.__doc__ and "RQ_LOCAL int *tile" in k.reverse.__doc__
    page = pydoc.plain(pydoc.render_doc(k))
    assert "fill(extent, /, value, x)" in page and "const double *x: an array of float64" in page


def test_info_lists_the_plugins():
    info = runq.info()
    assert info["version"] == runq.__version__
    assert {"host", "check"} <= {plugin["name"] for plugin in info["plugins"]}
    assert runq.empty(1).device.startswith(info["chosen"]["backend"])
