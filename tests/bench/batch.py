#!/usr/bin/env python3
"""Measures sweeps: on one core and two, against Box2D 3, over large levels, and their memory."""

import json
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from make_families import Family, draw
from make_scenes import small
from make_tiny_scenes import TINY_FAMILIES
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


def seconds_a_run(bench: Bench, scene: str, key: str, runs: int) -> float:
    """On two cores. A sweep of a few runs is taken away, and with it loading."""

    def seconds(count: int) -> float:
        command = [str(bench.programs / "shapekit"), "batch", scene, "--any", "--jobs", "2"]
        start = time.perf_counter()
        finish([*command, "--set", f"{key}=2:8:{count}"])
        return time.perf_counter() - start

    return statistics.median((seconds(runs + 20) - seconds(20)) / runs for _ in range(bench.rounds))


def tiny_rates(bench: Bench, family: Family, seed: int) -> tuple[float, float]:
    """Steps a second on two cores, here and in Box2D 3 or else 0. Of that, only stepping counts."""
    drawn = draw(family, seed)
    scene = bench.write("tiny", drawn)
    ours = drawn.steps / seconds_a_run(bench, scene, "bodies.1.velocity.x", RUNS)
    if "box2d3" not in bench.peers:
        return ours, 0
    with ThreadPoolExecutor(2) as pool:
        done = pool.map(run, [bench.peer("box2d3", scene)] * 20)
        return ours, 2 * drawn.steps / statistics.median(each.seconds for each in done)


def tiny(bench: Bench) -> None:
    """Scenes of two to nine bodies. Figures are geometric means."""
    every = []
    for family in TINY_FAMILIES:
        rates = [tiny_rates(bench, family, seed) for seed in range(6)]
        mean = statistics.geometric_mean(ours for ours, _ in rates)
        show(f"{family.__name__}: million steps a second", mean / 1e6)
        if ratios := [ours / peer for ours, peer in rates if peer]:
            show("over Box2D 3's", statistics.geometric_mean(ratios))
            show("in the worst draw", min(ratios))
            every += ratios
    if every:
        show("all of those over Box2D 3's", statistics.geometric_mean(every))


def tiled_floor(bench: Bench, columns: int, rows: int) -> str:
    """A floor above a chequerboard, so that few tiles can be joined."""
    cells = [int(y == 0 or x % 2 == y % 2) for y in range(rows) for x in range(columns)]
    square = {"objects": [{"id": 1, "x": 0, "y": 0, "width": 16, "height": 16}]}
    size = {"tilewidth": 16, "tileheight": 16}
    tileset = size | {"firstgid": 1, "name": "set", "tiles": [{"id": 0, "objectgroup": square}]}
    layer = {"type": "tilelayer", "name": "tile", "width": columns, "height": rows, "data": cells}
    whole = {"type": "map", "orientation": "orthogonal", "width": columns, "height": rows}
    path = Path(bench.work.name) / f"floor{rows}.tmj"
    path.write_text(json.dumps(whole | size | {"tilesets": [tileset], "layers": [layer]}))
    return path.name


def tile_scenes(bench: Bench, columns: int, rows: int) -> dict[str, str]:
    start = (
        'steps: 300\nshapes: {ball: {text: "circle 0.4 0 0"}, tile: {text: "box 1 1 0 0 1 1 0"}}\n'
    )
    ball = "{name: ball, shape: ball, position: [5, 3], velocity: [5, 0], restitution: 0.5}"
    repeat = f"{{count: [{columns}, {rows}], offset: [1, -1]}}"
    tiles = f"{{name: tile, shape: tile, type: static, repeat: {repeat}}}"
    expect = 'expect: [{touch: [ball, tile]}, {inside: "*", region: [0, -9, 99, 9]}]\n'
    level = f"levels: [{{file: {tiled_floor(bench, columns, rows)}, scale: 0.0625}}]\n"
    return {
        "repeated tiles": f"{start}bodies: [{tiles}, {ball}]\n",
        "the ball first, with expectations": f"{start}bodies: [{ball}, {tiles}]\n{expect}",
        "a Tiled map": f"{start}{level}units_per_meter: 1\nbodies: [{ball}]\n",
    }


def levels(bench: Bench) -> None:
    small_ones, large_ones = tile_scenes(bench, 100, 1), tile_scenes(bench, 1000, 100)
    for what in small_ones:
        few, many = (
            seconds_a_run(bench, bench.write("tiles", scenes[what]), "bodies.ball.velocity.x", RUNS)
            for scenes in (small_ones, large_ones)
        )
        show(f"{what}: a run over 100,000 tiles, over one over 100", many / few)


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
    run_parts(__doc__, speed, tiny, levels, memory)
