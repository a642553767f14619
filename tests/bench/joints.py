#!/usr/bin/env python3
"""Steps scenes with joints in shapekit and in Box2D 3, and prints the ratios and the errors."""

import statistics
from collections.abc import Callable

from make_joint_scenes import SPEED_SCENES, Rig
from make_scenes import Body, circle
from timing import Bench, Run, in_turn, run_parts, show


def worst_error(run: Run) -> float:
    """In millimetres, after the last step."""
    return 1000 * max(float(joint["error"]) for joint in run.report["joints"])


def speed(bench: Bench) -> None:
    print("A ratio is Box2D 3's time over ours. Errors are the worst after the last step, in mm.")
    print(f"{'scene':<12}{'threads':>8}{'ms':>9}{'ratio':>7}{'error':>9}{'Box2D 3':>9}")
    for threads in (1, 2):
        ratios = []
        for build in SPEED_SCENES:
            scene = bench.write(build.__name__, build())
            commands = {"ours": bench.simulate(scene, threads=threads)}
            commands["peer"] = bench.peer("box2d3", scene, threads)
            ours, peer = in_turn(commands, bench.rounds).values()
            ratios.append(peer.seconds / ours.seconds)
            figures = f"{1000 * ours.seconds:9.0f}{ratios[-1]:7.2f}"
            errors = f"{worst_error(ours):9.2f}{worst_error(peer):9.2f}"
            print(f"{build.__name__:<12}{threads:8}{figures}{errors}", flush=True)
        print(f"{'mean':<12}{threads:8}{'':9}{statistics.geometric_mean(ratios):7.2f}")


def one_chain(joints: int) -> Rig:
    rig = Rig(60, {})
    rig.add_chain("link", (0, 0), joints)
    return rig


def many_chains(joints: int) -> Rig:
    rig = Rig(60, {})
    for i in range(joints // 20):
        rig.add_chain(f"link{i}_", (25 * i, 0), 20)
    return rig


def wide_net(joints: int) -> Rig:
    rig = Rig(60, {"knot": circle(0.2)})
    for column in range(joints // 60):
        for row in range(30):
            name = f"k{row}_{column}"
            rig.bodies.append(Body(name, "knot", position=(column, -row), velocity=(row / 30, 0)))
            above = f"k{row - 1}_{column}" if row else None
            rig.join("revolute", above, name, anchor=(column, 0.5 - row))
            if column:
                rig.join("revolute", f"k{row}_{column - 1}", name, anchor=(column - 0.5, -row))
    return rig


def growth(bench: Bench) -> None:
    builds: tuple[Callable[[int], Rig], ...] = (one_chain, many_chains, wide_net)
    for build in builds:
        scenes = {str(n): bench.simulate(bench.write(str(n), build(n))) for n in (3000, 30_000)}
        few, many = in_turn(scenes, bench.rounds).values()
        show(f"{build.__name__}: 30,000 joints over 3,000", many.seconds / few.seconds)


if __name__ == "__main__":
    run_parts(__doc__, speed, growth)
