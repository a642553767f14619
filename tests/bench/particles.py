#!/usr/bin/env python3
"""Measures particles against the same circles as Box2D 3 bodies, and at ten times the number."""

import math
import random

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
    runs = in_turn(commands, bench.rounds)
    show(
        "Box2D 3's time for 100,000 circles, over ours for as many particles",
        runs["box2d3"].seconds / runs["ours"].seconds,
    )


def size(bench: Bench) -> None:
    counts = {"one": 1, "some": 100_000, "many": 1_000_000}
    commands = {name: bench.simulate(dust(bench, count)) for name, count in counts.items()}
    runs = in_turn(commands, bench.rounds)
    show("a million particles over 100,000: time", runs["many"].seconds / runs["some"].seconds)
    added = (runs["many"].megabytes - runs["one"].megabytes) * 2**20
    show("peak bytes for each of the million, its grid and events included", added / 1e6)


if __name__ == "__main__":
    run_parts(__doc__, speed, size)
