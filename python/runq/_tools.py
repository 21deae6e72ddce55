"""The programs inside the package, and the NVRTC that NVIDIA's wheels put beside it."""

import ctypes
import functools
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from . import _core

PROGRAMS = Path(_core.__file__).parent / "bin"


def _nvrtc_from_wheels() -> list[Path]:
    """None of them if the user has named a toolkit, which comes first."""
    if os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH"):
        return []
    return [library for folder in sys.path if folder for library in Path(folder).glob("nvidia/*/lib/libnvrtc.so.??")]


@functools.cache
def offer_nvrtc() -> None:
    """The cuda plugin looks first among the libraries that the process has."""
    for library in _nvrtc_from_wheels():
        ctypes.CDLL(str(library))


def _environment_with_nvrtc() -> dict[str, str]:
    folders = [os.environ.get("LD_LIBRARY_PATH", ""), *(str(library.parent) for library in _nvrtc_from_wheels())]
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(filter(None, folders))}


def info() -> dict[str, Any]:
    """What `runq info --json` prints: the version, each plugin with its devices, and the device that is chosen."""
    done = subprocess.run([PROGRAMS / "runq", "info", "--json"], env=_environment_with_nvrtc(), capture_output=True)
    if not done.stdout:
        raise _core.Error(f"runq info ended with status {done.returncode}: {done.stderr.decode(errors='replace')}")
    return dict(json.loads(done.stdout))


def _become(program: str) -> None:
    os.execve(PROGRAMS / program, [program, *sys.argv[1:]], _environment_with_nvrtc())


def become_runq() -> None:
    """The command `runq`."""
    _become("runq")


def become_runq_cc() -> None:
    """The command `runq-cc`."""
    _become("runq-cc")
