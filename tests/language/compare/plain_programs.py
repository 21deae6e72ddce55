"""Random programs of what csmith lacks: designators, compound literals, GNU's forms, jumps, and rows of any length."""

from collections.abc import Callable
from random import Random

from aggregates import Aggregates
from expressions import CONSTANTS, Expressions

PRELUDE = "#include <complex.h>\n"


class PlainProgram:
    def __init__(self, name: str, seed: int) -> None:
        self.random = Random(seed)
        self.expressions = Expressions(self.random)
        self.aggregates = Aggregates(self.expressions, name)
        self.integer = self.expressions.integer
        self.places = ["hash"]

    def declaration(self) -> str:
        name, declared = self.expressions.new_name("v"), self.aggregates.new_type(self.random.randint(0, 3))
        storage = self.random.choice(["", "", "", "const ", "volatile ", "static const "])
        if storage.startswith("static"):
            value = self.aggregates.initializer(declared, lambda: self.random.choice(CONSTANTS))
        else:
            value = self.aggregates.initializer(declared, lambda: self.integer(1))
        text = f"{storage}{declared.declare(name)} = {value};"
        if declared.parts and self.random.random() < 0.3 and not storage:
            text = f"__typeof__({declared.declare('')}) *{name} = &({declared.declare('')}){value};"
            name = f"(*{name})"

        scalars = [name + path for path in declared.scalars()] or [name]
        self.expressions.leaves += self.random.sample(scalars, min(3, len(scalars)))
        if "const" not in storage:
            self.places += self.random.sample(scalars, min(2, len(scalars)))
        return f"{text}\nhash = mix(hash, sizeof {name});" + "".join(f" hash = mix(hash, {each});" for each in scalars)

    def assignment(self) -> str:
        place, operator = self.random.choice(self.places), self.expressions.one_of("= ^= |= += -= *=")
        if place == "hash":
            return f"hash = mix(hash, {self.integer(3)});"
        cast = "(unsigned __int128)" if operator[0] in "+-*" else ""
        return f"{place} {operator} {cast}{self.integer()};\nhash = mix(hash, {place});"

    def block(self, depth: int, first: str = "") -> str:
        leaves, places = list(self.expressions.leaves), list(self.places)
        statements = [self.statement(depth - 1) for _ in range(self.random.randint(1, 3))]
        self.expressions.leaves, self.places = leaves, places
        return "\n".join(["{" + first, *statements, "}"])

    def loop(self, depth: int) -> str:
        k, jump = self.expressions.new_name("k"), self.expressions.one_of("break continue")
        first = f" hash += ({{ if ({self.integer(1)} & 1 & {k}) {jump}; {k}; }});"
        first += f" char {k} = {self.integer(1)}; hash += {k};"
        head = f"for (int {k} = 0; {k} < ({self.integer(1)} & 3); {k} += (int[]){{1, 2}}[seed & 1])"
        return f"{head} {self.block(depth, first)}"

    def jump(self, depth: int) -> str:
        label = self.expressions.new_name("past")
        return f"{self.block(depth, f' if ({self.integer(1)} & 1) goto {label};')[:-1]}{label}:;\n}}"

    def switch(self, depth: int) -> str:
        """Each label passes the declarations of those before it."""
        text = f"switch ({self.integer()} & 7) {{\n"
        for label in self.random.sample(["case 0", "case 1 ... 3", "case 5", "default"], 3):
            text += f"{label}:;{self.block(depth)[1:-1]}{self.random.choice(['', 'break;'])}\n"
        return text + "}"

    def rows(self) -> str:
        row, p = self.expressions.new_name("row"), self.expressions.new_name("p")

        def small() -> str:
            return f"({self.integer(1)} & 1)"

        return (
            f"{{ typedef short {row}[1 + {small()} + {small()}]; {row} (*{p})[2 + {small()}] = (void *)storage;\n"
            f"{p} += {small()}; {p}[{small()}][{small()}][0] ^= (short){self.integer(1)};\n"
            f"hash = ALL(hash, sizeof *{p}, sizeof({row}), (*++{p})[1][0], *{p}[0] - storage); }}"
        )

    def statement(self, depth: int) -> str:
        forms: list[Callable[[], str]] = [self.declaration, self.assignment, self.assignment, self.rows]
        if depth > 0:
            forms += [
                lambda: f"if ({self.integer()}) {self.block(depth)} else {self.block(depth)}",
                lambda: self.loop(depth),
                lambda: self.jump(depth),
                lambda: self.switch(depth),
            ]
        return self.random.choice(forms)()


def generate(name: str, seed: int) -> str:
    program = PlainProgram(name, seed)
    body = "\n".join([program.declaration(), program.declaration(), *(program.statement(2) for _ in range(3))])
    start = "uint64_t hash = 0;\nshort storage[32] = {1, 2, 3, [9] = seed, 5, 6};"
    return f"{program.aggregates.definitions}CASE({name})\n{{\n{start}\n{body}\nreturn hash;\n}}\n"
