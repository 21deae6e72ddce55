#!/usr/bin/env python3
"""Fails if the machine code of an AMD image goes on from a write-back of the L2 cache without waiting for it.

A fence writes the cache back so that other blocks, or the host, see what came before it. The write-back takes time, and
AMD's memory model wants it awaited before the store or the atomic that tells them to look. The rule here is stricter,
and so needs no knowledge of the kernels: the wait comes before any store, atomic, barrier or jump.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FUNCTION = re.compile(r"[0-9a-f]+ <(.+)>:")
# A block's barrier on gfx12 has a global_wb too, but of a scope that stops short of the L2 cache.
WRITE_BACK = re.compile(r"buffer_wbl2\b|global_wb scope:SCOPE_(DEV|SYS)")
WAIT = re.compile(r"s_waitcnt\b.*\bvmcnt\(0\)|s_wait_storecnt(_dscnt)? 0x0$")
TOO_LATE = re.compile(r"(global|flat|buffer)_(store|atomic)|s_(c?branch|setpc|swappc|barrier|endpgm)")


@dataclass
class WriteBack:
    """One write-back, and the first instruction that should have come after its wait, if there is one."""

    function: str
    overtaken_by: str | None


def read_functions(listing: str) -> dict[str, list[str]]:
    """The instructions of each function in llvm-objdump's output."""
    functions: dict[str, list[str]] = {}
    instructions: list[str] = []
    for line in listing.splitlines():
        if heading := FUNCTION.match(line):
            instructions = functions.setdefault(heading[1], [])
        else:
            instructions.append(line.partition("//")[0].strip())
    return functions


def first_before_wait(instructions: list[str]) -> str | None:
    """The first instruction that is too late for a wait, or None if a wait comes before it."""
    for instruction in instructions:
        if WAIT.match(instruction):
            return None
        if TOO_LATE.match(instruction):
            return instruction
    return "the end of the function"


def find_write_backs(listing: str) -> Iterator[WriteBack]:
    """Every write-back in llvm-objdump's output."""
    for function, instructions in read_functions(listing).items():
        for index, instruction in enumerate(instructions):
            if WRITE_BACK.match(instruction):
                yield WriteBack(function, first_before_wait(instructions[index + 1 :]))


def check_image(objdump: str, image: Path) -> bool:
    """Reports on one image, and tells whether it has write-backs and awaits them all."""
    listing = subprocess.run([objdump, "-d", image], check=True, stdout=subprocess.PIPE, text=True).stdout
    found = list(find_write_backs(listing))
    faults = [write_back for write_back in found if write_back.overtaken_by]
    for fault in faults:
        print(f"{image.name}: {fault.function}: a write-back is not awaited before {fault.overtaken_by}")
    if found:
        print(f"{image.name}: {len(found) - len(faults)} of {len(found)} write-backs are awaited")
    else:
        print(f"{image.name}: there is no write-back to check")
    return bool(found) and not faults


def main() -> int:
    """Checks the images that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objdump", default="llvm-objdump", help="one that knows the images' processors")
    parser.add_argument("images", nargs="+", type=Path, help="code objects, each with a reduction or a grid barrier")
    arguments = parser.parse_args()
    verdicts = [check_image(arguments.objdump, image) for image in arguments.images]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
