#!/usr/bin/env python3
"""Steps the six speed scenes in shapekit and in each peer that is built, and prints the ratios."""

import statistics

from make_scenes import SPEED_SCENES
from timing import Bench, Run, in_turn


def measure(bench: Bench, scene: str, rounds: int) -> dict[str, Run]:
    commands = {"ours": bench.simulate(scene), "ours x2": bench.simulate(scene, threads=2)}
    commands |= {name: bench.peer(name, scene) for name in bench.peers}
    if "box2d3" in bench.peers:
        commands["box2d3 x2"] = bench.peer("box2d3", scene, threads=2)
    return in_turn(commands, rounds)


def ratio(runs: dict[str, Run], name: str) -> float:
    """A peer's time over ours on as many threads; for our second thread, what it gains."""
    if name == "ours x2":
        return runs["ours"].seconds / runs[name].seconds
    return runs[name].seconds / runs["ours x2" if name.endswith("x2") else "ours"].seconds


def main() -> None:
    scenes = {build.__name__: build for build in SPEED_SCENES}
    bench = Bench(__doc__, list(scenes))
    print("x2 is on two threads. A peer's ratio is its time over ours; above 1, we are faster.")
    print(f"{'scene':<15}{'engine':<11}{'ms':>9}{'ratio':>7}{'peak MB':>9}")
    results = []
    for part in bench.parts:
        rounds = bench.rounds * (15 if part == "small" else 1)  # It lasts milliseconds.
        runs = measure(bench, bench.write(part, scenes[part]()), rounds)
        for name, run in runs.items():
            figures = f"{1000 * run.seconds:9.1f}{ratio(runs, name):7.2f}{run.megabytes:9.1f}"
            print(f"{part:<15}{name:<11}{figures}", flush=True)
        results.append(runs)
    for name in list(results[0])[1:]:
        mean = statistics.geometric_mean(ratio(runs, name) for runs in results)
        print(f"{'geometric mean':<15}{name:<11}{'':9}{mean:7.2f}")


if __name__ == "__main__":
    main()
