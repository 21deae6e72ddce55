"""Random kernels with inner loops, branches, jumps and helpers, whose values differ between lanes or do not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

PRELUDE = """#include <math.h>
typedef struct pair { uint32_t word; double real; uint32_t row[2]; } pair;
static uint32_t stir(uint32_t a, uint32_t b) { if (a & 16) return a ^ b >> 3; return a * 40503u + b; }
"""
SHARED = "int n, uint32_t zero, const uint32_t *words, const double *reals, const uint32_t *nothing"
PASSED = "n, zero, words, reals, nothing"


class RoundProgram:
    """All words wrap, and all reals stay small, so nothing is undefined and no NaN arises."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.random = Random(seed)
        self.count = 0
        self.words: list[str] = []  # Places, which may vary.
        self.reals: list[str] = []
        self.steady: list[str] = []  # Places that get only what all lanes share.
        self.counters: list[str] = []
        self.offsets: list[str] = []  # Signed values that rise with the lane, or once did.
        self.offset_types = "rq_index"
        self.helpers: list[str] = []
        self.exits: list[Callable[[], str]] = []
        self.effects: list[Callable[[], str]] = []

    def new_name(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def choose(self, *forms: Callable[[], str]) -> str:
        return self.random.choice(forms)()

    def one_of(self, words: str) -> str:
        return self.random.choice(words.split())

    @contextmanager
    def scope(self) -> Iterator[None]:
        lists: list[list[Any]] = [self.words, self.reals, self.steady, self.counters, self.offsets, self.exits]
        lengths = [len(each) for each in lists]
        yield
        for each, length in zip(lists, lengths, strict=True):
            del each[length:]

    def counter(self) -> str:
        return self.random.choice([*self.counters, "n", "2"])

    def shared_word(self) -> str:
        return self.choose(
            lambda: f"words[{self.counter()} + {self.random.randrange(100)}]",
            lambda: f"(uint32_t){self.counter()}",
            lambda: self.random.choice([*self.steady, "zero"]),
            lambda: f"{self.random.getrandbits(32)}u",
        )

    def offset(self, depth: int = 2, types: str = "") -> str:
        """Of signed types, or else of those unsigned `types`. No value that has wrapped can then overflow."""
        if depth == 0:
            return f"({self.one_of(types)}){self.offset(1)}" if types else self.random.choice(self.offsets)
        inner = self.offset(depth - 1, types)
        return self.choose(
            lambda: f"({self.one_of(types or self.offset_types)}){inner}",
            lambda: f"({inner} {self.one_of('+ + -')} {self.one_of('16 32 48 5')})",
            lambda: f"({self.counter()} * {self.one_of('16 -16 3')} {self.one_of('+ + -')} {inner})",
            lambda: f"({inner} {self.one_of('/ %')} {self.one_of('16 32 48 8 2 24')})",
            lambda: f"({inner} {self.random.choice(['>> 4', '>> 2', '>> 5', '& 15', '& 31', '& 7', '& 47'])})",
        )

    def word_from_offset(self) -> str:
        at = self.offset(self.random.randrange(3), self.random.choice(["", "", "unsigned size_t"]))
        if self.random.random() < 0.7:
            return f"(uint32_t)((int64_t){at} >> {self.one_of('0 0 1 31')})"
        return f"((uint64_t){at} < WORDS ? words[{at}] : 1u)"

    def word(self, depth: int = 2) -> str:
        if depth == 0 and self.offsets and self.random.random() < 0.2:
            return self.word_from_offset()
        if depth == 0:
            return f"(uint32_t){self.random.choice(self.words)}" if self.random.random() < 0.7 else self.shared_word()
        a, b, k = self.word(depth - 1), self.word(depth - 1), self.counter()
        return self.choose(
            lambda: f"({a} {self.one_of('+ - * ^ | +')} {b})",
            lambda: f"({a} * 2654435761u >> {self.random.randrange(1, 9)})",
            lambda: f"({self.condition(depth - 1)} ? {a} : {b})",
            lambda: f"stir({a}, {b})",
            lambda: f"({a} + (i >= 0 && i + {k} < WORDS ? words[i + {k}] : 3u))",
            lambda: f"({a} & zero ? *nothing + (uint32_t)n / zero : {b})",
        )

    def real(self) -> str:
        a, b = self.random.choice(self.reals), self.random.choice(self.reals)
        return self.choose(
            lambda: f"0.5 * {a} + reals[{self.counter()}]",
            lambda: f"0.25 * ({a} - {b}) + (int)({self.word(1)} & 7)",
            lambda: f"sqrt(fabs({a} * 0.3 + {b}))",
            lambda: f"({self.condition(0)} ? {a} : 1 / (1 + {b} * {b}))",
            lambda: f"sqrt(fabs({a} - reals[words[{self.word(0)} % WORDS] % REALS]))",
        )

    def condition(self, depth: int = 1) -> str:
        forms: list[Callable[[], str]] = [
            lambda: f"({self.word(depth)} >> {self.random.randrange(8)} & {self.one_of('1 1 3 7')})",
            lambda: f"!({self.word(depth)} & {self.one_of('3 15 63')})",
            lambda: f"({self.shared_word()} & {self.one_of('1 2 6')})",
            lambda: f"({self.random.choice(self.reals)} < reals[{self.counter()}] * 3)",
        ]
        if depth > 0:
            forms.append(lambda: f"({self.condition(0)} {self.one_of('&& ||')} {self.condition(0)})")
        return self.choose(*forms)

    def test(self) -> str:
        """A whole condition, which may change a variable after a sequence point."""
        if self.random.random() < 0.15:
            return f"{self.condition()} && {self.random.choice(self.words)}++ & 1"
        return self.condition()

    def declaration(self) -> str:
        name, kind = self.new_name("v"), self.random.randrange(5)
        if kind == 0:
            text = f"{self.one_of('double float')} {name} = {self.real()};"
            self.reals.append(name)
        elif kind == 1:
            text = f"uint32_t {name} = {self.shared_word()};"
            self.steady.append(name)
        elif kind == 2:
            text = f"pair {name} = {{{self.word(1)}, {self.real()}, {{{self.shared_word()}}}}};"
            self.words += [f"{name}.word", f"{name}.row[{self.counter()} & 1]"]
            self.reals.append(f"{name}.real")
        else:
            text = f"{self.one_of('uint32_t uint32_t uint64_t uint8_t')} {name} = {self.word()};"
            self.words.append(name)
        return text

    def call(self) -> str:
        given, got = self.new_name("given"), self.new_name("got")
        count = self.choose(self.counter, lambda: f"(int)({self.word(0)} & 7)")
        return (
            f"{{ uint32_t {given} = {self.word(1)}; const pair {got} = {self.random.choice(self.helpers)}(i, {PASSED}, "
            f"{count}, (pair){{{self.word(0)}, {self.real()}}}, &{given}); {self.random.choice(self.words)} += "
            f"{got}.word ^ {got}.row[1] ^ {given}; {self.random.choice(self.reals)} = {got}.real; }}"
        )

    def loop(self, depth: int) -> str:
        k = self.new_name("k")
        end = self.choose(lambda: "n", lambda: "n - 7", lambda: "3", lambda: f"(int)({self.word(0)} & 7)")
        form = self.random.randrange(4)
        with self.scope():
            if form == 0:
                self.counters.append(k)
            self.exits += [lambda: "break;", lambda: "continue;", lambda: "continue;"]
            body = self.block(depth)
        if form == 0:
            return f"for (int {k} = 0; {k} < {end}; {k}++) {body}"
        loops = [
            f"while ({k}++ < {end}) {body}",
            f"do {body} while (++{k} < {end});",
            f"for (; {k} < {end}; {k} += 1 + {self.condition(0)} % 2) {body}",
        ]
        return f"{{ int {k} = 0; {loops[form - 1]} {self.random.choice(self.words)} += (uint32_t){k}; }}"

    def strided_loop(self, depth: int) -> str:
        k, start = self.new_name("k"), self.offset(1)
        with self.scope():
            self.offsets += [k, k]
            self.exits += [lambda: "break;", lambda: "continue;", lambda: "continue;"]
            body = self.block(depth)
        step = self.one_of("16 32 7 n 16L")
        return f"for ({self.one_of(self.offset_types)} {k} = {start}; {k} < {start} + 40; {k} += {step}) {body}"

    def tapering_loop(self) -> str:
        """All lanes have the same end, and no branch parts them."""
        k, end = self.new_name("k"), self.choose(lambda: "n * 5", lambda: f"(int)({self.shared_word()} & 63)")
        start = self.random.choice(self.offsets)
        with self.scope():
            self.offsets += [k, k]
            body = f"{self.random.choice(self.words)} += {self.word(0)}; {self.random.choice(self.steady)} += 3;"
        head = f"{self.one_of(self.offset_types)} {k} = {start} + {self.random.randrange(-9, 9)}"
        return f"for ({head}; {k} {self.one_of('< <=')} {end}; {k} += {self.one_of('16 32 7 n 1')}) {{ {body} }}"

    def offset_declaration(self) -> str:
        name = self.new_name("at")
        text = f"{self.one_of(self.offset_types)} {name} = {self.offset()};"
        if self.random.random() < 0.4:
            change = f"{self.one_of('= += -=')} {self.choose(self.offset, self.counter)}"
            text += f" if ({self.condition(0)}) {name} {change};"
        self.offsets.append(name)
        return text

    def wrapping_offset(self) -> str:
        u = self.new_name("u")
        step = f"{self.one_of('+= -=')} {self.one_of('16u 32u 48u 5u 0xffffffe0u')}"
        use = f"(uint32_t)((uint64_t){u} >> 5) + ({u} < WORDS ? words[{u}] : 1u)"
        return f"{{ unsigned {u} = {self.offset(1)}; {u} {step}; {self.random.choice(self.words)} += {use}; }}"

    def statement(self, depth: int) -> str:
        forms: list[Callable[[], str]] = [
            self.declaration,
            lambda: f"{self.random.choice(self.words)} {self.one_of('+= ^= -= +=')} {self.word()};",
            lambda: f"{self.random.choice(self.reals)} = {self.real()};",
            lambda: f"{self.random.choice(self.steady)} += {self.shared_word()} + 1;",
            lambda: f"if ({self.test()}) {self.choose(*self.exits)}",
            *self.effects,
        ]
        if depth > 0:
            forms += 2 * [
                lambda: self.loop(depth - 1),
                lambda: f"if ({self.test()}) {self.block(depth - 1)}",
                lambda: f"if ({self.test()}) {self.block(depth - 1)} else {self.block(depth - 1)}",
            ]
            forms += [self.call] if self.helpers else []
            if self.offsets:
                forms += [lambda: self.strided_loop(depth - 1), self.offset_declaration, self.wrapping_offset]
        return self.choose(*forms)

    def block(self, depth: int) -> str:
        with self.scope():
            lines = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
            if self.random.random() < 0.1:
                lines.append(self.choose(*self.exits))
        return "\n".join(["{", *lines, "}"])

    def long_loop(self, depth: int) -> str:
        with self.scope():
            self.counters.append("pass")
            self.exits += [lambda: "break;", lambda: "continue;", lambda: "continue;"]
            return f"for (int pass = 0; pass < n; pass++) {self.block(depth)}"

    def helper(self) -> str:
        name = self.new_name(f"{self.name}_helper")
        self.words, self.reals = ["with.word", "with.row[1]", "(*place)"], ["with.real"]
        self.steady, self.counters = ["steady"], []
        self.exits = [lambda: "return with;", lambda: f"return (pair){{{self.word(1)}, {self.real()}, {{1, steady}}}};"]
        body = f"for (int pass = 0; pass < count; pass++) {self.block(1)}\n{self.statement(1)}"
        self.helpers.append(name)
        head = f"static pair {name}(rq_index i, {SHARED}, int count, pair with, uint32_t *place)"
        return f"{head}\n{{\nuint32_t steady = 1;\n{body}\nwith.word += steady;\nreturn with;\n}}\n"

    def iteration(self, leave: str, *effects: Callable[[], str]) -> str:
        self.words, self.reals = ["a", "b", "row[n & 3]"], ["x", "y"]
        self.steady, self.counters = ["steady"], []
        finish = "out[i] += a ^ b ^ row[3] ^ steady; results[i] += x + y;"
        self.exits = [lambda: f"{{ {finish} {leave} }}"]
        self.effects = [lambda: f"out[({self.counter()} & 7) * ROW + ROW + i] ^= {self.word(1)};", *effects]
        start = "uint32_t a = words[i & (WORDS - 1)], b = (uint32_t)i, row[4] = {0}, steady = 5;"
        start += " double x = reals[i & (REALS - 1)]; float y = 1;"
        return (
            f"{start}\n{self.tapering_loop()}\n{self.statement(1)}\n{self.long_loop(2)}\n{self.statement(2)}\n{finish}"
        )


def generate(name: str, seed: int) -> str:
    program = RoundProgram(name, seed)
    helpers = "".join(program.helper() for _ in range(program.random.randrange(3)))
    program.offsets = ["i"]
    if seed % 3 == 2:
        program.offsets, program.offset_types = ["t", "t", "(int)t", "i"], "int int rq_index"
        body = f"const rq_index i = block.index * block.size + t;\n{program.iteration('continue;')}"
        return f"{helpers}THREAD_CASE({name})\n{{\nRQ_EACH_THREAD(block, t) {{\n{body}\n}}\n}}\n"
    body = program.iteration("return;", lambda: f"rq_combine(sum, {program.real()});")
    return f"{helpers}LOOP_CASE({name})\n{{\n{body}\n}}\n"
