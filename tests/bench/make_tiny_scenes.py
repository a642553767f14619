"""Seeded families of scenes of under ten bodies. Body 1 of each is the one to throw."""

import random
from dataclasses import replace

from make_families import Family, few_bodies, spread, walls, with_restitution
from make_joint_scenes import Rig
from make_scenes import Body, Scene, box, circle, compound, on_ground, pyramid


def slingshot(dice: random.Random) -> Scene:
    """A ball is thrown at a column or a pyramid of crates."""
    scene = replace(on_ground(300), sleep=dice.random() < 0.5)
    scene.shapes["ball"] = circle(dice.uniform(0.3, 0.6))
    throw = (5, dice.uniform(2, 5))
    scene.bodies.append(Body("ball", "ball", position=(-4, 2), velocity=throw, density=5))
    column = iter([(0.0, i + 0.5) for i in range(dice.randint(2, 7))])
    scene.add_boxes(dice.choice([column, pyramid(3)]))
    return scene


def bouncing_balls(dice: random.Random) -> Scene:
    shapes = {"room": walls(dice.uniform(6, 20), 12, lid=True), "ball": circle(0.4)}
    balls = [
        Body(f"ball{i}", "ball", position=(i - 1, dice.uniform(2, 9)), velocity=(5 - 3 * i, 0))
        for i in range(dice.randint(1, 3))
    ]
    scene = Scene(600, shapes, [Body("room", "room", "static"), *balls])
    return with_restitution(scene, dice.uniform(0.5, 0.9))


def short_chain(dice: random.Random) -> Scene:
    """A ball is thrown under a chain, which swings down."""
    start = on_ground(300)
    rig = Rig(start.steps, start.shapes | {"ball": circle(0.4)}, start.bodies)
    links = dice.randint(2, 7)
    rig.bodies.append(Body("ball", "ball", position=(-4, 1), velocity=(5, 3)))
    rig.add_chain("link", (0, links / 2 + dice.uniform(0.2, 1)), links)
    return rig


def one_car(dice: random.Random) -> Scene:
    bumps = (circle(1, (dice.uniform(5, 9) * i, -0.85)) for i in range(1, 6))
    road = compound(box(400, 2, (0, -1)), *bumps)
    shapes = {"road": road, "hull": box(3, 0.6), "tyre": circle(0.4)}
    rig = Rig(600, shapes, [Body("road", "road", "static"), Body("hull", "hull", position=(0, 1))])
    drive = {"speed": -spread(dice, 5, 20), "max_torque": 10}
    for name, x in (("rear", -1), ("front", 1)):
        rig.bodies.append(Body(name, "tyre", position=(x, 0.4), friction=1))
        spring = {"hertz": 4, "damping_ratio": 0.7}
        rig.join("wheel", "hull", name, anchor=(x, 0.4), axis=(0, 1), spring=spring, motor=drive)
    return rig


TINY_FAMILIES: tuple[Family, ...] = (few_bodies, slingshot, bouncing_balls, short_chain, one_car)
