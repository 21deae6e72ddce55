"""The devices that the process has opened. Each lasts as long as the process."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from . import _core
from ._tools import PROGRAMS, offer_nvrtc

# DLPack's numbers for the backends' own memory, and the backend for each kind that kernels can reach.
DLPACK_DEVICES = {"host": 1, "cuda": 2, "hip": 10}
DLPACK_BACKENDS = {1: "host", 3: "host", 11: "host", 2: "cuda", 13: "cuda", 10: "hip"}


class Device(NamedTuple):
    """There is one for each device, however it was asked for."""

    runner: "_core.Handle"
    backend: str
    number: int

    @property
    def name(self) -> str:
        return self.backend if self.backend == "host" else f"{self.backend}:{self.number}"


_devices: dict[tuple[str, int], Device] = {}


@functools.cache
def open_device(request: str | None) -> Device:
    """`request` is written as RUNQ_BACKEND is, and None asks the settings."""
    if request is not None and not isinstance(request, str):
        raise TypeError(f"a device is named by a str such as 'cuda:0' or 'host', not {type(request).__name__}")
    device = Device(*_core.create_runner(request))
    if device.backend == "cuda":
        offer_nvrtc()
    return _devices.setdefault((device.backend, device.number), device)


def _settings_mention_check() -> bool:
    """Errs towards yes. Without its zero bytes, a file in UTF-16 reads as any other."""
    file = Path(os.environ.get("RUNQ_CONFIG") or PROGRAMS.parent / "etc/runq.conf")
    lines = re.sub(rb"#[^\r\n]*|\0", b"", file.read_bytes()) if file.is_file() else b""
    return b"check" in (os.environb.get(b"RUNQ_BACKEND", b"") + lines).lower()


def settings_choose_check() -> bool:
    """The core is asked only if they name it, since `auto` never takes it.

    To choose may start a GPU's driver, which takes long and leaves the GPU useless to a forked child.
    """
    try:
        return _settings_mention_check() and _core.choose_backend() == "check"
    except (OSError, _core.Error):  # The first call that needs a device reports a wrong setting.
        return False
