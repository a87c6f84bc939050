#!/usr/bin/env python3
"""Times each Bee program in this folder against the same code under `gcc -O2`.

Usage: benches/bee/run.py [BURIN]

With no binary, it makes a release build. A time is the least CPU time of a whole process in a few runs, so Burin's
includes checking and compiling. It fails if two outputs differ, or if the geometric mean of the ratios misses the goal.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parent.parent
RUNS = 3
GOAL = 3.0


def main() -> int:
    burin = sys.argv[1] if len(sys.argv) > 1 else build()
    ratios = []
    print(f"{'program':<12}{'Bee':>10}{'C':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for program in sorted(FOLDER.glob("*.bee")):
            compiled = Path(scratch) / program.stem
            subprocess.run(["gcc", "-O2", program.with_suffix(".c"), "-o", compiled, "-lm"], check=True)
            bee, output = min(measure([burin, "run", str(program)]) for _ in range(RUNS))
            c, expected = min(measure([str(compiled)]) for _ in range(RUNS))
            if output != expected:
                sys.exit(f"{program.name} printed {output!r}, but C printed {expected!r}")
            ratios.append(bee / c)
            print(f"{program.stem:<12}{bee:>8.3f} s{c:>8.3f} s{bee / c:>7.2f}×")
    mean = statistics.geometric_mean(ratios)
    print(f"{'geometric mean':<32}{mean:>7.2f}×")
    return int(mean > GOAL)


def build() -> str:
    subprocess.run(["cargo", "build", "--release", "-p", "burin-cli"], cwd=ROOT, check=True)
    return str(ROOT / "target/release/burin")


def measure(command: list[str]) -> tuple[float, str]:
    """The CPU time that a command takes, and what it prints."""
    before = cpu_time()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return cpu_time() - before, output


def cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    sys.exit(main())
