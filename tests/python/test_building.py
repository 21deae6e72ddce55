"""Compiling, the cache, and libraries that were built ahead."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import runq
from conftest import output_of, start_python

GIVE = "RQ_KERNEL void give(rq_index i, double *x) { x[i] = VALUE; }\n"
PROGRAMS = Path(sys.executable).parent


def given_by(kernels):
    x = np.zeros(1)
    kernels.give(1, x)
    return x[0]


@pytest.fixture(autouse=True)
def links(tmp_path, monkeypatch):
    """Works in an empty folder with an empty cache. Calling it counts the libraries that were linked."""
    compiler = tmp_path / "counting-cc"
    compiler.write_text(f'#!/bin/sh\n[ "$1" != -shared ] || echo >>"$0.log"\nexec {shutil.which("cc")} "$@"\n')
    compiler.chmod(0o755)
    log = tmp_path / "counting-cc.log"
    log.touch()
    monkeypatch.setenv("CC", str(compiler))
    monkeypatch.setenv("RUNQ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return lambda: len(log.read_text())


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def test_each_choice_is_compiled_once(links):
    for _ in range(2):
        assert given_by(runq.compile(GIVE, defines={"VALUE": 4})) == 4
        assert given_by(runq.compile(GIVE, defines={"VALUE": -0.5})) == -0.5
        assert given_by(runq.compile(GIVE, defines={"VALUE": 4}, fp="strict")) == 4
        assert given_by(runq.compile(GIVE, flags=["-DVALUE=6"])) == 6
        assert links() == 4
    assert output_of(start_python(f"print(runq.compile({GIVE!r}, flags=['-DVALUE=6']).give.__name__)")) == "give\n"
    assert links() == 4


def test_strict_arithmetic_fuses_nothing():
    source = "RQ_KERNEL void give(rq_index i, double a, double *x) { x[i] = a * a - x[i]; }"
    a = 1 + 2.0**-30
    x = np.array([a * a])
    runq.compile(source, fp="strict").give(1, a, x)
    assert x[0] == 0


@pytest.mark.parametrize("folder", ["plain", "a b#c$d:e\\ f é"])
def test_a_changed_header_is_seen_whatever_its_date(links, folder):
    path = write(f"{folder}/give.rq.c", f'#include <runq/kernel.h>\n#include "outer.h"\n{GIVE}')
    write(f"{folder}/outer.h", '#define INNER "inner.h"\n#include INNER\n')
    for value in (1, 2):
        os.utime(write(f"{folder}/inner.h", f"#define VALUE {value}\n"), (0, 0))
        assert given_by(runq.load(path)) == given_by(runq.load(path)) == value
        assert links() == value
    write(path, "#include <runq/kernel.h>\n" + GIVE.replace("VALUE", "3"))
    assert given_by(runq.load(path)) == 3


def test_a_header_that_appears_earlier_in_the_search_is_seen():
    source = f'#include "value.h"\n#if __has_include(<more.h>)\n#include <more.h>\n#endif\n{GIVE}'
    for value, path in enumerate(["late/value.h", "early/value.h", "value.h", "late/more.h"]):
        write(path, f"#undef VALUE\n#define VALUE {value}\n")
        assert given_by(runq.compile(source, include_dirs=["early", Path("late")])) == value


@pytest.mark.parametrize("source, flags", [("", ["-include", "value.h"]), ("#include NAME\n", ['-DNAME="value.h"'])])
def test_so_is_one_that_a_flag_or_a_macro_names(source, flags):
    for value, path in enumerate(["late/value.h", "early/value.h", "value.h"]):
        write(path, f"#define VALUE {value}\n")
        assert given_by(runq.compile(source + GIVE, include_dirs=["early", "late"], flags=flags)) == value


def test_the_working_directorys_headers_count(monkeypatch):
    for value in (1, 2):
        monkeypatch.chdir(Path(write(f"{value}/value.h", f"#define VALUE {value}\n")).parent)
        assert given_by(runq.compile(f'#include "value.h"\n{GIVE}')) == value


def test_a_file_that_is_saved_during_its_build_is_built_again(monkeypatch):
    path = write("give.rq.c", "#include <runq/kernel.h>\n" + GIVE.replace("VALUE", "1"))
    saving = write("saving-cc", f'#!/bin/sh\n[ "$1" != -shared ] || sed -i "s/= 1/= 2/" {path}\nexec cc "$@"\n')
    os.chmod(saving, 0o755)
    monkeypatch.setenv("CC", f"./{saving}")
    assert [given_by(runq.load(path)), given_by(runq.load(path))] == [1, 2]


def test_another_compiler_or_a_damaged_entry_means_a_new_build(links):
    runq.compile(GIVE, defines={"VALUE": 1})
    with open("counting-cc", "a") as compiler:
        compiler.write("# newer\n")
    runq.compile(GIVE, defines={"VALUE": 1})
    assert links() == 2
    for entry in Path("cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-100])
    assert given_by(runq.compile(GIVE, defines={"VALUE": 1})) == 1
    assert links() == 3


def test_many_ranks_start_at_once():
    code = f"x = np.zeros(1); runq.compile({GIVE!r}, defines={{'VALUE': 5}}).give(1, x); print(x[0])"
    ranks = [start_python(code) for _ in range(8)]
    assert [output_of(rank) for rank in ranks] == ["5.0\n"] * 8
    assert len(list(Path("cache").iterdir())) == 1


def test_a_file_from_windows_is_like_any_other():
    text = f"\ufeff#include <runq/kernel.h>\n/* größe */\n{GIVE}".replace("\n", "\r\n")
    Path("give.rq.c").write_bytes(text.encode())
    assert given_by(runq.load("give.rq.c", defines={"VALUE": 2})) == 2
    assert given_by(runq.compile(text, defines={"VALUE": 3})) == 3


@pytest.mark.parametrize("mistake", ["x[i] = nothing;", "x[i] = (long double)x[i] * 3;", "x[i] = 1 +;"])
def test_a_compile_error_has_the_users_line(mistake):
    source = f"#include <runq/kernel.h>\nRQ_KERNEL void give(rq_index i, double *x)\n{{\n    {mistake}\n}}\n"
    path = write("give.rq.c", source)
    for build, name in (
        (lambda: runq.compile(source), "source.rq.c"),
        (lambda: runq.load(path), os.path.abspath(path)),
    ):
        with pytest.raises(runq.CompileError) as caught:
            build()
        assert (caught.value.filename, caught.value.lineno) == (name, 4)
        assert mistake in str(caught.value) and isinstance(caught.value, runq.Error)


def test_a_compilers_warning_is_pythons():
    with pytest.warns(UserWarning, match="source.rq.c:1:.*mind this"):
        runq.compile("#warning mind this\n" + GIVE, defines={"VALUE": 1})


def test_a_definition_stays_text():
    source = "RQ_KERNEL void give(rq_index i, double *x) { x[i] = sizeof TEXT + TWICE(YES); }"
    text = "$(touch x); `y` 'z' @file"
    assert (
        given_by(runq.compile(source, defines={"TEXT": f'"{text}"', "TWICE(a)": "2 * a", "YES": True})) == len(text) + 3
    )
    assert not Path("x").exists()


@pytest.mark.parametrize(
    "options, error, words",
    [
        ({"fp": "quick"}, ValueError, "fp is 'quick'"),
        ({"defines": {"A B": 1}}, ValueError, "'A B' is not a macro's name"),
        ({"defines": {"VALUE": "1\n+ 1"}}, ValueError, "VALUE must be one line"),
        ({"flags": "-g"}, TypeError, "flags takes a list"),
        ({"include_dirs": "here"}, TypeError, "include_dirs takes a list"),
        ({"flags": ["-fwrapv"]}, runq.CompileError, "-fwrapv"),
    ],
)
def test_a_wrong_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        runq.compile(GIVE, **options)


def test_a_missing_file_or_compiler_is_named(monkeypatch):
    with pytest.raises(FileNotFoundError, match="absent.rq.c"):
        runq.load("absent.rq.c")
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(runq.Error, match="no-such-compiler"):
        runq.compile(GIVE)


def build_library(library, **values):
    for name, value in values.items():
        write(f"{name}.rq.c", "#include <runq/kernel.h>\n" + GIVE.replace("VALUE", str(value)))
        subprocess.run([PROGRAMS / "runq-cc", "--target=none", "-c", f"{name}.rq.c", "-o", f"{name}.o"], check=True)
    subprocess.run(["cc", "-shared", "-s", *(f"{name}.o" for name in values), "-o", library], check=True)


def test_a_library_that_was_built_ahead_needs_no_compiler():
    build_library("libone.so", one=1)
    code = "x = np.zeros(1); runq.load('libone.so').give(1, x); print(x[0])"
    assert output_of(start_python(code, PATH="/nonexistent", CC="")) == "1.0\n"


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the stored objects hold code for x86-64")
def test_what_each_release_built_opens_or_says_why_not():
    for release, name in (("0.1", "loops"), ("0.2", "forms")):
        stored = Path(__file__).parents[1] / f"abi/release-{release}/built/{name}.o"
        subprocess.run(["cc", "-shared", stored, "-o", f"lib{name}.so", "-lm"], check=True)
    x = np.zeros(3)
    runq.load("libforms.so").line(3, {"shift": 1, "factor": [0, 1.5]}, x)
    assert x.tolist() == [0, 3, 6]
    with pytest.raises(runq.Error, match="runq 0.1 built"):
        runq.load("libloops.so")


def test_one_module_of_a_library_can_be_chosen():
    build_library("libtwo.so", one=1, two=2)
    assert [given_by(runq.load("libtwo.so", module=name)) for name in ("one", "two")] == [1, 2]
    with pytest.raises(runq.Error, match="two kernels named give"):
        runq.load("libtwo.so")
    with pytest.raises(ValueError, match="no module 'three', only one, two"):
        runq.load("libtwo.so", module="three")


def test_a_library_that_cannot_serve_is_refused():
    build_library("libone.so", one=1)
    with pytest.raises(ValueError, match="built already"):
        runq.load("libone.so", fp="strict")
    assert given_by(runq.load("libone.so")) == 1
    build_library("libone.so", one=2)
    with pytest.raises(runq.Error, match="has changed since"):
        runq.load("libone.so")
    with pytest.raises(runq.Error, match="cannot open"):
        runq.load("one.o")
    subprocess.run(["cc", "-shared", write("plain.c", "int plain;"), "-o", "libplain.so"], check=True)
    with pytest.raises(runq.Error, match="has no kernels"):
        runq.load("libplain.so")


@pytest.mark.parametrize(
    "body, is_certain",
    [
        ("{ const double a = x[i]; x[i] = a > 0 ? a : 1; }", True),
        ("if (x[i] > 0) { x[0] = 0; }", True),
        ("if (i < n) { x[i] = 1; }", False),
        ("if (i >= n) { return; } x[i] = 1;", False),
        ("if (i >= n) { goto end; } x[i] = 1; end:;", False),
        ("*x = i < n ? x[i] : 0;", False),
        ("*x = i < n && x[i];", False),
        ("*x = ({ double a = 0; if (i < n) { a = x[i]; } a; });", False),
        ("double *item = &x[i]; if (i < n) { *item = 1; }", False),
        ("*x = sizeof x[i];", False),
        ("i %= n; x[i] = 1;", False),
        ("x -= i; x[i] = 1;", False),
        ("((float *)x)[i] = 1;", False),
        ("x[n - 1] = 1;", False),
    ],
)
def test_a_short_array_is_refused_only_if_the_kernel_is_sure_to_pass_its_end(body, is_certain):
    kernels = runq.compile(f"RQ_KERNEL void touch(rq_index i, int64_t n, double *x) {{ {body} }}", flags=["-O0"])
    if is_certain:
        with pytest.raises(ValueError, match="parameter 'x' has 1 items"):
            kernels.touch(2, 1, np.zeros(1))
    else:
        assert kernels.touch(2, 1, np.zeros(1)) is None
