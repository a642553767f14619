#!/usr/bin/env python3
"""Measures how cost follows the size of a scene, its sleep and its static bodies, on one thread."""

import math
import random
from dataclasses import replace

from make_scenes import Body, Scene, box, grid, many_pyramids, mixed_pile
from timing import Bench, in_turn, run_parts, show


def size(bench: Bench) -> None:
    one = many_pyramids()
    copies = [
        replace(
            body, name=f"{body.name}_{i}", position=(body.position[0] + 250 * i, body.position[1])
        )
        for i in range(10)
        for body in one.bodies
    ]
    scenes = {"one": one, "ten": replace(one, bodies=copies)}
    commands = {name: bench.simulate(bench.write(name, scene)) for name, scene in scenes.items()}
    runs = in_turn(commands, bench.rounds)
    show("ten times the bodies of many_pyramids: time", runs["ten"].seconds / runs["one"].seconds)
    show("and peak memory", runs["ten"].megabytes / runs["one"].megabytes)


def sleep(bench: Bench) -> None:
    """A settled step costs what a long run takes beyond a short one."""
    scene = bench.write("sleep", many_pyramids())
    asleep = ("--set", "sleep=true", "--steps")
    runs = in_turn(
        {
            "awake": bench.simulate(scene, "--steps", "100"),
            "short": bench.simulate(scene, *asleep, "100"),
            "long": bench.simulate(scene, *asleep, "10000100"),
        },
        bench.rounds,
    )
    settled = (runs["long"].seconds - runs["short"].seconds) / 1e7
    show(
        "a settled step of many_pyramids, in percent of an awake one",
        100 * settled / (runs["awake"].seconds / 100),
    )


def tiles(bench: Bench) -> None:
    """Fifty bodies slide and bounce along the top of a level, or over just the tiles they reach."""
    shapes = mixed_pile().shapes | {"tile": box(1, 1)}
    kinds = [name for name in shapes if name not in ("bin", "tile")]
    movers = [
        Body(
            f"m{i}",
            kinds[i % len(kinds)],
            position=(2 * i - 60, 52),
            velocity=(4, 0),
            restitution=0.5,
        )
        for i in range(50)
    ]
    level = [Body(f"t{i}", "tile", "static", at) for i, at in enumerate(grid(1000, 100, 1))]
    reached = [tile for tile in level if abs(tile.position[0]) < 100 and tile.position[1] > 49]
    commands = {
        name: bench.simulate(bench.write(name, Scene(600, shapes, bodies + movers)))
        for name, bodies in (("all", level), ("reached", reached))
    }
    runs = in_turn(commands, bench.rounds)
    show(
        "50 movers on 100,000 static tiles, over the same on 200",
        runs["all"].seconds / runs["reached"].seconds,
    )


def pairs(bench: Bench) -> None:
    if "box2d3" not in bench.peers:
        return
    shapes = {name: text for name, text in mixed_pile().shapes.items() if name != "bin"}
    kinds = list(shapes)
    draw = random.Random(1).random
    bodies = [
        Body(
            f"b{i}",
            kinds[int(draw() * len(kinds))],
            position=(316 * draw(), 316 * draw()),
            angle=math.tau * draw(),
        )
        for i in range(100_000)
    ]
    scene = bench.write("pairs", Scene(1, shapes, bodies))
    commands = {
        "ours": bench.tool("collide", scene, "--threads", "1"),
        "box2d3": bench.peer("box2d3", scene),
    }
    runs = in_turn(commands, bench.rounds)
    found = len(runs["ours"].report["pairs"])
    show(
        f"collide finds {found:,} pairs among 100,000 bodies, over Box2D 3's first step",
        runs["ours"].seconds / runs["box2d3"].seconds,
    )


if __name__ == "__main__":
    run_parts(__doc__, size, sleep, tiles, pairs)
