"""
Random expressions whose value depends on the order of their calls and reads.

Each is written twice: whole, for the kernel, and as one statement for each step in runq's order.
"""

from collections.abc import Callable
from random import Random

PRELUDE = """typedef struct order_state { uint32_t x, row[4]; } order_state;
typedef struct order_pair { uint32_t first, second; } order_pair;
static uint32_t stir(order_state *s, uint32_t by) { s->x = s->x * 31 + by; return s->row[s->x >> 3 & 3] += s->x; }
static uint32_t weigh(uint32_t a, uint32_t b, uint32_t c) { return a + 3 * b + 7 * c; }
static uint32_t weigh_pair(order_pair p) { return p.first + 5 * p.second; }
static uint32_t *place_in(order_state *s, uint32_t k) { return &s->row[stir(s, k) & 3]; }
"""


class OrderProgram:
    """Each method returns the whole expression, and the variable in which the steps leave its value."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.steps: list[str] = []

    def step(self, value: str, declared: str = "uint32_t ") -> str:
        name = f"t{len(self.steps)}"
        self.steps.append(f"{declared}{name} = {value};")
        return name

    def apply(self, form: str, depth: int) -> tuple[str, str]:
        parts = [self.expression(depth - 1) for _ in range(form.count("%s"))]
        return form % tuple(whole for whole, _ in parts), self.step(form % tuple(value for _, value in parts))

    def branch(self, result: str, depth: int) -> str:
        self.steps.append("{")
        whole, value = self.expression(depth - 1)
        self.steps.append(f"{result} = {value}; }}")
        return whole

    def conditional(self, depth: int) -> tuple[str, str]:
        (condition, chosen), result = self.expression(depth - 1), self.step("0")
        self.steps.append(f"if ({chosen} & 1)")
        first = self.branch(result, depth)
        self.steps.append("else")
        return f"({condition} & 1 ? {first} : {self.branch(result, depth)})", result

    def logic(self, depth: int) -> tuple[str, str]:
        (left, chosen), result = self.expression(depth - 1), self.step("0")
        self.steps.append(f"if ({chosen} & 1)")
        return f"(uint32_t)({left} & 1 && {self.branch(result, depth)})", self.step(f"{result} != 0")

    def expression(self, depth: int) -> tuple[str, str]:
        if depth == 0:
            return self.apply(self.random.choice(["s.x", "p->x", "s.row[1]", "stir(&s, 1)", "stir(p, 2)", "9U"]), 0)
        forms = [
            f"(%s {self.random.choice('+-*^')} %s)",
            "(uint32_t)(%s < %s)",
            "(%s >> (%s & 7))",
            "(%s, %s)",
            "stir(p, %s)",
            "weigh(%s, %s, %s)",
            "(*weigh)(%s, 1, %s)",
            "s.row[%s & 3]",
            "*place_in(p, %s)",
            "weigh_pair((order_pair){%s, %s})",
            "weigh_pair((order_pair){.second = %s, .first = %s})",
            "((uint32_t[]){%s, %s})[%s & 1]",
            "({ %s; %s; })",
        ]
        makers: list[Callable[[int], tuple[str, str]]] = [self.conditional, self.logic]
        if self.random.random() < 0.15:
            return self.random.choice(makers)(depth)
        return self.apply(self.random.choice(forms).replace("%s", "(%s)"), self.random.randint(1, depth))

    def assignment(self) -> str:
        right, value = self.expression(3)
        index, chosen = self.expression(1)
        place = self.random.choice(["s.row[(%s) & 3]", "*place_in(p, %s)"])
        operator = self.random.choice(["=", "+=", "^="])
        self.steps.append(f"*{self.step('&' + place % chosen, 'uint32_t *')} {operator} {value};")
        return f"{place % index} {operator} {right};"


def generate(name: str, seed: int) -> str:
    program = OrderProgram(seed)
    statements = [program.assignment() for _ in range(4)]

    def body(lines: list[str]) -> str:
        start = "order_state s = {seed, {1, 2, 3, 4}}, *p = &s;"
        return "\n".join(["{", start, *lines, "return ALL(s.x, s.row[0], s.row[1], s.row[2], s.row[3]);", "}\n"])

    return (
        f"static uint64_t {name}_in_steps(int64_t seed)\n{body(program.steps)}"
        f"CASE_GIVING({name}, {name}_in_steps(seed))\n{body(statements)}"
    )
