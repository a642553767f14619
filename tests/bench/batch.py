#!/usr/bin/env python3
"""Measures a sweep of the scene `small`: on one core and two, against Box2D 3, and its memory."""

import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from make_scenes import small
from timing import Bench, Command, run, run_parts, show

RUNS = 2000
PEER_RUNS = 200  # Spread over the same range of speeds.
SPEEDS = (15, 35)


def sweep(bench: Bench, runs: int, *words: str) -> Command:
    values = f"bodies.ball.velocity.x={SPEEDS[0]}:{SPEEDS[1]}:{runs}"
    scene = bench.write("small", small())
    return [str(bench.programs / "shapekit"), "batch", scene, "--set", values, *words]


def finish(command: Command) -> None:
    subprocess.run([*command, "--format", "jsonl"], stdout=subprocess.DEVNULL, check=True)


def our_rate(bench: Bench, jobs: int) -> float:
    """Runs a second by the clock, with starting, loading and printing."""
    command = sweep(bench, RUNS, "--jobs", str(jobs))
    start = time.perf_counter()
    finish(command)
    return RUNS / (time.perf_counter() - start)


def peer_rate(bench: Bench) -> float:
    """Runs a second on two cores, a scene to each. Only its stepping counts."""
    scene = small()
    commands = []
    for i in range(PEER_RUNS):
        speed = SPEEDS[0] + (SPEEDS[1] - SPEEDS[0]) * i / (PEER_RUNS - 1)
        bodies = [replace(b, velocity=(speed, 0)) if b.name == "ball" else b for b in scene.bodies]
        commands.append(bench.peer("box2d3", bench.write(f"v{i}", replace(scene, bodies=bodies))))
    with ThreadPoolExecutor(2) as pool:
        return 2 / statistics.mean(done.seconds for done in pool.map(run, commands))


def speed(bench: Bench) -> None:
    has_peer = "box2d3" in bench.peers
    rounds = [
        (our_rate(bench, 1), our_rate(bench, 2), peer_rate(bench) if has_peer else 0)
        for _ in range(bench.rounds)
    ]
    one, two, peer = (statistics.median(rates) for rates in zip(*rounds))
    show(f"{RUNS:,} variations of small on one core: runs a second", one)
    show("on two cores", two)
    show("two cores over one", two / one)
    if has_peer:
        show("Box2D 3 with a scene on each of two cores: runs a second", peer)
        show("ours over Box2D 3", two / peer)


def megabytes(command: Command) -> float:
    with tempfile.NamedTemporaryFile("r") as peak:
        finish(["time", "--format=%M", f"--output={peak.name}", *command])
        return int(peak.read()) / 1024


def peaks(bench: Bench, runs: int) -> dict[str, float]:
    """The runs are cut to two steps, since only their number matters."""
    out = str(Path(bench.work.name) / f"results-{runs}")
    batch = sweep(bench, runs, "--set", "steps=2", "--jobs", "2", "--out", out)
    return {
        "batch --out": megabytes(batch),
        "carrying on": megabytes(batch),
        "report": megabytes([batch[0], "report", out]),
    }


def memory(bench: Bench) -> None:
    few, many = peaks(bench, 1000), peaks(bench, 100_000)
    for what in few:
        show(f"{what}: peak MB of 100,000 runs", many[what])
        show("over that of 1,000", many[what] / few[what])


if __name__ == "__main__":
    run_parts(__doc__, speed, memory)
