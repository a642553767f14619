#!/usr/bin/env python3
"""Measures how the time and memory of `reach` grow with the ground that can be reached."""

import json
import math
import subprocess
import tempfile

from timing import Bench, run_parts, show

TILES = 2_000


def course(tiles: int, buried_rows: int = 0) -> str:
    """Rolling ground of unit tiles between two walls, with one-way ledges and a flag at the end."""

    def body(shape: str, x: float, y: float, **keys: object) -> dict[str, object]:
        return {"shape": shape, "type": "static", "position": [x, y], **keys}

    heights = [round(3 * math.sin(x / 7) + 2 * math.sin(x / 3)) for x in range(tiles)]
    bodies = [body("pillar", x, y) for x, y in enumerate(heights)]
    bodies += [body("tile", x, heights[x] + 3, one_way=True) for x in range(5, tiles, 9)]
    bodies += [body("wall", x, 0) for x in (-1, tiles)]
    bodies.append(body("tile", tiles - 2, heights[-2] + 1, name="flag", sensor=True))
    if buried_rows:
        bodies.append(
            body("tile", 0, -40, repeat={"count": [tiles, buried_rows], "offset": [1, -1]})
        )
    bodies.append({"name": "hero", "shape": "hero", "position": [0, 2], "fixed_rotation": True})
    shapes = {
        "tile": {"text": "box 1 1 0 0 1 1 0"},
        "pillar": {"text": "box 1 10 0 -4.5 1 1 0"},
        "wall": {"text": "box 1 40 0 0 1 1 0"},
        "hero": {"capsule": {"radius": 0.35, "height": 1.5}},
    }
    return json.dumps({"gravity": [0, -25], "shapes": shapes, "bodies": bodies})


def measure(bench: Bench, scene: str) -> tuple[float, float]:
    """The least seconds and megabytes of a search that reaches the flag."""
    path = bench.write("course", scene)
    words = ["reach", path, "--player", "hero", "--speed", "6", "--jump", "13"]
    figures = []
    for _ in range(bench.rounds):
        with tempfile.NamedTemporaryFile("r") as report:
            timed = ["time", "--format=%e %M", f"--output={report.name}"]
            command = [*timed, str(bench.programs / "shapekit"), *words]
            subprocess.run(command, check=True, capture_output=True)
            seconds, kilobytes = report.read().split()
            figures.append((float(seconds), int(kilobytes) / 1024))
    return min(figures)


def growth(bench: Bench) -> None:
    for tiles, rows in ((TILES // 4, 0), (TILES, 0), (4 * TILES, 0), (TILES, 50)):
        seconds, megabytes = measure(bench, course(tiles, rows))
        what = f"{tiles:,} tiles of ground, and {tiles * rows:,} out of reach"
        show(f"seconds for {what}", seconds)
        show("    megabytes", megabytes)


if __name__ == "__main__":
    run_parts(__doc__, growth)
