#!/usr/bin/env python3
"""Steps fresh draws of each family here and in Box2D 3, and prints its time over ours.

The environment variable SEED repeats a run's draws.
"""

import os
import random
import statistics

from make_families import FAMILIES, Family, draw
from timing import Bench, in_turn

DRAWS = 3
THREADS = (1, 2)


def ratios_of(bench: Bench, family: Family, seed: int) -> list[float]:
    """For each number of threads."""
    scene = draw(family, seed)
    path = bench.write(family.__name__, scene)
    commands = {f"ours {n}": bench.simulate(path, threads=n) for n in THREADS}
    commands |= {f"peer {n}": bench.peer("box2d3", path, threads=n) for n in THREADS}
    runs = in_turn(commands, bench.rounds * (5 if len(scene.bodies) < 10 else 1))
    return [runs[f"peer {n}"].seconds / runs[f"ours {n}"].seconds for n in THREADS]


def print_row(name: str, draws: list[list[float]]) -> None:
    cells = (f"{statistics.geometric_mean(own):8.2f}{min(own):8.2f}" for own in zip(*draws))
    print(f"{name:<18}{''.join(cells)}", flush=True)


def main() -> None:
    families = {family.__name__: family for family in FAMILIES}
    bench = Bench(__doc__, list(families))
    if "box2d3" not in bench.peers:
        raise SystemExit("this benchmark needs Box2D 3")
    first = int(os.environ.get("SEED", random.randrange(1_000_000)))
    print(f"SEED={first}. The geometric mean and the worst draw, on one thread and on two:")
    every = []
    for name in bench.parts:
        draws = [ratios_of(bench, families[name], first + i) for i in range(DRAWS)]
        print_row(name, draws)
        every += draws
    print_row("all", every)


if __name__ == "__main__":
    main()
