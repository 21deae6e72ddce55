"""Graphs: launches that are recorded once and replayed."""

from typing import Self

from . import _core
from ._array import Array
from ._devices import Device
from ._ordering import Command, View, issue
from ._queues import Queue, Scope, recording_graph


class Graph(Scope):
    """Records the launches inside `with runq.Graph() as graph:`, which do not run then. `graph.launch()` runs them.

    Numbers freeze when they are recorded. Arrays are read at each replay, and live as long as the graph.
    """

    __module__ = "runq"

    def __init__(self) -> None:
        self._recorder: Queue | None = None  # The first launch decides its device.
        self._views: dict[tuple[type, int, int, bool], View] = {}
        self._replay: tuple[Device, _core.Handle] | None = None
        self._has_begun = self._is_whole = False

    def __enter__(self) -> Self:
        if self._has_begun or recording_graph():
            raise _core.Error("a graph is recorded once, and not inside another: make a new runq.Graph")
        self._has_begun = self._is_recording = True
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._is_recording = False
        recorder, self._recorder = self._recorder, None
        if exception[0] is None:
            self._replay = (recorder._device, _core.end_graph(recorder._handle)) if recorder else None
            self._is_whole = True

    def _stand_in_for(self, result: View) -> View:
        """A recorded kernel stores its results only in the device's own memory, from which they are copied."""
        if _core.result_is_queued(result.device.runner, result.address):
            return result
        return Array(result.shape, result.dtype, device=result.device.name)._view(True)

    def _record(self, device: Device, views: list[View], command: Command) -> None:
        if self._recorder is None:
            self._recorder = Queue(device.name)
            _core.begin_graph(self._recorder._handle)
        command(self._recorder._handle)
        for view in views:
            self._views.setdefault((type(view), view.address, view.size, view.is_written), view)

    def launch(self) -> None:
        """Replays it, on the queue that a launch with all its arrays would take."""
        if not self._is_whole or recording_graph():
            raise _core.Error("a graph is launched after its `with` has ended well, and not inside another's")
        if self._replay:
            device, handle = self._replay
            issue(device, list(self._views.values()), lambda queue: _core.launch_graph(handle, queue))
