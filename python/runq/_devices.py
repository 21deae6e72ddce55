"""The devices that the process has opened. Each lasts as long as the process."""

import functools
from typing import NamedTuple

from . import _core
from ._tools import offer_nvrtc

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
