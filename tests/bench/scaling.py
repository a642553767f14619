#!/usr/bin/env python3
"""Measures how cost follows the size of a scene, and what in it is idle, on one thread."""

import math
import random
import resource
import statistics
import subprocess
from dataclasses import replace

from make_scenes import Body, Scene, box, grid, many_pyramids, mixed_pile
from timing import Bench, Command, in_turn, run_parts, show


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


BALLS = """steps: {steps}
gravity: [0, 0]
shapes: {{ball: {{text: circle 0.5 0 0}}}}
bodies:
  - {{name: hero, shape: ball, position: [-5, 0], velocity: [-1, 0]}}
  - {{name: post, shape: ball, type: static, position: [-5, 5]}}
  - {{name: b, shape: ball, repeat: {{count: [{columns}, 100], offset: [2, 2]}}, {more}}}
expect: [{expect}]
"""


def balls(count: int, steps: int, more: str = "", expect: str = "") -> str:
    """One ball that moves, and `count` that soon sleep."""
    return BALLS.format(steps=steps, columns=count // 100, more=more, expect=expect)


def actions(bench: Bench) -> None:
    waiting = {
        "for a hit": "{on_hit: hero, remove: true}",
        "for a later time": "{at: 1e6, until: 2e6, force: [1, 0]}",
        "no more": "{at: 0, collides_with: [1]}",
    }
    scenes = {name: f"actions: [{action}]" for name, action in waiting.items()} | {"none": ""}
    commands = {
        name: bench.simulate(bench.write(name, balls(100_000, 6000, more)))
        for name, more in scenes.items()
    }
    runs = in_turn(commands, bench.rounds)
    for name in waiting:
        show(
            f"100,000 bodies whose actions wait {name}, over none",
            runs[name].seconds / runs["none"].seconds,
        )


def expectations(bench: Bench) -> None:
    """Times whole runs, loading included. Each `touch` stays unmet, which is the most work."""
    region = "region: [-1e4, -1e4, 1e4, 1e4]"
    kinds = {
        "a `touch` each": "{touch: ['b#N', post]}",
        "a `never_touch` each": "{never_touch: ['b#N', hero]}",
        "an `at_rest` each": "{at_rest: 'b#N'}",
        "an `inside` each": f"{{inside: 'b#N', {region}}}",
        "a glob each": "{at_rest: '?#N'}",
        "one glob over all": f"{{inside: '*', {region}}}, {{at_rest: 'b*'}}",
    }
    for name, item in kinds.items():
        commands = {}
        for count in (5_000, 50_000):
            items = dict.fromkeys(item.replace("N", str(i)) for i in range(count))
            scene = bench.write(f"expect{count}", balls(count, 600, expect=", ".join(items)))
            commands[count] = bench.simulate(scene)
        few, many = (
            statistics.median(processor_seconds(command) for _ in range(bench.rounds))
            for command in commands.values()
        )
        show(f"ten times the bodies with {name}", many / few)


def processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if '"expectations"' not in done.stdout:
        raise SystemExit(f"{' '.join(command)} failed: {done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    run_parts(__doc__, size, sleep, tiles, pairs, actions, expectations)
