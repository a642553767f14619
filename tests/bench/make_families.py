#!/usr/bin/env python3
"""Seeded families of speed scenes. Each draw has its own counts, sizes, masses and materials."""

import argparse
import math
import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from make_scenes import (
    NO_GRAVITY,
    Body,
    Scene,
    Vec,
    box,
    circle,
    compound,
    grid,
    pyramid,
    regular_polygon,
)

Shapes = dict[str, str]
Family = Callable[[random.Random], Scene]


def spread(dice: random.Random, low: float, high: float) -> float:
    """Evenly in the logarithm."""
    return math.exp(dice.uniform(math.log(low), math.log(high)))


# Shapes that fit in a circle of diameter `size`.


def balls(size: float) -> Shapes:
    return {f"ball{i}": circle(size * share) for i, share in enumerate((0.3, 0.4, 0.5))}


def polygons(size: float) -> Shapes:
    boxes = {"crate": box(0.7 * size, 0.7 * size), "brick": box(0.85 * size, 0.4 * size)}
    return boxes | {f"gon{sides}": regular_polygon(sides, size / 2) for sides in (3, 5, 6, 8)}


def compounds(size: float) -> Shapes:
    s = size
    return {
        "tee": compound(box(0.7 * s, 0.2 * s, (0, 0.2 * s)), box(0.2 * s, 0.5 * s, (0, -0.15 * s))),
        "ell": compound(
            box(0.7 * s, 0.2 * s, (0, -0.25 * s)), box(0.2 * s, 0.7 * s, (0.25 * s, 0))
        ),
        "pill": compound(
            circle(0.2 * s, (-0.3 * s, 0)), box(0.6 * s, 0.4 * s), circle(0.2 * s, (0.3 * s, 0))
        ),
    }


def assorted(size: float) -> Shapes:
    return balls(size) | polygons(size) | compounds(size)


def walls(width: float, height: float, lid: bool = False) -> str:
    """Around the room from (-width / 2, 0) to (width / 2, height)."""
    sides = [box(2, height, (side * (width / 2 + 1), height / 2)) for side in (-1, 1)]
    ends = [box(width + 4, 2, (0, y)) for y in ((-1, height + 1) if lid else (-1,))]
    return compound(*sides, *ends)


def scatter(
    dice: random.Random, shapes: Shapes, places: list[Vec], jitter: float, speed: float = 0
) -> list[Body]:
    """A body at each place, all of one friction, and of densities up to three times apart."""
    friction, names = dice.uniform(0.1, 0.8), list(shapes)
    return [
        Body(
            f"b{i}",
            dice.choice(names),
            position=(x + dice.uniform(-jitter, jitter), y),
            angle=dice.uniform(-3, 3),
            velocity=(dice.uniform(-speed, speed), dice.uniform(-speed, speed)),
            density=spread(dice, 1, 3),
            friction=friction,
        )
        for i, (x, y) in enumerate(places)
    ]


def with_restitution(scene: Scene, restitution: float) -> Scene:
    return replace(scene, bodies=[replace(body, restitution=restitution) for body in scene.bodies])


def heap(dice: random.Random, kinds: Callable[[float], Shapes], most: int = 4000) -> Scene:
    count, size = spread(dice, 300, most), spread(dice, 0.4, 1.5)
    rows = round(math.sqrt(count * dice.uniform(0.15, 0.8)))
    columns, pitch = round(count / rows), 1.15 * size
    places = list(grid(columns, rows, pitch, (0, pitch * (rows / 2 + 1))))
    shapes = kinds(size)
    scene = Scene(400, shapes | {"bin": walls(pitch * (columns + 1), pitch * rows * 3)})
    scene.bodies = [Body("bin", "bin", "static"), *scatter(dice, shapes, places, 0.05 * size)]
    return scene


def ball_piles(dice: random.Random) -> Scene:
    return heap(dice, balls)


def polygon_piles(dice: random.Random) -> Scene:
    return heap(dice, polygons)


def mixed_piles(dice: random.Random) -> Scene:
    return heap(dice, assorted, 3000)


def bouncy_piles(dice: random.Random) -> Scene:
    return with_restitution(heap(dice, dice.choice([balls, assorted])), dice.uniform(0.3, 0.9))


def shuffled_piles(dice: random.Random) -> Scene:
    scene = heap(dice, assorted, 3000)
    dice.shuffle(scene.bodies)
    return scene


def sleeping_piles(dice: random.Random) -> Scene:
    return replace(heap(dice, polygons, 1500), steps=900, sleep=True)


def other_rates(dice: random.Random) -> Scene:
    """At the other rates that games use."""
    rate = dice.choice([30, 50, 120])
    return replace(heap(dice, assorted, 2000), steps=6 * rate, rate=rate)


def gases(dice: random.Random) -> Scene:
    side, pitch = round(spread(dice, 20, 70)), dice.uniform(1.3, 3)
    shapes = dice.choice([balls, balls, polygons])(1)
    room = walls(pitch * (side + 1), pitch * (side + 1), lid=True)
    places = list(grid(side, side, pitch, (0, pitch * (side + 1) / 2)))
    bodies = scatter(dice, shapes, places, 0.1, spread(dice, 2, 10))
    bodies = [Body("room", "room", "static"), *(replace(body, friction=0) for body in bodies)]
    return with_restitution(Scene(300, shapes | {"room": room}, bodies, NO_GRAVITY), 1)


def stirred_vats(dice: random.Random) -> Scene:
    side = round(spread(dice, 18, 50))
    width = 0.6 * (side + 1)
    shapes = dice.choice([balls, polygons, assorted])(0.5)
    paddle = compound(box(0.5 * width, 0.4), box(0.4, 0.5 * width))
    spin = dice.uniform(0.3, 2)
    bodies = [
        Body("vat", "vat", "static"),
        Body("paddle", "paddle", "kinematic", (0, width / 4 + 1), angular_velocity=spin),
        *scatter(dice, shapes, list(grid(side, side, 0.6, (0, width + 2))), 0.03),
    ]
    return Scene(500, shapes | {"vat": walls(width, 4 * width), "paddle": paddle}, bodies)


def mixed_sizes(dice: random.Random) -> Scene:
    """Cells of one large body or of many small ones."""
    split, cells = dice.randint(4, 8), dice.randint(6, 10)
    small = balls(0.4) | polygons(0.4)
    large = {f"big_{name}": text for name, text in (balls(0.4 * split)).items()}
    large |= {f"big_{name}": text for name, text in polygons(0.4 * split).items()}
    pitch = 0.45 * split
    bodies = []
    for at in grid(cells, cells, pitch, (0, pitch * (cells + 1) / 2)):
        one = dice.random() < 0.35
        places = [at] if one else list(grid(split, split, 0.45, at))
        bodies += scatter(dice, large if one else small, places, 0.02)
    bodies = [replace(body, name=f"b{i}") for i, body in enumerate(bodies)]
    shapes = small | large | {"bin": walls(pitch * (cells + 0.5), 3 * pitch * cells)}
    return Scene(400, shapes, [Body("bin", "bin", "static"), *bodies])


def debris(dice: random.Random) -> Scene:
    """Thrown over a floor of tiles, each a body."""
    count, tile = round(spread(dice, 100, 600)), dice.choice([0.5, 1, 2])
    shapes = assorted(spread(dice, 0.4, 1))
    places = list(grid(count // 4, 4, 2.5, (0, 7)))
    floor = grid(round((count * 0.7 + 200) / tile), 2, tile, (0, -tile))
    bodies = [Body(f"t{i}", "tile", "static", at) for i, at in enumerate(floor)]
    restitution = dice.choice([0, 0.2, 0.5])
    bodies += (
        replace(body, restitution=restitution, angular_velocity=dice.uniform(-5, 5))
        for body in scatter(dice, shapes, places, 0.3, spread(dice, 3, 12))
    )
    return Scene(400, shapes | {"tile": box(tile, tile)}, bodies)


def sleeping_debris(dice: random.Random) -> Scene:
    return replace(debris(dice), steps=600, sleep=True)


def few_bodies(dice: random.Random) -> Scene:
    shapes = assorted(1)
    places = list(grid(3, 3, 1.5, (0, 4)))[: dice.randint(2, 8)]
    bodies = [Body("room", "room", "static"), *scatter(dice, shapes, places, 0.2, 6)]
    scene = Scene(600, shapes | {"room": walls(dice.uniform(6, 20), 12, lid=True)}, bodies)
    return with_restitution(scene, dice.choice([0, 0, 0.3, 0.6]))


def toppled_pyramids(dice: random.Random) -> Scene:
    """A row of them, each hit by a ball."""
    base, count = dice.randint(5, 20), dice.randint(1, 10)
    shapes = {"floor": box(100 * count + 200, 2), "crate": box(1, 1), "ball": circle(0.8)}
    scene = Scene(300, shapes, [Body("floor", "floor", "static", (50 * count, -1))])
    for i in range(count):
        scene.add_boxes(pyramid(base, 100 * i), f"p{i}_")
        at, throw = (100 * i - base - 5, 3), (dice.uniform(10, 30), 2)
        scene.bodies.append(Body(f"ball{i}", "ball", position=at, velocity=throw, density=5))
    return scene


FAMILIES: tuple[Family, ...] = (
    ball_piles,
    polygon_piles,
    mixed_piles,
    bouncy_piles,
    shuffled_piles,
    sleeping_piles,
    other_rates,
    gases,
    stirred_vats,
    mixed_sizes,
    debris,
    sleeping_debris,
    few_bodies,
    toppled_pyramids,
)


def draw(family: Family, seed: int) -> Scene:
    return family(random.Random(f"{family.__name__} {seed}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outdir", type=Path, help="directory for the .yaml files")
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    arguments.outdir.mkdir(parents=True, exist_ok=True)
    for family in FAMILIES:
        for seed in arguments.seeds:
            path = arguments.outdir / f"{family.__name__}_{seed}.yaml"
            path.write_text(draw(family, seed).to_yaml(), encoding="utf-8")


if __name__ == "__main__":
    main()
