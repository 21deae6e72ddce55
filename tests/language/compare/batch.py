"""Builds many programs into one kernel file, runs it, and narrows a failure down to the programs that cause it."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HARNESS = Path(__file__).resolve().parent.parent / "harness"
RUNQ_HEADERS = HARNESS.parents[2] / "core/include"
C_FLAGS = ["-std=c11", "-D_GNU_SOURCE", "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", f"-I{HARNESS}"]
SECONDS_FOR_A_COMMAND = 600


@dataclass(frozen=True)
class Program:
    """One case. Its text may be empty, if the batch's prelude holds it."""

    name: str
    text: str


@dataclass(frozen=True)
class Batch:
    name: str
    prelude: str
    programs: list[Program]


@dataclass(frozen=True)
class Settings:
    build: Path
    cc: str
    optimize: str
    target: str
    backends: list[str]
    export: Path | None

    @property
    def libraries(self) -> Path:
        return next(self.build.glob("lib*/**/librunq.so")).parent


Failure = tuple[Program, str]


class CommandFailed(Exception):
    """Holds what the command said."""


class Trial:
    """A batch in a folder of its own."""

    def __init__(self, batch: Batch, settings: Settings, folder: Path) -> None:
        self.batch = batch
        self.settings = settings
        self.folder = folder
        self.results: dict[str, list[str]] = {}  # Of ordinary C, for each seed.
        self.block_size = ""
        self.complaints = ""  # Of the sanitizer.

    def run(self, *command: str | Path, **environment: str) -> subprocess.CompletedProcess[str]:
        what = environment.get("RUNQ_BACKEND", Path(command[0]).name)
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                env=os.environ | environment,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=SECONDS_FOR_A_COMMAND,
            )
        except subprocess.TimeoutExpired:
            raise CommandFailed(f"{what} did not end") from None
        if done.returncode != 0:
            raise CommandFailed(f"{what} ended with {done.returncode}:\n{done.stdout}{done.stderr[:3000]}")
        return done

    def compile(self, *words: str | Path) -> None:
        self.run(*shlex.split(self.settings.cc), *C_FLAGS, *words, "-lm")

    def fill_template(self, name: str, file: str, programs: list[Program]) -> str:
        cases = " ".join(f"X({program.name})" for program in programs)
        text = (HARNESS / f"{name}.in").read_text().replace("@topic@", "kernel").replace("@cases@", cases)
        (self.folder / name).write_text(text.replace("@file@", file))
        return name

    def write_cases(self, programs: list[Program]) -> str:
        (self.folder / "cases.h").write_text(self.batch.prelude + "".join(program.text for program in programs))
        return "cases.h"

    def screen(self) -> list[Program]:
        """Runs the programs as ordinary C. Returns those that end soon, and with no undefined behaviour."""
        programs = self.batch.programs
        sources = [
            self.fill_template(name, self.write_cases(programs), programs) for name in ("original.c", "screen.c")
        ]
        checks = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
        self.compile(*checks, "-ffp-contract=off", *sources, "-o", "screen")
        done = self.run(self.folder / "screen")
        self.complaints = done.stderr
        self.block_size, *lines = done.stdout.splitlines()
        self.results = {name: values for name, *values in map(str.split, lines)}
        return [program for program in programs if program.name in self.results]

    def unsound_programs(self) -> Iterator[Failure]:
        for program in self.batch.programs:
            if program.name not in self.results:
                yield (
                    program,
                    f"As ordinary C it fails, or takes too long. Of its batch, this was said:\n{self.complaints}",
                )

    def write_results(self, programs: list[Program]) -> str:
        """Writes a stand-in for the cases that only looks their results up, so they need not be compiled again."""
        lines = [f"#define BLOCK_SIZE {self.block_size}"]
        for program in programs:
            values = ", ".join(f"{value}U" for value in self.results[program.name])
            lines.append(
                f"CASE_GIVING({program.name}, ((uint64_t[]){{{values}}})[place_of_seed(seed)]) {{ return 0; }}"
            )
        (self.folder / "results.h").write_text("\n".join(lines) + "\n")
        return "results.h"

    def build(self, programs: list[Program]) -> None:
        settings = self.settings
        kernel = self.fill_template("kernel.rq.c", self.write_cases(programs), programs)
        flags = [*C_FLAGS, "--fp=strict", f"-O{settings.optimize}"]
        if settings.target != "usual":
            flags.append(f"--target={settings.target}")
        self.run(settings.build / "bin/runq-cc", *flags, "-c", kernel, "-o", "kernel.o", CC=settings.cc)

        results = self.write_results(programs)
        sources = [self.fill_template(name, results, programs) for name in ("original.c", "main.c")]
        linking = [f"-L{settings.libraries}", f"-Wl,-rpath,$ORIGIN/lib:{settings.libraries}", "-lrunq"]
        self.compile(f"-I{RUNQ_HEADERS}", *sources, HARNESS / "compare.c", "kernel.o", *linking, "-o", "program")

    def compare(self, programs: list[Program]) -> None:
        self.build(programs)
        if self.settings.export:
            export_program(self.folder / "program", self.settings.export / programs[0].name, self.settings.libraries)
        for backend in self.settings.backends:
            self.run(
                self.folder / "program",
                RUNQ_BACKEND=backend,
                RUNQ_PLUGIN_PATH=str(self.settings.build / "tests/emulator"),
                RUNQ_CACHE_DIR=str(self.folder / "cache"),
            )

    def find_failures(self, programs: list[Program]) -> Iterator[Failure]:
        if not programs:
            return
        try:
            self.compare(programs)
            return
        except CommandFailed as error:
            report = str(error)

        # A program that differs is named. One that is refused, or crashes, is found by halving.
        heading, *lines = report.splitlines()
        differences = {line.partition("(")[0]: line for line in lines}
        named = [program for program in programs if program.name in differences]
        if named:
            yield from ((program, f"{heading}\n{differences[program.name]}") for program in named)
            yield from self.find_failures([program for program in programs if program not in named])
        elif len(programs) == 1:
            yield programs[0], report
        else:
            half = len(programs) // 2
            found = False
            for part in programs[:half], programs[half:]:
                for failure in self.find_failures(part):
                    found = True
                    yield failure
            if not found:
                yield programs[0], f"It passes alone, and fails with those up to {programs[-1].name}.\n{report}"


def export_program(program: Path, to: Path, libraries: Path) -> None:
    """Copies a program, with librunq and its plugins in the folder `lib` beside it."""
    shutil.copytree(libraries / "runq", to.parent / "lib/runq", dirs_exist_ok=True)
    shutil.copy(libraries / "librunq.so.0", to.parent / "lib")
    shutil.copy(program, to)
