"""The manual's page and the example work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import runq

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# A build would take minutes, so this stand-in lends the new environment the package that these tests run on.
PIP = """pip() {
    test "$*" = "install ." && test -f pyproject.toml || return
    echo "$PACKAGES" > "$(echo "$VIRTUAL_ENV"/lib/python*/site-packages)/lent.pth"
}
"""


def block_with(text, page):
    (body,) = (body for _, body in BLOCK.findall((ROOT / page).read_text()) if text in body)
    return body


def test_the_page_prints_what_its_comments_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("blas.rq.c").write_text(block_with("/* blas.rq.c", "README.md"))
    names = {}
    blocks = [body for language, body in BLOCK.findall((ROOT / "docs/python.md").read_text()) if language == "python"]
    for body in blocks:
        exec(body, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*# (.*)$", body, re.MULTILINE)
    assert blocks


def test_the_readmes_first_kernel_prints_what_it_says(tmp_path):
    lines = block_with("pip install", "README.md")
    variables = {
        "HOME": str(tmp_path),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PACKAGES": "\n".join(str(Path(package.__file__).parents[1]) for package in (runq, numpy)),
    }
    output = subprocess.check_output(["sh", "-ec", PIP + lines], cwd=ROOT, env=os.environ | variables, text=True)
    assert output == lines.partition("# prints ")[2] == f"{sum(i * i for i in range(1000))}\n"


def test_the_example_plots_its_result(tmp_path):
    pytest.importorskip("matplotlib")
    command = [sys.executable, ROOT / "examples/python/fractal.py", "--size", "200", tmp_path / "set.png"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert float(re.search(r"area is about (\d\.\d+)", output)[1]) == pytest.approx(1.507, abs=0.03)
    assert (tmp_path / "set.png").read_bytes().startswith(b"\x89PNG")


def test_the_package_has_its_types():
    assert {"py.typed", "_core.pyi"} <= {path.name for path in Path(runq.__file__).parent.iterdir()}
