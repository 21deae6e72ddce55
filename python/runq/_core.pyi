"""The extension, from ../binding. Each call raises Error if runq fails."""

from collections.abc import Callable
from typing import Any, NewType, TypedDict, type_check_only

Handle = NewType("Handle", object)

version: str

class Error(RuntimeError): ...

@type_check_only
class ParameterInfo(TypedDict):
    name: str
    spelling: str
    kind: int
    is_array_sum: int
    type_class: int
    size: int
    points_to_const: bool

@type_check_only
class KernelInfo(TypedDict):
    name: str
    index: int
    rank: int
    threads: int
    parameters: list[ParameterInfo]

@type_check_only
class ModuleInfo(TypedDict):
    handle: Handle
    name: str
    bindings: str | None
    kernels: list[KernelInfo]

def open_library(path: bytes, /) -> list[ModuleInfo]:
    """Describes its modules. It stays open for good."""

def find_in_cache(key: str, /) -> bytes | None: ...
def store_in_cache(key: str, entry: bytes, /) -> None: ...
def create_runner(backend: str | None, /) -> tuple[Handle, str, int]:
    """Also gives its backend and its device's index."""

def choose_backend() -> str:
    """The one that the settings lead to. It opens no device, but starts the drivers of those that it tries."""

def allocate(runner: Handle, size: int, /) -> tuple[Handle, int]:
    """Also gives the address."""

def copy(queue: Handle, to: int, source: int, size: int, waits: bool, /) -> None: ...
def result_is_queued(runner: Handle, address: int, /) -> bool: ...
def create_queue(runner: Handle, priority: int, /) -> Handle: ...
def wrap_stream(runner: Handle, stream: int, owner: object, /) -> Handle: ...
def stream_of(queue: Handle, /) -> int: ...
def wait_for_queue(queue: Handle, /) -> None: ...
def record_event(queue: Handle, /) -> Handle | None:
    """None while a framework captures the queue's stream."""

def is_reached(event: Handle, /) -> bool: ...
def wait_for_event(event: Handle, queue: Handle = ..., /) -> None:
    """Makes the queue wait, or else this thread."""

def begin_graph(queue: Handle, /) -> None: ...
def end_graph(queue: Handle, /) -> Handle: ...
def launch_graph(graph: Handle, queue: Handle, /) -> None: ...
def launch(
    queue: Handle | None,
    kernel: tuple[Handle, int],
    is_loop: bool,
    extent: tuple[int, ...],
    arguments: tuple[bytes, ...],
    /,
) -> None:
    """With no queue it runs on the host. A loop's extent is each dimension's begin and end."""

def exact_value(digits: bytes, /) -> float: ...
def make_function(
    name: str,
    documentation: str,
    kernel: tuple[Handle, int],
    rank: int,
    grid_and_array: tuple[type, type],
    parameters: tuple[tuple[object, ...], ...],
    general: Callable[..., Any],
    /,
) -> Callable[..., Any]:
    """`general` gets a call's values and, if it has any, the keywords of the last ones."""

def divert(change: int, /) -> None:
    """While the changes add up to more than zero, every call goes to its `general`."""

def read_dlpack(capsule: object, /) -> tuple[int, tuple[int, int, int], tuple[int, ...], tuple[int, ...] | None, bool]:
    """The address; the type's code, bits and lanes; the shape; the strides; and whether it is read-only."""

def make_dlpack(
    owner: object,
    address: int,
    device: tuple[int, int],
    code: int,
    bits: int,
    shape: tuple[int, ...],
    is_versioned: bool,
    /,
) -> object: ...
def address_of(buffer: object, /) -> int: ...
