"""The tests run on the installed package. Those with a `device` run on the host, on `check` and on any GPU."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import runq

KERNELS = Path(__file__).with_name("kernels.rq.c")
GPUS = [each["name"] for each in runq.info()["plugins"] if each["name"] in ("cuda", "hip") and each["devices"]]


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("RUNQ_BACKEND", raising=False)
        patch.setenv("RUNQ_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def k():
    return runq.load(KERNELS)


@pytest.fixture(params=["host", "check", *GPUS])
def device(request):
    return request.param


@pytest.fixture
def gpu():
    return GPUS[0] if GPUS else pytest.skip("there is no GPU")


@pytest.fixture(params=["shortcut", "general"])
def either_path(request):
    """Inside a queue's `with`, a launch on the host takes the general path."""
    if request.param == "general":
        with runq.Queue("host"):
            yield
    else:
        yield


def on(device, items):
    items = np.asarray(items)
    array = runq.empty(items.shape, items.dtype, device=device)
    array.copy_from(items)
    return array


def start_python(code, **variables):
    command = [sys.executable, "-c", "import numpy as np, runq\n" + code]
    return subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def output_of(process):
    output = process.communicate(timeout=300)[0].decode()
    assert process.returncode == 0, output
    return output


class Lender:
    """An array that has DLPack and nothing else, from before version 1 if it is old."""

    def __init__(self, items, is_old=False, device=None):
        self.items, self.is_old, self.device = items, is_old, device

    def __dlpack_device__(self):
        return self.device or self.items.__dlpack_device__()

    def __dlpack__(self, **request):
        if self.is_old and "max_version" in request:
            raise TypeError("no such keyword")
        return self.items.__dlpack__(**request)
