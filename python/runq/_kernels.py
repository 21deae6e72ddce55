"""A kernel's function, and the general launcher to which the shortcut hands all but plain launches on the host."""

import functools
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._array import Array
from ._devices import Device, open_device, settings_choose_check
from ._extents import blocks, read_extent
from ._graphs import Graph
from ._ordering import View, issue
from ._parameters import Parameter, Passing, python_name
from ._queues import recording_graph, scoped_queue
from ._types import CType, encode

# Someone who asks for `check` must not take a launch that passes it by for a clean one. The shortcut would not say.
_WANTS_CHECK = settings_choose_check()
_core.divert(_WANTS_CHECK)


class _Launcher:
    def __init__(self, module: "_core.Handle", info: "_core.KernelInfo", parameters: list[Parameter]) -> None:
        self.name, self.rank, self.threads = python_name(info["name"]), info["rank"], info["threads"]
        self.handle = module, info["index"]
        # Reducers come last, since they may be left out.
        self.parameters = sorted(parameters, key=lambda each: each.passing == Passing.RESULT)
        self.keywords = [each.keyword for each in self.parameters]

    def documentation(self) -> str:
        """It starts with the signature, in the form that `inspect` reads."""
        extent = python_name("extent", self.keywords)
        words = [each.keyword + "=None" * (each.passing == Passing.RESULT) for each in self.parameters]
        if self.rank == 0:
            title, takes = "A block kernel.", f"runq.blocks(count, {self.threads or 'threads'})"
        else:
            title = f"A loop kernel of rank {self.rank}."
            takes = "an int or a range" if self.rank == 1 else f"a tuple of {self.rank} ints or ranges"
        lines = [f"{extent}: {takes}", *(f"{each.declaration}: {each.explain()}" for each in self.parameters)]
        return "\n".join([f"{self.name}({', '.join([extent, '/', *words])})", "--", "", title, "", *lines])

    def _bind(self, values: tuple[Any, ...], keywords: tuple[str, ...]) -> dict[str, Any]:
        positional = len(values) - len(keywords)
        if positional == 0:
            raise TypeError(f"{self.name}: the extent is missing. It comes first, with no keyword.")
        if positional > 1 + len(self.keywords):
            wanted = ", ".join(["its extent", *self.keywords])
            raise TypeError(f"{self.name} takes {wanted}, and was given {positional} positional arguments")
        given = dict(zip(self.keywords, values[1:positional], strict=False))
        for keyword, value in zip(keywords, values[positional:], strict=True):
            if keyword in given:
                raise TypeError(f"{self.name}: parameter '{keyword}' is given twice")
            if keyword not in self.keywords:
                raise TypeError(f"{self.name} has no parameter '{keyword}', only {', '.join(self.keywords) or 'none'}")
            given[keyword] = value
        return given

    def _device_for(self, views: Mapping[Parameter, View], graph: Graph | None) -> Device:
        """The arrays decide. With none, the graph or the queue of the `with` does, and then the settings."""
        device, reason = (graph._recorder._device, "the graph") if graph and graph._recorder else (None, "")
        for parameter, view in views.items():
            if device is None:
                device, reason = view.device, f"'{parameter.keyword}'"
            elif view.device is not device:
                raise ValueError(f"{parameter.subject} is on {view.device.name}, but {reason} is on {device.name}")
        if device:
            return device
        queue = scoped_queue(None)
        return queue._device if queue else open_device(None)

    def __call__(self, values: tuple[Any, ...], keywords: tuple[str, ...] = ()) -> Any:
        given = self._bind(values, keywords)
        extent = read_extent(values[0], self.rank, self.name)
        graph = recording_graph()
        arguments = [b""] * len(self.parameters)
        views: dict[Parameter, View] = {}
        results: list[tuple[Parameter, bytearray]] = []
        for each in self.parameters:
            if each.passing == Passing.RESULT and given.get(each.keyword) is None:
                if graph:
                    raise TypeError(f"{each.subject} cannot come back from a graph: pass {each.keyword}=array")
                results.append((each, bytearray(each.type.dtype.itemsize)))
                arguments[each.place] = _core.address_of(results[-1][1]).to_bytes(8, "little")
            elif each.keyword not in given:
                raise TypeError(f"{each.subject} is missing")
            elif each.passing == Passing.VALUE:
                arguments[each.place] = encode(each.type.dtype, given[each.keyword], each.subject)
            else:
                if view := each.view_of(given[each.keyword], extent):
                    views[each] = view
                arguments[each.place] = each.encode_view(view)

        device = self._device_for(views, graph)
        if _WANTS_CHECK and device.backend == "host":
            warnings.warn(f"{self.name} runs unchecked on the host's arrays: use those of runq.empty", stacklevel=2)
        if graph:
            self._record(graph, device, views, extent, arguments)
        elif device.backend == "host" and not scoped_queue(device):
            self._launch(extent, arguments, None)
        else:
            issue(device, list(views.values()), functools.partial(self._launch, extent, arguments))
        returned = tuple(each.decode(bytes(data)) for each, data in results if each.decode)
        return returned if len(returned) > 1 else returned[0] if returned else None

    def _launch(self, extent: tuple[int, ...], arguments: list[bytes], queue: "_core.Handle | None") -> None:
        _core.launch(queue, self.handle, self.rank > 0, extent, tuple(arguments))

    def _record(
        self,
        graph: Graph,
        device: Device,
        views: dict[Parameter, View],
        extent: tuple[int, ...],
        arguments: list[bytes],
    ) -> None:
        stand_ins = {each: graph._stand_in_for(view) for each, view in views.items() if each.passing == Passing.RESULT}
        for each, stand_in in stand_ins.items():
            arguments[each.place] = each.encode_view(stand_in)

        def launch_and_copy(queue: "_core.Handle") -> None:
            self._launch(extent, arguments, queue)
            for each, stand_in in stand_ins.items():
                if stand_in is not views[each]:
                    _core.copy(queue, views[each].address, stand_in.address, stand_in.size, False)

        graph._record(device, [*views.values(), *stand_ins.values()], launch_and_copy)


def make_kernel(
    module: "_core.Handle",
    info: "_core.KernelInfo",
    structs: Mapping[int, CType],
    notes: Mapping[tuple[str, str], Mapping[str, Any]],
) -> Callable[..., Any]:
    """`structs` and `notes`, which are by kernel and parameter, come from the module's section for bindings."""
    parameters: list[Parameter] = []
    for parameter in info["parameters"]:
        note = notes[info["name"], parameter["name"]]
        struct = structs.get(note.get("struct", 0))
        parameters.append(Parameter(python_name(info["name"]), parameters, parameter, struct, note))
    launcher = _Launcher(module, info, parameters)
    described = tuple(each.describe() for each in launcher.parameters)
    return _core.make_function(
        launcher.name, launcher.documentation(), launcher.handle, launcher.rank, (blocks, Array), described, launcher
    )
