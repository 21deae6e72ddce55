"""Random structs and arrays, and initialisers for them with every kind of designator and of braces left out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from expressions import Expressions


@dataclass
class Type:
    before: str  # What a declaration has before its name,
    after: str = ""  # and after it.
    parts: list[tuple[str, "Type"]] = field(default_factory=list)  # Each with its designator. A scalar has none.

    def declare(self, name: str) -> str:
        return f"{self.before} {name}{self.after}"

    def walk(self, path: str = "") -> Iterator[tuple[str, "Type"]]:
        """Everything inside, with each whole before its parts."""
        for designator, part in self.parts:
            yield path + designator, part
            yield from part.walk(path + designator)

    def scalars(self) -> list[str]:
        return [path for path, part in self.walk() if not part.parts]


class Aggregates:
    def __init__(self, expressions: Expressions, prefix: str) -> None:
        self.expressions = expressions
        self.random = expressions.random
        self.prefix = prefix
        self.definitions = ""

    def new_type(self, depth: int) -> Type:
        if depth == 0:
            return Type(self.expressions.integer_type())
        if self.random.random() < 0.4:
            item, count = self.new_type(depth - 1), self.random.randint(1, 3)
            return Type(item.before, f"[{count}]{item.after}", [(f"[{k}]", item) for k in range(count)])
        tag = f"struct {self.expressions.new_name(f'{self.prefix}_tag')}"
        parts = [(f".m{k}", self.new_member(depth)) for k in range(self.random.randint(1, 3))]
        members = " ".join(f"{part.declare(designator[1:])};" for designator, part in parts)
        attribute = self.random.choice(["", "", "", " __attribute__((aligned(16)))"])
        if not any(part.parts for _, part in parts) and self.random.random() < 0.3:
            attribute = " __attribute__((packed))"
        self.definitions += f"{tag} {{ {members} }}{attribute};\n"
        return Type(tag, "", parts)

    def new_member(self, depth: int) -> Type:
        if self.random.random() < 0.25:
            return Type(self.expressions.one_of("signed unsigned"), f" : {self.random.randint(1, 32)}")
        return self.new_type(self.random.randrange(depth))

    def initializer(self, whole: Type, value: Callable[[], str]) -> str:
        """Moves through the parts as C does: to the next one, unless a designator says where."""
        if not whole.parts:
            return value()
        parts = list(whole.walk())
        items: list[str] = []
        at = 0
        for _ in range(self.random.randint(1, 5)):
            designator = ""
            if at == len(parts) or self.random.random() < 0.4:
                at = self.random.randrange(len(parts))
                designator = f"{parts[at][0]} = "
            if self.random.random() < 0.5:
                while parts[at][1].parts:  # The braces are left out.
                    at += 1
            part = parts[at][1]
            items.append(designator + self.initializer(part, value))
            at += 1 + len(list(part.walk()))
        return f"{{{', '.join(items)}}}"
