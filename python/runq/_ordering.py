"""Puts a command in order with the other work on its arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from . import _core
from ._devices import Device
from ._queues import Queue, default_queue, scoped_queue
from ._types import DType


@dataclass(slots=True)
class View:
    """An array's memory, which `owner` keeps alive. By itself it is the host's, where launches are done at once."""

    owner: object
    device: Device
    address: int
    dtype: DType
    shape: tuple[int, ...]
    size: int  # In bytes.
    is_read_only: bool = False
    is_written: bool = False

    def home(self) -> Queue | None:
        """Where its library is working now, if that is known."""
        return None

    def prepare(self, queue: Queue) -> None:
        """Makes the queue wait for earlier work on it, besides that of its home."""

    def note_use(self, queue: Queue, end: "_core.Handle") -> None:
        """Makes later work on it wait for that event, besides that of its home."""

    def needs_wait(self) -> bool:
        """Whether later work on it cannot be made to wait, so that the launch must be done when it returns."""
        return False


Command: TypeAlias = Callable[["_core.Handle"], None]


def issue(device: Device, views: Sequence[View], command: Command) -> None:
    """Runs it on the queue of the `with`, or else on the first array's home."""
    homes = list(dict.fromkeys(filter(None, (view.home() for view in views))))
    queue = scoped_queue(device) or (homes[0] if homes else default_queue(device))
    if device.backend == "host":
        command(queue._handle)
        return

    others = [home for home in homes if home is not queue]
    queue._raise_failure()
    for other in others:
        if (event := _core.record_event(other._handle)) is None:
            raise _core.Error("an array's stream is being captured, so it cannot be used on another queue")
        _core.wait_for_event(event, queue._handle)
    for view in views:
        view.prepare(queue)

    command(queue._handle)

    with queue._ending:
        end = queue._hold((views, command), sum(view.size for view in views))
        if end is None:
            return
        for view in views:
            view.note_use(queue, end)
    for other in others:
        _core.wait_for_event(end, other._handle)
    if any(view.needs_wait() for view in views):
        queue.wait()
    queue._limit_lead()
