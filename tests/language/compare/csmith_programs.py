"""Turns csmith's programs into cases. A kernel changes no variable at file scope, so those move into a struct."""

import re
import subprocess
import tempfile
from pathlib import Path

SAFE_MATH = Path("/usr/include/csmith/safe_math.h")

PRELUDE = f"""#include <float.h>
#include <limits.h>
#include <math.h>
#define STATIC static inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include "{SAFE_MATH}"
#define transparent_crc(value, name, verbose) hash = mix(hash, value)
"""

# Small programs find more in a minute, and are easier to read when they fail.
FLAGS = (
    "--concise --no-argc --max-funcs 3 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 6"
    " --max-array-dim 2 --max-array-len-per-dim 3 --max-struct-fields 6"
).split()

VARIABLE = re.compile(r"^static ([^=(\n]*\b(g_\d+)[^=\n]*) = (.*);.*\n", re.MULTILINE)
PLAIN_INTEGER = re.compile(r"(volatile )?u?int\d+_t g_\d+")


def run_csmith(seed: int) -> str:
    with tempfile.TemporaryDirectory() as folder:  # It leaves a file where it runs.
        command = ["csmith", "--seed", str(seed), *FLAGS]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def generate(name: str, seed: int) -> str:
    text, main = run_csmith(seed).split("int main (void)")
    text = text.split("static long __undefined;")[1]
    variables = VARIABLE.findall(text)
    text = VARIABLE.sub("", text)
    first_function = text.rindex("\n", 0, text.index("func_1(")) + 1
    types, functions = text[:first_function], text[first_function:]

    state = f"struct {name}_state"
    members = "".join(f"    {declaration};\n" for declaration, _, _ in variables)
    functions = re.sub(r"(?m)^(static .*?func_\d+\()", rf"\1{state} *@", functions)
    functions = re.sub(r"func_\d+\((?!struct \w+ \*@)", r"\g<0>@", functions)
    functions = re.sub(r"@(void)?\)", "state)", functions).replace("@", "state, ")
    functions = re.sub(r"\bg_\d+", r"state->\g<0>", functions)

    # No value can make such a program undefined, so the seed may change any number.
    values = "".join(f"        .{variable} = {value},\n" for _, variable, value in variables)
    seeding = "".join(f"    {variable} ^= seed;\n" for each, variable, _ in variables if PLAIN_INTEGER.fullmatch(each))
    loop_variables = "".join(re.findall(r"    int i[, jk]*;\n", main))
    checksum = re.sub(
        r" *if \(print_hash_value\).*\n", "", main.split("func_1();\n")[1].split("    platform_main_end")[0]
    )
    body = re.sub(
        r'(?<!["\w.])g_\d+(?! = )', r"state.\g<0>", f"{values}    }};\n{seeding}    func_1(&state);\n{checksum}"
    )

    case = (
        f"{types}{state} {{\n    char first;\n{members}}};\n{functions}CASE({name})\n{{\n    uint64_t hash = 0;\n"
        f"{loop_variables}    {state} state = {{\n        0,\n{body}    return hash;\n}}\n"
    )
    return re.sub(r"\n\n+", "\n", re.sub(r"\b(func_\d+|[SU]\d+)\b", rf"{name}_\1", case))
