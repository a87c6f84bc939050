"""Random BPL programs: the manifest's functions and operators, on arguments of every kind, rank and labelling."""

import math
import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RECORDS = Path(__file__).resolve().parents[2] / "glyphs" / "bpl"
KEYS = ["a", "b", "c", "dd", "e"]
NAMES = ["i", "j", "k", "l"]
LENGTHS = [0, 1, 1, 2, 2, 2, 3, 3, 3, 4]


def numbers(least: int, most: int, mark: str = "") -> Callable[[random.Random], str]:
    return lambda rng: str(rng.randint(least, most)).replace("-", "¯") + mark


def one_of(*sources: str) -> Callable[[random.Random], str]:
    return lambda rng: rng.choice(sources)


ATOMS: dict[str, Callable[[random.Random], str]] = {
    "bit": numbers(0, 1),
    "count": numbers(0, 3),
    "whole": numbers(-3, 4),
    "boolean": one_of("$t", "$f"),
    "integer": numbers(-3, 4, "ₓ"),
    "byte": numbers(0, 4, "ₓ₁"),
    "i32": numbers(-3, 4, "ₓ₄"),
    "float": one_of("0.5", "¯1.25", "2.5", "3", "0.1", "7.75"),
    "f32": one_of("0.5ₛ", "¯1.25ₛ", "2ₛ", "1ₛ"),
    "f16": one_of("0.5ₕ", "¯1.25ₕ", "2ₕ", "1ₕ"),
    "special": one_of("∞", "¯∞", "$n", "0", "1", "1.000000000000001"),
    "complex": one_of("1j2", "0j1", "¯2j0.5", "2"),
    "ratio": one_of("1r2", "¯2r3", "5r4"),
    "character": one_of("'a'", "'b'", "'c'", "' '"),
    "key": one_of(*(f'"{key}"' for key in KEYS)),
}
KINDS = [*ATOMS, "mixed", "nested"]


@dataclass(frozen=True)
class Program:
    form: str
    """The function that is called, with its valence. Programs of one form tend to differ for one reason."""
    code: str


def spellings(folder: str, category: str) -> list[str]:
    """The glyphs of a category whose results depend on their arguments alone."""
    records = (
        tomllib.loads(path.read_text("utf-8").split("+++")[1]) for path in sorted(RECORDS.glob(f"{folder}/*.md"))
    )
    return [it["spelling"] for it in records if it["category"] == category and not it.get("effects")]


class Generator:
    def __init__(self, seed: int, functions: str | None, operators: str | None, kinds: list[str]) -> None:
        self.rng = random.Random(seed)
        self.kinds = kinds
        self.functions = [it for it in spellings("functions", "function") if functions is None or it in functions]
        self.monadic, self.dyadic = (
            [it for it in spellings("operators", f"{valence}-operator") if operators is None or it in operators]
            for valence in ("monadic", "dyadic")
        )

    def program(self) -> Program:
        form, function = self.function()
        shape = self.shape()
        y = self.array(shape)
        x = self.left_argument(shape) if self.rng.random() < 0.65 else ""
        form = f"x {form}" if x else form
        match self.rng.random():
            case chance if chance < 0.04:
                return Program(".[ ]", f"{y}.[{self.selectors()}]")
            case chance if chance < 0.10:
                return Program(f"({form} y)←", f"y←{y} ⋄ ({x}{function} y)←{self.array([])} ⋄ y")
            case _:
                return Program(form, f"{x}({function}){y}")

    def function(self) -> tuple[str, str]:
        """A function's form, and its source."""
        f = self.rng.choice(self.functions)
        chance = self.rng.random()
        if chance < 0.08:
            return f"{f}⁻¹", f"{f}⁻¹"
        if chance < 0.25 and self.monadic:
            derived = f + self.rng.choice(self.monadic)
            return derived, derived
        if chance < 0.50 and self.dyadic:
            operator = self.rng.choice(self.dyadic)
            if operator in "⍤⍠⍣⌺" or self.rng.random() < 0.2:
                return f"{f}{operator}n", f"{f}{operator}({self.small_list()})"
            return f"{f}{operator}g", f"{f}{operator}({self.rng.choice(self.functions)})"
        return f, f

    def left_argument(self, right: list[int]) -> str:
        """Most functions accept few shapes beside a given one, so those are the likeliest."""
        match self.rng.randrange(8):
            case 0 | 1:
                return f"({self.small_list()})"
            case 2:
                return f"[{self.selectors()}]"
            case 3:
                return self.array(right[:1], self.rng.choice(["bit", "boolean", "count"]))
            case _:
                return self.array(self.rng.choice([right, right, right[1:], right[:-1], right[:1], self.shape()]))

    def small_list(self) -> str:
        item = one_of("0", "0", "1", "1", "2", "2", "3", "¯1", "¯2", "1ₓ", '"i"', '"a"')
        if self.rng.random() < 0.6:
            return item(self.rng)
        return f"[{' '.join(item(self.rng) for _ in range(self.rng.randrange(4)))}]"

    def selectors(self) -> str:
        def selector() -> str:
            if self.rng.random() < 0.55:
                return self.rng.choice(["0", "0", "1", "¯1", ":", ":", "∞", "¯∞", "$n", '"a"'])
            if self.rng.random() < 0.25:
                width = self.rng.randint(1, 3)
                return f"[{' '.join(self.array([width], 'bit') for _ in range(self.rng.randint(1, 2)))}]"
            return self.array(self.shape()[:2], self.rng.choice(["bit", "bit", "bit", "key"]))

        return " ".join(selector() for _ in range(self.rng.randint(1, 3)))

    def shape(self) -> list[int]:
        return self.rng.choices(LENGTHS, k=self.rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3]))

    def array(self, shape: list[int], kind: str | None = None) -> str:
        kind = kind or self.rng.choice(self.kinds)
        if not shape and self.rng.random() < 0.7:
            return f"({self.item(kind)})"
        items = " ".join(self.item(kind) for _ in range(min(8, max(1, math.prod(shape)))))
        names = self.rng.sample(NAMES, len(shape)) if self.rng.random() < 0.15 else []
        lengths = (f'"{names[at]}":{n}' if names and self.rng.random() < 0.8 else str(n) for at, n in enumerate(shape))
        source = f"[{' '.join(lengths)}]⍴[{items}]"
        if len(shape) == 1 and shape[0] > 0 and not names:
            source = f"[{items}]"
        if shape and all(shape) and shape != [1] and self.rng.random() < 0.2:
            source = f"[{' '.join(self.keys(n) for n in shape)}]:{source}"
        return f"({source})"

    def keys(self, length: int) -> str:
        keys = self.rng.sample(KEYS[: length + self.rng.randrange(2)], length)
        keyed = self.rng.choice([0, 0.7, 1, 1, 1])
        return "[" + " ".join(f'"{key}"' if self.rng.random() < keyed else str(at) for at, key in enumerate(keys)) + "]"

    def item(self, kind: str) -> str:
        simple = [it for it in self.kinds if it in ATOMS] or ["whole"]
        if kind == "nested":
            inner = "nested" if self.rng.random() < 0.1 else self.rng.choice(simple)
            return self.array(self.shape()[:2], inner)
        return ATOMS[self.rng.choice(simple) if kind == "mixed" else kind](self.rng)
