"""Builds a kernel file into a shared library, or finds that in the compile cache.

An entry's key is the command and the programs that it runs. The entry starts with a line that lists the files which the
build read, or would have read had they been there. It serves only while those are as they were.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import _core
from ._tools import PROGRAMS

SOURCE_NAME = "source.rq.c"
_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH")
_TOOL_VARIABLES = ("CC", "OBJCOPY", "GCC_EXEC_PREFIX", "COMPILER_PATH", "OMPI_CC", "MPICH_CC")


class CompileError(_core.Error):
    """A kernel file was refused. The message shows the line, and `filename` and `lineno` are the first error's."""

    __module__ = "runq"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        place = re.search(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error", message, re.MULTILINE)
        self.filename = place[1] if place else None
        self.lineno = int(place[2]) if place else None


def _compiler() -> list[str]:
    """As runq-cc reads CC."""
    named = os.environ.get("CC", "")
    return [named] if "/" in named and os.access(named, os.X_OK) else named.split() or ["cc"]


def _key(source: Path | bytes, flags: list[str]) -> str:
    programs = [os.path.realpath(path) for path in map(shutil.which, [str(PROGRAMS / "runq-cc"), *_compiler()]) if path]
    stamps = [(path, os.stat(path).st_size, os.stat(path).st_mtime_ns) for path in programs]
    variables = [os.environ.get(name) for name in _SEARCH_VARIABLES + _TOOL_VARIABLES]
    return ascii(["a library for Python", source, flags, stamps, variables])


def _contents(path: str) -> bytes | None:
    return Path(path).read_bytes() if os.path.isfile(path) and os.access(path, os.R_OK) else None


def _digests(paths: Iterable[str]) -> dict[str, str | None]:
    return {path: None if (data := _contents(path)) is None else hashlib.sha256(data).hexdigest() for path in paths}


def _prerequisites(rule: str) -> list[str]:
    """Undoes runq-cc's spelling for make, in which the target is one word."""
    words = re.findall(r"(?:\\.|[^\s\\])+", rule)[1:]
    escape = re.compile(r"\\(\\(?=\\*(?:[ \t#:|]|$))|[ \t#:|])")
    return [escape.sub(r"\1", word).replace("$$", "$") for word in words]


def _candidates(read: list[str], flags: list[str]) -> Iterator[str]:
    """The places, outside the system's folders, where a new file would change what was read."""
    named = [re.sub(r"^-(I|iquote|isystem|idirafter)", "", flag) for flag in flags]
    listed = [each or "." for name in _SEARCH_VARIABLES if name in os.environ for each in os.environ[name].split(":")]
    folders = [each for each in named if not each.startswith("-")] + listed
    # An include by a macro or a flag shows only in what was found.
    found = {path.removeprefix(f"{folder}/") for path in read for folder in folders if path.startswith(f"{folder}/")}
    for path in read:
        text = _contents(path) or b""
        written = {os.fsdecode(name) for name in re.findall(rb'include(?:_next)?[\s(]*["<]([^">\n\0]+)', text)}
        own = [os.path.dirname(path)] if re.search(rb"include[\s(]*[^<\s(]", text) else []
        yield from (os.path.join(folder, name) for folder in own + folders for name in written | found)


def _run(command: list[str | Path], scratch: Path) -> str:
    """Gives what it printed."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = done.stdout.decode(errors="replace").replace(f"{scratch}/", "").rstrip()
    if done.returncode != 0:
        raise CompileError(output or f"{command[0]} ended with status {done.returncode}")
    return output


def _build(source: Path | bytes, flags: list[str], scratch: Path) -> tuple[bytes, set[str], str]:
    """Gives the library, the files that it depends on, and the compiler's warnings."""
    if isinstance(source, bytes):
        (scratch / SOURCE_NAME).write_bytes(source)
        source = scratch / SOURCE_NAME
    kernels, rule, library = scratch / "kernels.o", scratch / "kernels.d", scratch / "kernels.so"
    outputs: list[str | Path] = ["--no-header", "-o", kernels, "-MF", rule, "-MT", "kernels"]
    remarks = _run([PROGRAMS / "runq-cc", "-c", source, *outputs, *flags], scratch)
    sanitizers = [flag for flag in flags if flag.startswith("-fsanitize")]
    _run([*_compiler(), "-shared", *sanitizers, kernels, "-o", library, "-lm"], scratch)

    read = _prerequisites(os.fsdecode(rule.read_bytes()))
    files = {*read, *_candidates(read, flags)}
    return library.read_bytes(), {path for path in files if not path.startswith(f"{scratch}/")}, remarks


def library_from(source: Path | bytes, flags: list[str]) -> bytes:
    """`source` is a kernel file's absolute path, or its text."""
    key = _key(source, flags)
    line, _, library = (_core.find_in_cache(key) or b"").partition(b"\n")
    if library and _digests(known := json.loads(line)) == known:
        return library

    start = time.time_ns()
    with tempfile.TemporaryDirectory(prefix="runq-") as scratch:
        library, files, remarks = _build(source, flags, Path(scratch))
    digests = _digests(sorted(files))
    end = time.time_ns()
    # A file that was saved meanwhile may not be the one that was compiled.
    if not any(digest and start < os.stat(path).st_ctime_ns <= end for path, digest in digests.items()):
        _core.store_in_cache(key, json.dumps(digests).encode() + b"\n" + library)
    if remarks:
        warnings.warn(remarks, stacklevel=3)
    return library
