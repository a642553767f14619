#!/usr/bin/env python3
"""Runs the scenes that have a known answer, and prints how far off shapekit and each peer end."""

import math
from collections.abc import Callable
from typing import Any

import make_scenes as scenes
from make_scenes import Scene
from timing import Bench, run

Bodies = list[Any]
Measure = Callable[[Scene, Bodies], float]


def last_from(x: float, y: float) -> Measure:
    return lambda _, bodies: 1000 * math.dist(bodies[-1]["position"], (x, y))


def moves(scene: Scene, bodies: Bodies) -> list[float]:
    return [1000 * math.dist(a.position, b["position"]) for a, b in zip(scene.bodies, bodies)]


def last_moved(axis: int) -> Measure:
    return lambda scene, bodies: float(
        1000 * abs(bodies[-1]["position"][axis] - scene.bodies[-1].position[axis])
    )


def beyond_wall(_: Scene, bodies: Bodies) -> float:
    return len([shot for shot in bodies[1:] if shot["position"][0] > bodies[0]["position"][0]])


def tripped(scene: Scene, bodies: Bodies) -> float:
    return sum(math.dist(a.velocity, b["velocity"]) > 0.01 for a, b in zip(scene.bodies, bodies))


ROWS: list[tuple[Callable[[], Scene], str, Measure]] = [
    (scenes.free_fall, "mm off", last_from(0, -20)),
    (scenes.incline_hold, "mm of creep", lambda s, b: moves(s, b)[-1]),
    (scenes.incline_slide, "% off", lambda s, b: 100 * abs(moves(s, b)[-1] / 4961 - 1)),
    (scenes.elastic, "mm off", last_from(3.9, 0)),
    (scenes.bounce, "mm off", last_from(0, 6.9)),
    (scenes.tower, "mm sunk", last_moved(1)),
    (scenes.tower, "mm adrift", last_moved(0)),
    (scenes.heavy_on_light, "mm sunk", last_moved(1)),
    (scenes.large_pyramid, "mm sunk", last_moved(1)),
    (scenes.bullets_static, "of 200 pass", beyond_wall),
    (scenes.bullets_dynamic, "of 200 pass", beyond_wall),
    (scenes.tiles_lanes, "of 20 trip", tripped),
    (scenes.far_pyramid, "mm moved", lambda s, b: max(moves(s, b))),
    (scenes.far_glide, "mm off", last_from(scenes.FAR_X + 2, 0)),
]


def main() -> None:
    bench = Bench(__doc__, [build.__name__ for build, _, _ in ROWS])
    print(f"{'':30}" + "".join(f"{name:>11}" for name in ["ours", *bench.peers]))
    for build, unit, measure in ROWS:
        if build.__name__ not in bench.parts:
            continue
        scene = build()
        path = bench.write(build.__name__, scene)
        commands = [bench.simulate(path), *(bench.peer(name, path) for name in bench.peers)]
        errors = (measure(scene, run(command).report["bodies"]) for command in commands)
        print(f"{build.__name__:<18}{unit:<12}" + "".join(f"{error:11.2f}" for error in errors))


if __name__ == "__main__":
    main()
