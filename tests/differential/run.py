#!/usr/bin/env python3
"""Runs random programs on two BPL workers, and groups the programs on which they differ.

    tests/differential/run.py target/release/burin PATH/TO/bpl --count 20000

Some differences are meant: the manual lists where Burin departs from BasedPL. Most of those concern exact numbers, and
--kinds leaves them out. The exit status is 1 if the first worker crashed.
"""

import argparse
import json
import math
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from programs import KINDS, Generator

CRASH = "CRASH"
TIMEOUT_MS = 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("reference")
    parser.add_argument("--count", type=int, default=5000, help="how many programs to run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--functions", help="use only these function glyphs")
    parser.add_argument("--operators", help="use only these operator glyphs")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="use only these kinds of item")
    parser.add_argument("--errors", action="store_true", help="also report programs that fail with different kinds")
    parser.add_argument("--show", type=int, default=1, help="how many of each group's shortest programs to print")
    options = parser.parse_args()

    generator = Generator(options.seed, options.functions, options.operators, options.kinds)
    ours, theirs = Worker(options.binary), Worker(options.reference)
    groups: dict[tuple[str, str], list[tuple[str, Outcome, Outcome]]] = defaultdict(list)
    values = 0
    for _ in range(options.count):
        program = generator.program()
        a, b = ours.run(program.code), theirs.run(program.code)
        values += b.error is None
        if how := difference(a, b, options.errors):
            groups[program.form, how].append((program.code, a, b))

    for (form, how), found in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"{len(found)} of {form}: {how}")
        for code, a, b in sorted(found, key=lambda it: len(it[0]))[: options.show]:
            print(f"    {code}\n      ours   {a}\n      theirs {b}")
    differing = sum(len(found) for found in groups.values())
    print(f"{differing} of {options.count} programs differ, in {len(groups)} groups. The reference ran {values}.")
    return int(any(how.startswith(CRASH) for _, how in groups))


@dataclass(frozen=True)
class Outcome:
    error: str | None
    text: str
    """The display, or the error's message."""
    value: Any = None

    def __str__(self) -> str:
        return (f"{self.error}: " if self.error else "") + self.text.replace("\n", "⏎")[:160]


class Worker:
    def __init__(self, binary: str) -> None:
        self.binary = binary
        self.process = self.start()

    def start(self) -> "subprocess.Popen[str]":
        pipe = subprocess.PIPE
        return subprocess.Popen([self.binary, "--worker"], stdin=pipe, stdout=pipe, encoding="utf-8")

    def run(self, code: str) -> Outcome:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"code": code, "timeout_ms": TIMEOUT_MS}), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if not reply:
            status = self.process.wait()
            self.process = self.start()
            return Outcome(CRASH, f"exit status {status}")
        result = json.loads(reply)["result"]
        if error := result["error"]:
            return Outcome(error["kind"], error["message"])
        return Outcome(None, "\n".join(event["data"]["text/plain"] for event in result["output"]), result["value"])


def difference(a: Outcome, b: Outcome, errors: bool) -> str | None:
    """The first way in which two outcomes differ."""
    if a.error or b.error:
        excused = a.error == b.error or (a.error and b.error and not errors)
        if b.error == CRASH or (excused and a.error != CRASH):
            return None
        return f"{a.error or 'a value'} for {b.error or 'a value'}"
    if how := value_difference(a.value, b.value):
        return how
    return "display" if a.value == b.value and a.text != b.text else None


def value_difference(a: Any, b: Any) -> str | None:
    if b is None:  # The reference has no encoding for a part of a complex number that isn't finite.
        return None
    if type(a) is not type(b) or (isinstance(a, dict) and ("shape" in a) != ("shape" in b)):
        return "kind"
    if isinstance(a, float):
        return None if math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9) else "items"
    if isinstance(a, list):
        return next(filter(None, map(value_difference, a, b)), None)
    if not isinstance(a, dict):
        return None if a == b else "items"
    if "shape" not in a:
        return value_difference([*a.values()], [*b.values()]) if a.keys() == b.keys() else "kind"
    labels = (field for field in ("shape", "axis_keys", "axis_names") if a.get(field) != b.get(field))
    prototype = value_difference(a["prototype"], b["prototype"]) and "prototype"
    return next(labels, None) or value_difference(a["data"], b["data"]) or prototype


if __name__ == "__main__":
    sys.exit(main())
