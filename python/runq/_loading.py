"""From a source or a library to its kernels."""

import functools
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _core
from ._building import SOURCE_NAME, library_from
from ._kernels import make_kernel
from ._parameters import python_name
from ._types import read_structs

Arithmetic: TypeAlias = Literal["contract", "strict", "fast"]
Defines: TypeAlias = Mapping[str, int | float | str]
PathName: TypeAlias = str | os.PathLike[str]

# No library is ever closed, so each is opened once: by its digest if it was built here, and otherwise by its path.
_built: dict[bytes, "Kernels"] = {}
_opened: dict[Path, tuple[int, int]] = {}


class Kernels(ModuleType):
    """A function for each kernel, and a NumPy dtype for each struct in their signatures."""

    __module__ = "runq"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def _gather(name: str, modules: "list[_core.ModuleInfo]") -> Kernels:
    dtypes: dict[str, object] = {}
    functions: dict[str, object] = {}
    for module in modules:
        if module["bindings"] is None:
            raise _core.Error(f"module {module['name']} does not describe its types: build it with this runq-cc")
        bindings = json.loads(module["bindings"])
        structs = read_structs(bindings["structs"])
        notes = {(note["kernel"], note["name"]): note for note in bindings["parameters"]}
        dtypes |= {python_name(struct.name): struct.dtype for struct in structs.values() if struct.name}
        for kernel in module["kernels"]:
            function = make_kernel(module["handle"], kernel, structs, notes)
            if function.__name__ in functions:
                raise _core.Error(f"{name} has two kernels named {function.__name__}: choose one file's with module=")
            functions[function.__name__] = function
    kernels = Kernels(name, "Kernels: each takes its extent, and then its C parameters.")
    vars(kernels).update(dtypes | functions, __all__=list(dtypes | functions))
    return kernels


def _open_built(name: str, library: bytes) -> Kernels:
    digest = hashlib.sha256(library).digest()
    if digest not in _built:
        # A file in memory needs no folder that allows programs. The link is for a name that dlopen has not seen.
        with open(os.memfd_create("runq"), "wb") as file, tempfile.TemporaryDirectory(prefix="runq-") as scratch:
            file.write(library)
            file.flush()
            link = Path(scratch, "kernels.so")
            link.symlink_to(f"/proc/self/fd/{file.fileno()}")
            _built[digest] = _gather(name, _core.open_library(bytes(link)))
    return _built[digest]


@functools.cache
def _open_prebuilt(path: Path, module: str | None) -> Kernels:
    modules = _core.open_library(bytes(path))
    if not modules:
        raise _core.Error(f"{path} has no kernels, or only those that runq 0.1 built, whose types are unknown")
    chosen = [each for each in modules if module in (None, each["name"])]
    if not chosen:
        raise ValueError(f"{path} has no module {module!r}, only {', '.join(each['name'] for each in modules)}")
    return _gather(path.name, chosen)


def _definition(name: str, value: int | float | str) -> str:
    text = str(int(value) if isinstance(value, bool) else value)
    if not re.fullmatch(r"[^\W\d]\w*(\([\w, .]*\))?", name):
        raise ValueError(f"defines: {name!r} is not a macro's name")
    if re.search(r"[\r\n\0]", text):
        raise ValueError(f"defines: the value of {name} must be one line")
    return f"-D{name}={text}"


def _flags(
    fp: Arithmetic, defines: Defines | None, include_dirs: Iterable[PathName], flags: Iterable[str]
) -> list[str]:
    for name, given in (("include_dirs", include_dirs), ("flags", flags)):
        if isinstance(given, str | os.PathLike):
            raise TypeError(f"{name} takes a list: write [{given!r}]")
    if fp not in ("contract", "strict", "fast"):
        raise ValueError(f"fp is {fp!r}: use 'contract', 'strict' or 'fast'")
    words = list(flags)
    # A GPU's image is compiled for the device at hand, when it is first launched there.
    targets = [] if any(word.startswith("--target") for word in words) else ["--target=none"]
    definitions = [_definition(name, value) for name, value in (defines or {}).items()]
    return [*targets, f"--fp={fp}", *definitions, *(f"-I{Path(each).absolute()}" for each in include_dirs), *words]


def compile(
    source: str,
    *,
    fp: Arithmetic = "contract",
    defines: Defines | None = None,
    include_dirs: Iterable[PathName] = (),
    flags: Iterable[str] = (),
) -> Kernels:
    """Compiles the text of a kernel file, unless the cache has it. `flags` are more of runq-cc's.

    The text may leave out `#include <runq/kernel.h>`, and finds "headers.h" in the working directory.
    """
    if not isinstance(source, str):
        raise TypeError(f"source is the text of a kernel file, not a {type(source).__name__}: runq.load takes a path")
    has_include = re.search(r'^[\s\ufeff]*#\s*include\s*[<"]runq/kernel.h', source, re.MULTILINE)
    opening = ["-iquote", "."] + ([] if has_include else ["-include", "runq/kernel.h"])
    library = library_from(source.encode(), opening + _flags(fp, defines, include_dirs, flags))
    return _open_built(SOURCE_NAME, library)


def load(
    path: PathName,
    *,
    fp: Arithmetic = "contract",
    defines: Defines | None = None,
    include_dirs: Iterable[PathName] = (),
    flags: Iterable[str] = (),
    module: str | None = None,
) -> Kernels:
    """Compiles a kernel file, whose name ends in .c, as `compile` does. Any other file is a shared library.

    Of a library that holds several kernel files, `module` takes one alone, such as "blas" for blas.rq.c.
    """
    path = Path(path).absolute()
    status = path.stat()
    words = _flags(fp, defines, include_dirs, flags)
    if path.suffix == ".c":
        if module is not None:
            raise ValueError(f"{path} is one kernel file, so it takes no module")
        return _open_built(path.name, library_from(path, words))
    if words != _flags("contract", None, (), ()):
        raise ValueError(f"{path} is built already, so it takes no fp, defines, include_dirs or flags")
    path, stamp = path.resolve(), (status.st_ino, status.st_mtime_ns)
    if _opened.get(path, stamp) != stamp:
        raise _core.Error(f"{path} has changed since this process opened it: restart Python, or load the kernel file")
    kernels = _open_prebuilt(path, module)
    _opened[path] = stamp
    return kernels
