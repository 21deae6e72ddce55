"""Queues, which keep each launch's arrays alive until it is done.

An event follows each launch. The arrays of those that are done are let go at the queue's next launch or wait, and
otherwise by a thread that runs only while some are held.
"""

import atexit
import contextlib
import contextvars
import os
import sys
import threading
import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from . import _core
from ._devices import Device, open_device
from ._extents import read_integer

if TYPE_CHECKING:
    from ._graphs import Graph

# A loop that makes new arrays could run so far ahead of the device that they fill it. Past both of these, it waits.
_MOST_HELD_BYTES = 1 << 30
_LAUNCHES_AHEAD = 2

_MOST_WRAPPED_STREAMS = 64
_PER_THREAD_STREAM = 2
_SECONDS_BETWEEN_LOOKS = 0.02

_scopes: contextvars.ContextVar[tuple["Scope", ...]] = contextvars.ContextVar("runq scopes", default=())


class Scope:
    """What takes the launches inside a `with`, on that thread or task."""

    _is_recording = False

    def __enter__(self) -> Self:
        _scopes.set((self, *_scopes.get()))
        _core.divert(1)
        return self

    def __exit__(self, *exception: object) -> None:
        _core.divert(-1)
        others = list(_scopes.get())
        if self in others:  # A generator may end its `with` out of turn, or on another thread.
            others.remove(self)
        _scopes.set(tuple(others))


def recording_graph() -> "Graph | None":
    """The one whose `with` this thread is in. A task that outlives the `with` still lists it."""
    for scope in _scopes.get():
        if scope._is_recording:
            return cast("Graph", scope)
    return None


class _Held(NamedTuple):
    end: "_core.Handle"
    arrays: object
    size: int


class Queue(Scope):
    """Runs launches in order. Inside `with queue:`, those on its device go to it.

    `device` is as for `runq.empty`. A lower `priority` is sooner. `stream` is a cudaStream_t or hipStream_t to use in
    place of a new one, and must outlive the queue.
    """

    __module__ = "runq"

    def __init__(self, device: str | None = None, *, priority: int = 0, stream: int | None = None) -> None:
        opened = open_device(device)
        if stream is None:
            self._start(opened, _core.create_queue(opened.runner, read_integer(priority, 32, "priority")))
        else:
            self._start(opened, _core.wrap_stream(opened.runner, read_integer(stream, 64, "stream"), None))

    def _start(self, device: Device, handle: "_core.Handle") -> None:
        self._device = device
        self._handle = handle
        self._held: deque[_Held] = deque()
        self._held_bytes = 0
        self._ending = threading.Lock()  # So that threads note their launches' ends in the order of those.

    @property
    def device(self) -> str:
        """Its name, such as "cuda:0"."""
        return self._device.name

    @property
    def stream(self) -> int:
        """The vendor's handle of its stream, or 0."""
        return _core.stream_of(self._handle)

    def wait(self) -> None:
        """Waits for its launches so far, and raises runq.Error if one of them failed."""
        try:
            _core.wait_for_queue(self._handle)
        finally:
            self._let_go()
            _failed.discard(self)

    def _raise_failure(self) -> None:
        """That of an earlier launch, if it is known by now."""
        self._let_go()
        if self in _failed:
            self.wait()

    def _hold(self, arrays: object, size: int) -> "_core.Handle | None":
        """Keeps them until the work so far is done, and gives the event for that. A capture has none."""
        end = _core.record_event(self._handle)
        if end is None:
            return None
        with _lock:
            self._held.append(_Held(end, arrays, size))
            self._held_bytes += size
            _holding.add(self)
            _watch()
        return end

    def _limit_lead(self) -> None:
        with _lock:
            is_far_ahead = self._held_bytes > _MOST_HELD_BYTES and len(self._held) > _LAUNCHES_AHEAD
            awaited = self._held[-1 - _LAUNCHES_AHEAD].end if is_far_ahead else None
        if awaited is not None:
            try:
                _core.wait_for_event(awaited)
            except _core.Error:
                self.wait()
            self._let_go()

    def _has_reached(self, event: "_core.Handle") -> bool:
        try:
            return _core.is_reached(event)
        except _core.Error:
            _failed.add(self)
            return True

    def _let_go(self) -> None:
        """Asking about an event and freeing an array may each wait, so they happen outside the lock."""
        while True:
            with _lock:
                if not self._held:
                    _holding.discard(self)
                    return
                oldest = self._held[0]
            if not self._has_reached(oldest.end):
                return
            with _lock:
                if self._held and self._held[0] is oldest:
                    self._held_bytes -= self._held.popleft().size
            del oldest


_lock = threading.RLock()  # Guards what queues hold, and the next two.
_holding: set[Queue] = set()
_watcher: threading.Thread | None = None
_failed: set[Queue] = set()
_on_streams: dict[tuple[Device, int, int], Queue] = {}
_defaults: dict[Device, Queue] = {}


def _let_go_until_idle() -> None:
    global _watcher
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        with _lock:
            queues = list(_holding)
            if not queues:
                _watcher = None
                return
        while queues:
            queues.pop()._let_go()


def _watch() -> None:
    global _watcher
    if _watcher is None and threading.main_thread().is_alive():  # No thread can start once that one has ended.
        _watcher = threading.Thread(target=_let_go_until_idle, name="runq", daemon=True)
        _watcher.start()


@atexit.register
def _finish() -> None:
    """So a failure that nobody waited for is still printed."""
    with contextlib.ExitStack() as waits:
        if isinstance(getattr(sys, "last_value", None), _core.Error):  # It has just been printed.
            waits.enter_context(contextlib.suppress(_core.Error))
        for queue in _holding | _failed:
            waits.callback(queue.wait)


def _forget_the_parents_work() -> None:
    global _lock, _watcher
    _lock, _watcher = threading.RLock(), None
    _holding.clear()
    _failed.clear()


os.register_at_fork(after_in_child=_forget_the_parents_work)


def queue_on_stream(device: Device, stream: int, owner: object) -> Queue:
    """The queue for a framework's stream, which keeps the stream's `owner` alive."""
    if stream == 0:
        return default_queue(device)
    key = (device, stream, threading.get_ident() if stream == _PER_THREAD_STREAM else 0)
    queue = _on_streams.get(key)
    if queue is None:
        queue = Queue.__new__(Queue)
        queue._start(device, _core.wrap_stream(device.runner, stream, owner))
        queue = _on_streams.setdefault(key, queue)
        for oldest in list(_on_streams)[:-_MOST_WRAPPED_STREAMS]:
            _on_streams.pop(oldest, None)
    return queue


def default_queue(device: Device) -> Queue:
    """On a GPU that is the null stream, where the frameworks work too unless they are told otherwise."""
    if device not in _defaults:
        _defaults.setdefault(device, Queue(device.name, stream=0 if device.backend in ("cuda", "hip") else None))
    return _defaults[device]


def scoped_queue(device: Device | None) -> Queue | None:
    """The innermost queue in a `with` that is on that device, or on any."""
    for scope in _scopes.get():
        if isinstance(scope, Queue) and (device is None or scope._device is device):
            return scope
    return None
