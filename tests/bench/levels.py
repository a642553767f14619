"""Times reading, merging and simulating levels of 100,000 and a million tiles, and many instances.

Usage: python3 tests/bench/levels.py BUILD_FOLDER. The exit code is 1 if a limit below is missed.
"""

import argparse
import base64
import random
import struct
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

MOST_MERGE_RATIO = 10  # Of a solid map, over reading it.
MOST_MEGABYTES = 500
MOST_GROWTH = 15  # For ten times the level.
COLUMNS = 1000

# Gives the tile (0 for none, 1 for a block, 2 for a slope) and its three flip bits.
Cell = Callable[[int, int], tuple[int, int]]

CRATE = """[gd_scene format=3]
[sub_resource type="RectangleShape2D" id="1"]
[node name="Crate" type="RigidBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
"""


def solid(_column: int, _row: int) -> tuple[int, int]:
    return 1, 0


def turned(_column: int, _row: int) -> tuple[int, int]:
    return 1, random.randrange(8)


def platforms(column: int, row: int) -> tuple[int, int]:
    """Ledges of twelve cells with a slope at one end, on every fourth row."""
    place = (column + 7 * row) % 20
    return 0 if row % 4 or place > 12 else 2 if place == 0 else 1, 0


def tiled_map(cell: Cell, rows: int) -> str:
    cells = (cell(column, row) for row in range(rows) for column in range(COLUMNS))
    data = ",".join(str(tile | flips << 29) for tile, flips in cells)
    size = f'width="{COLUMNS}" height="{rows}"'
    return f"""<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
<tile id="1"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
</tileset><layer name="ground" {size}><data encoding="csv">{data}</data></layer></map>"""


def godot_map(cell: Cell, rows: int) -> str:
    data = bytearray(2)
    for row in range(rows):
        for column in range(COLUMNS):
            tile, flips = cell(column, row)
            if tile:
                data += struct.pack("<6H", column, row, 0, tile, 0, flips << 12)
    return f"""[gd_scene format=4]
[sub_resource type="TileSetAtlasSource" id="1"]
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
2:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(8, -8, 8, 8, -8, 8)
[sub_resource type="TileSet" id="2"]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("1")
[node name="ground" type="TileMapLayer"]
tile_set = SubResource("2")
tile_map_data = PackedByteArray("{base64.b64encode(data).decode()}")
"""


def godot_instances(rows: int) -> str:
    """A hundred crates a row, each with a change to its collision node."""
    head = '[gd_scene format=3]\n[ext_resource path="crate.tscn" id="1"]\n[node name="Root"]\n'
    return head + "".join(
        f'[node name="C{i}" parent="." instance=ExtResource("1")]\n'
        f"position = Vector2({i % 100 * 30}, {i // 100 * 30})\n"
        f'[node name="Shape" parent="C{i}"]\nrotation = {i % 7}\n'
        for i in range(100 * rows)
    )


LEVELS: dict[str, Callable[[int], str]] = {
    "tiled solid": partial(tiled_map, solid),
    "tiled turned": partial(tiled_map, turned),
    "tiled platforms": partial(tiled_map, platforms),
    "godot solid": partial(godot_map, solid),
    "godot turned": partial(godot_map, turned),
    "godot platforms": partial(godot_map, platforms),
    "godot instances": godot_instances,
}


def cost(command: list[str], rounds: int) -> tuple[float, float]:
    """The least processor time of a command, and its memory in megabytes, by GNU time."""
    runs = []
    for _ in range(rounds):
        timed = ["time", "--format=%U %S %M", *command]
        done = subprocess.run(timed, capture_output=True, text=True, check=True)
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        runs.append((max(user + system, 0.01), kilobytes / 1024))
    return min(runs)


def measure(tool: Path, level: str, path: Path, rows: int, rounds: int) -> bool:
    """Prints a line for each command, and says whether all are within the limits."""
    commands = {
        "read": ["validate", str(path)],
        "merge": ["convert", str(path), "--merge", "-o", f"{path}.shapeb"],
        "simulate": ["simulate", str(path), "--steps", "1"],
    }
    costs = []
    for size in (rows // 10, rows):
        path.write_text(LEVELS[level](size), encoding="utf-8")
        costs.append({name: cost([str(tool), *words], rounds) for name, words in commands.items()})
    small, large = costs
    is_met = True
    for name, (seconds, megabytes) in large.items():
        growth, ratio = seconds / small[name][0], seconds / large["read"][0]
        is_within = growth <= MOST_GROWTH and megabytes < MOST_MEGABYTES
        if name == "merge" and level.endswith(("solid", "turned")):
            is_within &= ratio <= MOST_MERGE_RATIO
        print(
            f"{level:<16}{name:<9}{seconds:7.2f} s{megabytes:6.0f} MB{ratio:6.1f} times reading"
            f"{growth:6.1f} times a tenth of it{'' if is_within else '  missed'}",
            flush=True,
        )
        is_met &= is_within
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1000, help="of the larger levels")
    parser.add_argument("--only", default="", help="take the levels with this in their names")
    arguments = parser.parse_args()
    random.seed(1)
    tool = arguments.build / "bin" / "shapekit"
    with tempfile.TemporaryDirectory() as work:
        Path(work, "crate.tscn").write_text(CRATE, encoding="utf-8")
        are_met = [
            measure(tool, level, Path(work, "level"), arguments.rows, arguments.rounds)
            for level in LEVELS
            if arguments.only in level
        ]
    raise SystemExit(0 if all(are_met) else 1)


if __name__ == "__main__":
    main()
