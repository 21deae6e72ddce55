"""What a parameter takes, and that each refusal names it and leaves the arrays alone."""

import array
import ctypes
import math
from fractions import Fraction

import numpy as np
import pytest
import runq
from conftest import Lender, on

pytestmark = pytest.mark.usefixtures("either_path")

INTEGERS = {"b": (0, 1)} | {
    f"{sign}{bits}": (int(np.iinfo(f"{sign}{bits // 8}").min), int(np.iinfo(f"{sign}{bits // 8}").max))
    for bits in (8, 16, 32, 64)
    for sign in "iu"
}


def read_only(items):
    items.flags.writeable = False
    return items


@pytest.mark.parametrize("name", INTEGERS)
def test_an_integer_may_reach_its_types_ends_and_no_further(k, name):
    out, zeros = np.zeros(9, np.uint64), dict.fromkeys(INTEGERS, 0)
    low, high = INTEGERS[name]
    for value in (low, high, np.array([high], np.uint64)[0], np.array(low)):
        k.integers(1, out=out, **zeros | {name: value})
        assert int(out[list(INTEGERS).index(name)]) == int(value) % 2**64
    for value in (low - 1, high + 1, 10**5000):
        with pytest.raises(ValueError, match=f"parameter '{name}' holds {low} to {high}"):
            k.integers(1, out=out, **zeros | {name: value})
    for value in (1.0, np.float32(1), "1", None, 1j, np.zeros(1, int)):
        with pytest.raises(TypeError, match=f"parameter '{name}' takes an integer"):
            k.integers(1, out=out, **zeros | {name: value})


@pytest.mark.parametrize("value", [0.1, -1, True, math.inf, 3.4028235e38, np.float32(0.1), np.int8(3), Fraction(1, 3)])
def test_a_real_number_is_rounded_to_its_type(k, value):
    out = np.zeros(2)
    k.reals(1, value, value, out)
    assert out.tolist() == [float(np.float32(value)), float(value)]


def test_a_number_that_would_be_lost_is_refused(k):
    out = np.zeros(2)
    for name, value in (("narrow", 1e39), ("narrow", -(10**39)), ("wide", 10**309), ("narrow", np.float64(1e300))):
        with pytest.raises(ValueError, match=f"parameter '{name}' cannot hold"):
            k.reals(1, out=out, **{"narrow": 0, "wide": 0, name: value})
    for value in (1j, np.complex64(1), np.complex128(1), "2", [1.0], np.ones(1), np.ma.masked):
        with pytest.raises(TypeError, match="parameter 'wide' takes a real number"):
            k.reals(1, 0, value, out)
    with pytest.raises(ValueError, match="parameter 'by' cannot hold"):
        k.rotate(1, 1e39j, np.zeros(1, complex))
    assert not out.any()


def test_structs_have_cs_layout(k):
    assert k.body.itemsize == 64
    assert [k.body.fields[name][1] for name in k.body.names] == [0, 8, 16, 40]
    point = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4")])
    own = np.dtype([("tag", "i1"), ("mass", "f8"), ("corners", point, 2), ("grid", "i4", (2, 3))], align=True)
    packed = np.dtype([(name, own[name]) for name in own.names])
    for dtype in (k.body, own, packed):
        model = np.array((1, 20, [(0, 0, 0), (0, 300, 0)], [[0, 0, 0], [4000, 0, 5]]), dtype)
        for given in (model, model[()]):
            bodies = np.zeros(2, own)
            k.clone(2, given, bodies)
            assert bodies["mass"].tolist() == [4321, 4321] and bodies["grid"][1, 1, 2] == 5
    with pytest.raises(TypeError, match="parameter 'bodies' .* takes items of"):
        k.clone(1, model, np.zeros(2, packed))


def test_a_struct_may_be_a_dict_and_its_array_rows(k):
    rows = np.ones((2, 3), np.float32)
    k.shift(2, {"x": 1, "y": 2, "z": 3}, rows)
    assert rows.tolist() == [[2, 3, 4]] * 2
    for wrong in (np.ones(6, np.float32), np.ones((3, 2), np.float32), np.ones((2, 3), np.int32)):
        with pytest.raises(TypeError, match="parameter 'points'"):
            k.shift(2, {"x": 1, "y": 2, "z": 3}, wrong)


def test_a_struct_with_other_members_is_refused(k):
    points = np.zeros(1, k.point)
    for wrong in ({"x": 1, "y": 2}, np.zeros((), "f4,f4,f4")[()], (1, 2, 3), np.zeros(1, k.point), bytes(12)):
        with pytest.raises(TypeError, match="parameter 'by' takes a structured scalar or a dict with x, y, z"):
            k.shift(1, wrong, points)
    with pytest.raises(ValueError, match="parameter 'by', member y, cannot hold"):
        k.shift(1, {"x": 1, "y": 1e300, "z": 3}, points)


def test_a_union_is_plain_storage(k):
    words, out = np.array([0x0500], np.uint32).view(k.word), np.zeros(1, np.uint32)
    k.open_word(1, {"storage": bytes([1, 1, 0, 0])}, words, out)
    assert out[0] == 257 + 5


@pytest.mark.parametrize(
    "lend",
    [memoryview, Lender, lambda x: Lender(x, is_old=True), lambda x: (ctypes.c_double * 4).from_buffer(x)]
    + [lambda x: x.reshape(2, 1, 2), lambda x: Lender(x[:, None])],
)
def test_any_buffer_or_dlpack_array_is_used_in_place(k, lend):
    x = np.zeros(5)
    k.fill(4, 3.0, lend(x[1:]))
    assert x.tolist() == [0, 3, 3, 3, 3]


def test_one_type_under_two_names_is_taken(k):
    assert k.survey_i64(2, array.array("q", [4, 5]))[0] == k.survey_i64(2, array.array("l", [4, 5]))[0] == 9


def test_a_void_pointer_takes_any_plain_items(k):
    out = np.zeros(2, np.uint8)
    for given in (b"\1\2", np.array([0x0201], np.uint16)):
        k.first_bytes(2, given, out)
        assert out.tolist() == [1, 2]
    with pytest.raises(TypeError, match="parameter 'anything'"):
        k.first_bytes(2, np.array([None]), out)


@pytest.mark.parametrize("lend", [lambda x: x, Lender])
@pytest.mark.parametrize(
    "wrong, error, words",
    [
        (np.zeros(4, np.float32), TypeError, "takes items of float64, not float32"),
        (np.zeros(4, np.int64), TypeError, "takes items of float64, not int64"),
        (np.zeros(8)[::2], ValueError, "not contiguous"),
        (np.zeros(4)[::-1], ValueError, "not contiguous"),
        (np.zeros((4, 4))[:, :2], ValueError, "not contiguous"),
        (np.zeros((2, 3)).T, ValueError, "not contiguous"),
        (read_only(np.zeros(4)), ValueError, "read-?only"),
        (np.zeros(33, np.uint8)[1:].view(np.float64), ValueError, "aligned to 8 bytes"),
        (np.zeros(3), ValueError, "has 3 items, and the launch would touch those from 0 to 3"),
    ],
)
def test_a_wrong_array_is_refused(k, lend, wrong, error, words):
    with pytest.raises(error, match=f"fill: parameter 'x' .*{words}"):
        k.fill(4, 1.0, lend(wrong))
    assert not wrong.any()


@pytest.mark.parametrize("wrong", [None, [0.0], 0.0, np.float64(0), "text", np.zeros(1, ">f8"), np.zeros(1, "M8[s]")])
def test_what_is_no_such_array_is_refused(k, wrong):
    with pytest.raises(TypeError, match="dot: parameter 'y'"):
        k.dot(1, np.zeros(1), wrong)


def test_memory_that_no_backend_reaches_is_refused(k):
    with pytest.raises(ValueError, match="parameter 'x' cannot be borrowed: no backend"):
        k.fill(1, 0, Lender(np.zeros(1), device=(8, 0)))


def test_a_const_pointer_takes_a_read_only_array(k):
    assert k.dot(2, read_only(np.ones(2)), read_only(np.ones(2))) == 2


def test_arrays_of_two_devices_are_refused(k):
    with pytest.raises(ValueError, match="parameter 'y' is on check:0, but 'x' is on host"):
        k.dot(1, np.ones(1), on("check", [1.0]))
    with pytest.raises(ValueError, match="parameter 'total' is on host, but 'x' is on check:0"):
        k.dot(1, on("check", [1.0]), on("check", [1.0]), np.zeros(1))


def test_a_results_array_has_one_item(k):
    for total in (np.zeros(2), np.zeros(0)):
        with pytest.raises(ValueError, match="parameter 'total' is one result"):
            k.dot(1, np.ones(1), np.ones(1), total=total)


def test_a_guarded_pointer_may_be_short_or_null(k):
    x = np.zeros(2)
    k.masked(100, np.array([False, True]), 2, x)
    assert x.tolist() == [0, 1]
    k.masked(100, runq.NULL, 2, x)
    assert x.tolist() == [1, 1]
    with pytest.raises(TypeError, match="parameter 'x'"):
        k.fill(1, 0, runq.NULL)


def test_a_range_before_an_arrays_start_is_refused(k):
    with pytest.raises(ValueError, match="parameter 'x' has 4 items, .* from -1 to 1"):
        k.fill(range(-1, 2), 0, np.zeros(4))


@pytest.mark.parametrize(
    "extent, error",
    [(-1, ValueError), (2**63, ValueError), ((1, 1), ValueError), (range(0, 4, 2), ValueError)]
    + [(1.0, TypeError), (None, TypeError), (np.zeros(1), TypeError), (runq.blocks(1, 1), TypeError)],
)
def test_a_wrong_extent_is_refused(k, extent, error):
    with pytest.raises(error, match="fill: the extent"):
        k.fill(extent, 1.0, np.zeros(4))


def test_a_wrong_grid_is_refused(k):
    x = np.zeros(4, np.int32)
    for grid, error in (((1, 4), TypeError), (runq.blocks(2**31, 1), ValueError), (runq.blocks(-1, 1), ValueError)):
        with pytest.raises(error, match="reverse: the extent"):
            k.reverse(grid, x, x, 4)
    with pytest.raises(runq.Error, match="5000 threads"):
        k.reverse(runq.blocks(1, 5000), x, x, 4)
    with pytest.raises(ValueError, match="parameter 'tile' holds 0 to"):
        k.reverse(runq.blocks(1, 4), x, x, -4)


def test_a_call_that_does_not_match_the_signature_is_refused(k):
    x = np.zeros(1)
    for arguments, keywords, words in [
        ((), {}, "the extent is missing"),
        ((1, 1.0), {}, "parameter 'x' is missing"),
        ((1, 1.0, x, x), {}, "given 4 positional"),
        ((1, 1.0, x), {"x": x}, "parameter 'x' is given twice"),
        ((1, 1.0, x), {"y": x}, "no parameter 'y'"),
    ]:
        with pytest.raises(TypeError, match=words):
            k.fill(*arguments, **keywords)
    assert x[0] == 0


def test_rows_text_and_enums_are_taken_as_c_has_them(k):
    text, colours = b"ab", np.ones(2, np.int32)
    for rows in (np.arange(6.0), np.arange(6.0).reshape(2, 3), np.arange(6.0).reshape(2, 3, 1)):
        found = k.summarize(2, rows, text, colours)
        assert (found.min, found.size, found["size"]) == (2, 197, 197)
    text, colours = np.zeros(2, np.int8), np.zeros(2, np.uint32)
    with pytest.raises(ValueError, match=r"parameter 'rows' .* shape \(2, 4\) has other rows"):
        k.summarize(2, np.zeros((2, 4)), text, colours)
    with pytest.raises(ValueError, match="parameter 'rows' has 1 items"):
        k.summarize(2, np.zeros((1, 3)), text, colours)


def test_each_name_is_one_that_python_can_write():
    source = """typedef struct { double ρ; } cell; /* No runq/kernel.h here. */
        RQ_KERNEL void mix(rq_index i, double α, int lambda, int lambda_, cell c, double *x)
        { x[i] = 1000 * α + 100 * lambda + 10 * lambda_ + c.ρ; }"""
    x = np.zeros(1)
    runq.compile(source).mix(1, α=1, lambda_=2, lambda__=3, c={"ρ": 4}, x=x)
    assert x[0] == 1234
