#!/usr/bin/env python3
"""Measures how the cost of reading a Godot level grows with its tiles and its instances.

Usage: tests/bench/godot.py BUILD_FOLDER [--size N]

Each figure is the processor time for ten times the level, over that for the level.
"""

import argparse
import base64
import math
import random
import resource
import struct
import subprocess
import tempfile
from pathlib import Path

CRATE = """[gd_scene format=3]
[sub_resource type="RectangleShape2D" id="1"]
[node name="Crate" type="RigidBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
"""

TILES = """[gd_scene format=4]
[sub_resource type="TileSetAtlasSource" id="1"]
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(8, -8, 8, 8, -8, 8)
[sub_resource type="TileSet" id="2"]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("1")
[node name="Map" type="TileMapLayer"]
tile_set = SubResource("2")
"""


def tiles(count: int) -> str:
    """A square of blocks and flipped slopes, with as many empty cells."""
    chance = random.Random(1)
    side = math.isqrt(2 * count)
    cells = b"".join(
        struct.pack("<6H", i % side, i // side, 0, chance.randrange(2), 0, i % 8 << 12)
        for i in chance.sample(range(side * side), count)
    )
    return (
        TILES
        + f'tile_map_data = PackedByteArray("{base64.b64encode(bytes(2) + cells).decode()}")\n'
    )


def instances(count: int) -> str:
    """Crates, each with a change to its collision node."""
    head = '[gd_scene format=3]\n[ext_resource path="crate.tscn" id="1"]\n[node name="Root"]\n'
    return head + "".join(
        f'[node name="C{i}" parent="." instance=ExtResource("1")]\n'
        f"position = Vector2({i % 100 * 30}, {i // 100 * 30})\n"
        f'[node name="Shape" parent="C{i}"]\nrotation = {i % 7}\n'
        for i in range(count)
    )


def seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(command, check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--size", type=int, default=20_000, help="of the smaller level")
    arguments = parser.parse_args()
    tool = str(arguments.build / "bin" / "shapekit")
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "crate.tscn").write_text(CRATE)
        level = Path(folder) / "level.tscn"
        for make in (tiles, instances):
            for output in ("out.shapeb", "out.scene.yaml"):
                times = []
                for size in (arguments.size, 10 * arguments.size):
                    level.write_text(make(size))
                    times.append(seconds([tool, "convert", str(level), "-o", f"{folder}/{output}"]))
                what = f"{make.__name__} to {output}: {times[0]:.2f} s, then {times[1]:.2f} s"
                print(f"{what:<72}{times[1] / times[0]:8.3f}", flush=True)


if __name__ == "__main__":
    main()
