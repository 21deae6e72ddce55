#!/usr/bin/env python3
"""Compares kernels in vector rounds with the same kernels unoptimised, where they have none, bit for bit."""

import argparse
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import round_programs

ROUNDS = Path(__file__).resolve().parent.parent / "rounds"
RUNQ_HEADERS = ROUNDS.parents[2] / "core/include"
EXIT_SKIPPED = 77
BATCH = 10


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", nargs="?", default=str(ROUNDS / "cases.h"), help="seeds as FIRST:END, or cases")
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build tree or an installation")
    parser.add_argument("--cc", default="cc", help="the C compiler")
    return parser.parse_args()


def build_and_run(text: str, cases: list[tuple[str, str]], folder: Path, build: Path, cc: str) -> bool:
    (folder / "cases.rq.c").write_text(f'#include <runq/kernel.h>\n#include "round_case.h"\n{text}')
    (folder / "list.h").write_text("".join(f"COMPARE({kind}, {name})\n" for kind, name in cases))
    (folder / "main.c").write_text((ROUNDS / "main.c.in").read_text())
    flags = ["-w", f"-I{ROUNDS}"]
    runq_cc = [str(build / "bin/runq-cc"), *flags, "--target=none", "--fp=strict", "-c", "cases.rq.c"]
    libraries = next(build.glob("lib*/**/librunq.so")).parent
    linking = ["plain/cases.o", "spread/cases.o", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lrunq", "-lm"]
    commands = [
        ["mkdir", "plain", "spread"],
        [*runq_cc, "--prefix=plain_", "-O0", "-o", "plain/cases.o"],
        [*runq_cc, "--prefix=spread_", "-g1", "-O3", "-o", "spread/cases.o"],
        [*shlex.split(cc), *flags, "-I.", f"-I{RUNQ_HEADERS}", "main.c", *linking, "-o", "program"],
        ["./program"],
    ]
    return all(subprocess.run(each, cwd=folder, env=os.environ | {"CC": cc}).returncode == 0 for each in commands)


def compare(text: str, arguments: argparse.Namespace, kept_name: str) -> dict[tuple[str, str], bool] | None:
    """Returns for each loop kernel whether it has a round, as its debugging information tells. None on failure."""
    cases = re.findall(r"^([A-Z]+_CASE)\((\w+)", text, re.MULTILINE)
    with tempfile.TemporaryDirectory(prefix="runq-rounds-") as name:
        folder = Path(name)
        if not build_and_run(text, cases, folder, arguments.build.resolve(), arguments.cc):
            kept = arguments.build / "failed-programs" / kept_name
            kept.parent.mkdir(exist_ok=True)
            kept.write_text(text)
            print(f"FAILED: the cases are in {kept}", flush=True)
            return None
        code = (folder / "spread/cases.o").read_bytes()
    loops = [case for case in cases if case[0] != "THREAD_CASE"]
    return {case: f"rq_vector_round_of_{case[1]}\0".encode() in code for case in loops}


def compare_cases(arguments: argparse.Namespace) -> bool:
    rounds = compare(Path(arguments.which).read_text(), arguments, "rounds.h")
    wrong = [name for (kind, name), has_round in (rounds or {}).items() if has_round == (kind == "SCALAR_CASE")]
    for name in wrong:
        print(f"FAILED: {name} has a round where it should not, or the reverse")
    return rounds is not None and not wrong


def compare_random(arguments: argparse.Namespace) -> bool:
    seeds = range(*map(int, arguments.which.split(":")))
    failed = spread = loops = 0
    for start in range(0, len(seeds), BATCH):
        programs = [round_programs.generate(f"round_{seed}", seed) for seed in seeds[start : start + BATCH]]
        rounds = compare(round_programs.PRELUDE + "".join(programs), arguments, f"round_{seeds[start]}.h")
        failed += rounds is None
        loops += len(rounds or {})
        spread += sum((rounds or {}).values())
        print(f"so far {spread} of {loops} loop kernels have rounds, and {failed} batches failed", flush=True)
    return failed == 0 and spread > 0


def main() -> int:
    arguments = parse_arguments()
    if platform.machine() != "x86_64" or not {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()):
        print("skipped: this processor runs no vector rounds")
        return EXIT_SKIPPED
    is_random = re.fullmatch(r"\d+:\d+", arguments.which)
    return 0 if (compare_random if is_random else compare_cases)(arguments) else 1


if __name__ == "__main__":
    sys.exit(main())
