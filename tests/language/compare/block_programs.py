"""Random block kernels that keep the rules. No thread touches an item that another writes in the same loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

from expressions import Expressions

HELPERS = """#include <complex.h>
static void stir_in(uint64_t *place, uint64_t value) { *place = mix(*place, value); }
static uint64_t *same_place(uint64_t *place) { return place; }
static void stir_all(rq_block block, uint64_t *tile, uint64_t by)
{
    RQ_EACH_THREAD(block, t) stir_in(tile + t, by + t);
}
static uint64_t read_all(const uint64_t *tile)
{
    uint64_t hash = 0;
    for (int k = 0; k < BLOCK_SIZE; k++) stir_in(&hash, tile[k]);
    return hash;
}
"""
PRELUDE = "#define BLOCK_SIZE 40\n" + HELPERS
PACKED_PRELUDE = "#define BLOCK_SIZE 12\n" + HELPERS

OUTER = ["a", "b.row[0]", "b.row[1]"]
PRIVATE = ["RQ_MINE(p, t)", "RQ_MINE(q, t)"]


class BlockProgram:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.expressions = Expressions(self.random)
        self.expressions.leaves += OUTER

    @contextmanager
    def reading(self, *leaves: str) -> Iterator[None]:
        self.expressions.leaves += leaves * 2
        yield
        del self.expressions.leaves[-2 * len(leaves) :]

    def any_item(self) -> str:
        return f"tile[(uint64_t){self.expressions.leaf()} % BLOCK_SIZE]"

    def change(self, place: str) -> str:
        value = f"(uint64_t){self.expressions.integer()}"
        forms = [f"{place} += {value};", f"({place}) ^= {value};", f"stir_in(&{place}, {value});"]
        return self.random.choice([*forms, f"*same_place(&{place}) -= {value};", f"if ({value} & 1) {place}++;"])

    def thread_loop(self) -> str:
        writes_tile = self.random.random() < 0.5
        mine = self.random.choice(["tile[t]", "tile[block.size - 1 - t]", "alias[(t + 7) % BLOCK_SIZE]"])
        with self.reading("t", "own", *PRIVATE), self.reading(mine if writes_tile else self.any_item()):
            places = [mine, "own", *PRIVATE] if writes_tile else ["own", *PRIVATE]
            lines = [self.change(self.random.choice(places)) for _ in range(2)]
            lines += [f"if ({self.expressions.integer(1)} & 1) continue;", self.change(places[0 if writes_tile else 1])]
        body = " ".join(["{ uint64_t own = t;", *lines, "}"])
        if self.random.random() < 0.3:
            return f"RQ_EACH_THREAD_NOWAIT(block, t) {body}\nrq_block_barrier(block);"
        return f"RQ_EACH_THREAD(block, t) {body}"

    def index_loop(self) -> str:
        first, end = f"(int)({self.expressions.leaf()} & 7)", f"(int)({self.any_item()} % BLOCK_SIZE)"
        with self.reading("i", "tile[i]"):
            return f"RQ_EACH_INDEX(block, i, {first}, {end}) {{ {self.change('tile[i]')} }}"

    def once(self) -> str:
        with self.reading(self.any_item()):
            return f"RQ_ONCE(block) {{ {self.change(f'tile[{self.random.randrange(3)}]')} }}"

    def outer_change(self) -> str:
        with self.reading(self.any_item(), "tile[0]"):
            return self.change(self.random.choice(OUTER))

    def block(self, depth: int) -> str:
        return "\n".join(["{", *(self.statement(depth - 1) for _ in range(self.random.randint(1, 3))), "}"])

    def statement(self, depth: int) -> str:
        one_of, k = self.expressions.one_of, self.expressions.new_name("k")
        forms: list[Callable[[], str]] = [
            self.thread_loop,
            self.thread_loop,
            self.index_loop,
            self.once,
            self.outer_change,
            lambda: f"a ^= rq_block_{one_of('sum min max any all scan')}(block, {one_of('p q')});",
            lambda: f"a += rq_block_broadcast(block, {one_of('p q')}, {self.any_item()} % 100);",
            lambda: f"stir_all(block, {one_of('tile alias')}, {self.any_item()});",
        ]
        if depth > 0:
            forms += [
                lambda: f"if ({self.any_item()} & 1) {self.block(depth)} else {self.block(depth)}",
                lambda: f"for (int {k} = 0; {k} < 3 && {self.any_item()} & 6; {k}++) {self.block(depth)}",
                lambda: f"switch (tile[1] & 3) {{ case 0: {self.block(depth)} case 1: {self.block(depth)} }}",
                lambda: f"if ({self.any_item()} & 1) goto {k};\n{self.block(depth)}\n{k}:;",
            ]
        return self.random.choice(forms)()


def generate(name: str, seed: int) -> str:
    program = BlockProgram(seed)
    body = "\n".join(program.statement(2) for _ in range(4))
    return f"""BLOCK_CASE({name})
{{
RQ_PRIVATE(uint64_t, p);
RQ_PRIVATE(uint64_t, q);
uint64_t a = seed, *const alias = tile;
struct {{ uint64_t row[2]; }} b = {{{{1, 2}}}};
RQ_EACH_THREAD(block, t) tile[t] = mix(seed, t), RQ_MINE(p, t) = t, RQ_MINE(q, t) = seed - t;
{body}
a ^= rq_block_sum(block, p);
a += rq_block_sum(block, q);
return ALL(a, b.row[0], b.row[1], read_all(tile));
}}
"""
