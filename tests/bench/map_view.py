#!/usr/bin/env python3
"""Measures what bodies that sleep add to a step of the map view, and what hills add."""

import json
import math
from typing import Any

from timing import Bench, in_turn, run_parts, show

IDLE = 100_000
SETTLING_STEPS = 120
STEPS = 1_000_000
SHAPES = {"crate": {"text": "box 1 1 0 0 1 1 0"}}
MOVER = {"shape": "crate", "position": [-9, -9], "velocity": [-0.1, 0], "friction": 0}

Keys = dict[str, Any]


def crate(x: float, y: float, **keys: Any) -> Keys:
    return {"shape": "crate", "position": [x, y], **keys}


def spots(count: int) -> list[tuple[int, int]]:
    side = math.isqrt(count)
    return [(4 * (i % side), 4 * (i // side)) for i in range(count)]


def step_seconds(bench: Bench, bodies: list[Keys], steps: int, **keys: Any) -> float:
    """The time of a step once the bodies have settled: a long run less a short one."""
    commands = {}
    for name, total in {"short": SETTLING_STEPS, "long": SETTLING_STEPS + steps}.items():
        scene = {"view": "map", "steps": total, "shapes": SHAPES, "bodies": bodies, **keys}
        commands[name] = bench.simulate(bench.write(name, json.dumps(scene)))
    runs = in_turn(commands, bench.rounds)
    return (runs["long"].seconds - runs["short"].seconds) / steps


def idle(bench: Bench) -> None:
    crowds = {
        "static": [crate(x, y, type="static") for x, y in spots(IDLE)],
        "sleeping": [crate(x, y) for x, y in spots(IDLE)],
        "touching": [crate(x + i, y) for x, y in spots(IDLE // 2) for i in range(2)],
        "stacked": [crate(x, y, elevation=i) for x, y in spots(IDLE // 2) for i in range(2)],
    }
    alone = step_seconds(bench, [MOVER], STEPS)
    show("microseconds for a step of one mover", 1e6 * alone)
    for name, crowd in crowds.items():
        beside = step_seconds(bench, [MOVER, *crowd], STEPS)
        show(f"its step beside {IDLE:,} {name} bodies, over that", beside / alone)


def hills(bench: Bench) -> None:
    sliders = [crate(x, y, velocity=[1, 0], friction=0) for x, y in spots(900)]
    heights = [[math.sin(x / 3) * math.cos(y / 4) / 2 for x in range(150)] for y in range(150)]
    flat = step_seconds(bench, sliders, 300)
    uneven = step_seconds(bench, sliders, 300, terrain={"heights": heights})
    show("a step of 900 sliding bodies on hills, over one on level ground", uneven / flat)


if __name__ == "__main__":
    run_parts(__doc__, idle, hills)
