#!/usr/bin/env python3
"""Measures particles against Box2D 3's bodies, and how their cost grows with their number."""

import math
import random
import statistics

from make_scenes import NO_GRAVITY, Body, Scene, circle
from timing import Bench, in_turn, run_parts, show

STEPS = 60
RADIUS = 0.05
SPEED = 2
PER_SQUARE_METRE = 10


def side_for(count: int) -> float:
    return math.sqrt(count / PER_SQUARE_METRE)


def dust_scene(count: int) -> str:
    side = side_for(count)
    return f"""\
version: 1
gravity: [0, 0]
steps: {STEPS}
emitters:
  - {{name: dust, region: [0, 0, {side}, {side}], count: {count}, radius: {RADIUS}, speed: {SPEED}}}
"""


def dust(bench: Bench, count: int) -> str:
    return bench.write(f"dust{count}", dust_scene(count))


def circles(bench: Bench, count: int) -> str:
    """Like the particles, they are spread evenly, go every way, and bounce without loss."""
    draw = random.Random(1).random
    side = side_for(count)
    angles = [math.tau * draw() for _ in range(count)]
    bodies = [
        Body(
            f"b{i}",
            "speck",
            position=(side * draw(), side * draw()),
            velocity=(SPEED * math.cos(angle), SPEED * math.sin(angle)),
            friction=0,
            restitution=1,
        )
        for i, angle in enumerate(angles)
    ]
    return bench.write("circles", Scene(STEPS, {"speck": circle(RADIUS)}, bodies, NO_GRAVITY))


def speed(bench: Bench) -> None:
    if "box2d3" not in bench.peers:
        return
    commands = {
        "ours": bench.simulate(dust(bench, 100_000)),
        "box2d3": bench.peer("box2d3", circles(bench, 100_000)),
    }
    rounds = [in_turn(commands, 1) for _ in range(bench.rounds)]
    ratios = [runs["box2d3"].seconds / runs["ours"].seconds for runs in rounds]
    what = "Box2D 3's time for 100,000 circles, over ours for as many particles"
    show(what, statistics.median(ratios))
    show("  in the worst round", min(ratios))


def size(bench: Bench) -> None:
    counts = {"one": 1, "some": 100_000, "many": 1_000_000}
    commands = {name: bench.simulate(dust(bench, count)) for name, count in counts.items()}
    runs = in_turn(commands, bench.rounds)
    show("a million particles over 100,000: time", runs["many"].seconds / runs["some"].seconds)
    added = (runs["many"].megabytes - runs["one"].megabytes) * 2**20
    show("peak bytes for each of the million, its grid and events included", added / 1e6)


def others_among(count: int) -> dict[str, str]:
    """Emitters to add to `count` of dust. Each gives a number in step with that."""
    side = side_for(count)
    everywhere = f"region: [0, 0, {side}, {side}]"
    gun = f"position: [0, {side / 2}], per_second: {count // 10}"
    return {
        "a fast fan of light shots": f"{gun}, speed: 300, spread: 1, mass: 1e-5, reaction: vanish",
        "a fast jet": f"{gun}, speed: 100, spread: 0.02, lifetime: 0.5, mass: 1e-3",
        "fast rain": f"{everywhere}, count: {count // 50}, angle: -1.3, speed: 200, mass: 1e-4",
        "a few huge ones": f"{everywhere}, count: {count // 5000}, radius: 5, mass: 100, speed: 2",
        "many large ones": f"{everywhere}, count: {count // 50}, radius: 0.5, mass: 1, speed: 5",
    }


def mixes(bench: Bench) -> None:
    for name in others_among(0):
        commands = {}
        for count in (10_000, 100_000):
            scene = dust_scene(count) + f"  - {{name: other, {others_among(count)[name]}}}\n"
            commands[str(count)] = bench.simulate(bench.write(f"mix{count}", scene))
        runs = in_turn(commands, bench.rounds)
        ratio = runs["100000"].seconds / runs["10000"].seconds
        show(f"100,000 over 10,000, with {name} among them: time", ratio)
        many, few = (runs[count].report["summary"]["begin"] for count in ("100000", "10000"))
        show("  hits", many / few)


HOLLOWS = {
    "a valley": "terrain: {points: [[-10, 5], [0, 0], [10, 5]]}",
    "a funnel": "terrain: {points: [[-2, 9], [0, 0], [2, 9]]}",
    "a tray": "terrain: {points: [[-3, 9], [-2, 0], [2, 0], [3, 9]]}",
    "a map's pit": "view: map\nterrain: {heights: [[5, 5, 5], [5, 0, 5], [5, 5, 5]], cell: 6,"
    " origin: [-6, 0]}",
}


def show_growth(bench: Bench, what: str, scenes: list[str], work: int) -> None:
    """The second scene has `work` times the particles times steps of the first."""
    small, large = (bench.simulate(bench.write(f"hollow{i}", scenes[i])) for i in (0, 1))
    runs = in_turn({"small": small, "large": large}, bench.rounds)
    show(what, runs["large"].seconds / runs["small"].seconds / work)


def hollows(bench: Bench) -> None:
    print("The cost of a particle's step with four times as many gathered, over that before:")
    for name, ground in HOLLOWS.items():
        for restitution in (0, 0.3, 0.8):
            emitter = f"name: p, position: [0, 6], speed: 3, spread: 6, restitution: {restitution}"
            scene = f"{ground}\nemitters: [{{{emitter}, %s}}]\nduration: %d\n"
            where = f"{name}, restitution {restitution}"
            fountains = [scene % ("per_second: 20", seconds) for seconds in (10, 40)]
            show_growth(bench, f"  fountain, {where}", fountains, 16)
            shots = [scene % (f"count: {count}", 5) for count in (1000, 4000)]
            show_growth(bench, f"  one shot, {where}", shots, 4)


if __name__ == "__main__":
    run_parts(__doc__, speed, size, mixes, hollows)
