#!/usr/bin/env python3
"""Compares programs as ordinary C with the same programs in a kernel, on the host and on the emulated GPU."""

import argparse
import itertools
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import block_programs
import csmith_programs
import order_programs
import plain_programs
from batch import Batch, Program, Settings, Trial

TESTS = Path(__file__).resolve().parent.parent
EXIT_SKIPPED = 77
GENERATORS = {
    "csmith": (csmith_programs.PRELUDE, csmith_programs.generate),
    "plain": (plain_programs.PRELUDE, plain_programs.generate),
    "order": (order_programs.PRELUDE, order_programs.generate),
    "blocks": (block_programs.PRELUDE, block_programs.generate),
    "packed": (block_programs.PACKED_PRELUDE, block_programs.generate),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=[*GENERATORS, "cases"])
    parser.add_argument("which", nargs="*", help="seeds as FIRST:END, or files of cases (default: all of them)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build tree or an installation")
    parser.add_argument("--cc", default="cc", help="the C compiler, for ordinary C and for runq-cc")
    parser.add_argument("--optimize", default="0", metavar="LEVEL", help="of the host code (default: 0)")
    parser.add_argument("--target", default="none", help="device images to compile too, as for runq-cc, or `usual`")
    parser.add_argument("--backends", help="with commas between (default: host, and emulator if it is built)")
    parser.add_argument("--batch", type=int, default=50, help="programs in one kernel file")
    parser.add_argument("--keep", type=Path, help="gets each failure as a file of cases (default: in the build)")
    parser.add_argument("--export", type=Path, help="gets each batch as a program that runs on another machine")
    parser.add_argument("--most-failures", type=int, default=10, help="stop after so many")
    arguments = parser.parse_args()
    if arguments.kind != "cases" and not all(re.fullmatch(r"\d+:\d+", each) for each in arguments.which or [""]):
        parser.error("name the seeds, as in 0:100")
    arguments.keep = arguments.keep or arguments.build / "failed-programs"
    return arguments


def batches_of_cases(files: list[str]) -> Iterator[Batch]:
    for file in [Path(each).resolve() for each in files] or sorted(TESTS.glob("cases/*.h")):
        names = re.findall(r"^(?:CASE|CASE_GIVING|BLOCK_CASE)\((\w+)", file.read_text(), re.MULTILINE)
        yield Batch(file.stem, f'#include "{file}"\n', [Program(name, "") for name in names])


def random_batches(kind: str, ranges: list[str], size: int) -> Iterator[Batch]:
    prelude, generate = GENERATORS[kind]
    seeds = [seed for each in ranges for seed in range(*map(int, each.split(":")))]
    for start in range(0, len(seeds), size):
        programs = [Program(f"{kind}_{seed}", generate(f"{kind}_{seed}", seed)) for seed in seeds[start : start + size]]
        yield Batch(programs[0].name, prelude, programs)


def choose_backends(arguments: argparse.Namespace) -> list[str]:
    if arguments.backends:
        return str(arguments.backends).split(",")
    if (arguments.build / "tests/emulator/librunq_emulator.so").exists():
        return ["host", "emulator"]
    print("skipped: the device source does not run, since the emulator is not built")
    return ["host"]


def compare_all(batches: Iterator[Batch], settings: Settings, arguments: argparse.Namespace) -> bool:
    compared = dropped = failed = 0
    for batch in batches:
        with tempfile.TemporaryDirectory(prefix="runq-compare-") as folder:
            trial = Trial(batch, settings, Path(folder))
            sound = trial.screen()
            failures = trial.find_failures(sound)
            # Only csmith's programs may run for ever, or point to misaligned members.
            if arguments.kind != "csmith":
                failures = itertools.chain(trial.unsound_programs(), failures)
            compared += len(sound)
            dropped += len(batch.programs) - len(sound)
            for program, report in failures:
                arguments.keep.mkdir(parents=True, exist_ok=True)
                kept = arguments.keep / f"{program.name}.h"
                kept.write_text(batch.prelude + program.text)
                print(f"FAILED {program.name}\n{report.rstrip()}\n", flush=True)
                failed += 1
                if failed == arguments.most_failures:
                    print(f"Stopped after {failed} failures. They are in {arguments.keep}.")
                    return False
        print(f"{batch.name}: so far {compared} compared, {dropped} dropped and {failed} failed", flush=True)
    return compared > 0 and failed == 0


def main() -> int:
    arguments = parse_arguments()
    if arguments.kind == "csmith" and not (shutil.which("csmith") and csmith_programs.SAFE_MATH.exists()):
        print("skipped: csmith or its headers are not installed (csmith, libcsmith-dev)")
        return EXIT_SKIPPED
    settings = Settings(
        arguments.build.resolve(),
        arguments.cc,
        arguments.optimize,
        arguments.target,
        choose_backends(arguments),
        arguments.export,
    )
    if arguments.kind == "cases":
        batches = batches_of_cases(arguments.which)
    else:
        batches = random_batches(arguments.kind, arguments.which, arguments.batch)
    return 0 if compare_all(batches, settings, arguments) else 1


if __name__ == "__main__":
    sys.exit(main())
