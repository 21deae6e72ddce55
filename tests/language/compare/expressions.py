"""Random integer expressions that change nothing outside themselves, and are defined for every value."""

from collections.abc import Callable
from random import Random

NARROW_TYPES = ["_Bool", "char", "signed char", "unsigned char", "short"]
INTEGER_TYPES = [*NARROW_TYPES, "unsigned short", "int", "unsigned", "long", "unsigned long", "long long", "__int128"]
CONSTANTS = [
    "0",
    "1",
    "-1",
    "7",
    "'a'",
    "'\\377'",
    "255U",
    "-32768",
    "0x7fffffff",
    "0x80000000",
    "4294967296",
    "-3L",
    "~0UL",
]


class Expressions:
    """Makes expressions of the `leaves`, which the caller keeps up to date. Each can be an operand."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.leaves = ["seed"]
        self.names = 0

    def new_name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def one_of(self, words: str) -> str:
        return self.random.choice(words.split())

    def integer_type(self) -> str:
        return self.random.choice(INTEGER_TYPES)

    def leaf(self) -> str:
        return self.random.choice(self.leaves if self.random.random() < 0.8 else [f"({each})" for each in CONSTANTS])

    def integer(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.15:
            return self.leaf()

        def part() -> str:
            return self.integer(depth - 1)

        def narrow() -> str:
            return f"({self.random.choice(NARROW_TYPES)}){part()}"

        forms: list[Callable[[], str]] = [
            lambda: f"({part()} {self.one_of('& | ^ < <= == != > && || ,')} {part()})",
            lambda: f"((uint64_t){part()} {self.one_of('+ - * ^')} (long){part()})",
            lambda: f"({narrow()} {self.one_of('+ - *')} {narrow()})",
            lambda: f"({part()} {self.one_of('/ % >>')} (({part()} & 15) + 1))",
            lambda: f"({self.one_of('~ ! +')}{part()})",
            lambda: f"(({self.integer_type()}){part()})",
            lambda: f"({part()} ? {part()} : {part()})",
            lambda: f"({part()} ?: {part()})",
            lambda: f"{self.one_of('sizeof TYPE_OF')}({part()} {self.one_of('& < &&')} {part()})",
            lambda: f"{self.one_of('sizeof TYPE_OF')}({part()} ? {narrow()} : {narrow()})",
            lambda: f"_Generic({part()} | 0, int: {part()}, unsigned: {part()}, default: {part()})",
            lambda: f"(*&({self.integer_type()}){{{part()}}})",
            lambda: f"(({self.integer_type()}[]){{{part()}, [3] = {part()}, [1] = {part()}}})[{part()} & 3]",
            lambda: self.statement_expression(part),
            lambda: f"((long)({narrow()} * 0.25{self.one_of('f +0')} {self.one_of('+ - * <')} {narrow()}))",
            lambda: f"((long){self.one_of('__real__ __imag__')}({self.complex_number(depth)}))",
            lambda: f"({self.complex_number(depth - 1)} {self.one_of('== != && ||')} {self.complex_number(depth - 1)})",
            lambda: f"__builtin_{self.one_of('popcount parityl bswap16 bswap64 ffs')}({part()})",
        ]
        return self.random.choice(forms)()

    def statement_expression(self, part: Callable[[], str]) -> str:
        own = self.new_name("own")
        declared = self.random.choice([self.integer_type(), "__auto_type", f"__typeof__({self.leaf()} | 0)"])
        return f"({{ {declared} {own} = +{part()}; if ({part()}) {own} ^= {part()}; {own}; }})"

    def complex_number(self, depth: int) -> str:
        """Its parts are small whole numbers, so it is exact in a float."""
        if depth <= 0:
            return f"({self.leaf()} % 8 * 1.0{self.one_of('f +0')} + (int)({self.leaf()} & 3) * I)"
        left, right = self.complex_number(depth - 2), self.complex_number(depth - 2)
        return self.random.choice(
            [
                f"({left} {self.one_of('+ - *')} {right})",
                f"({left} {self.one_of('+ - *')} (int)({self.leaf()} & 7))",
                f"({self.one_of('- ~ conj conjf')}({left}))",
                f"({self.leaf()} ? {left} : ({self.one_of('float double')} _Complex){right})",
            ]
        )
