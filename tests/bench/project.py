"""Times `validate --all` on Godot projects of 200 and 2,000 scenes that share one tile set."""

import argparse
import base64
import random
import struct
import subprocess
import tempfile
import time
from pathlib import Path

MOST_GROWTH = 15
TILES = 256
COLUMNS = 100


def tile_set() -> str:
    outlines = ["-8, -8, 8, -8, 8, 8, -8, 8", "-8, 8, 8, -8, 8, 8"]
    tiles = "".join(
        f"{tile}:0/0 = 0\n{tile}:0/0/physics_layer_0/polygon_0/points = "
        f"PackedVector2Array({outlines[tile % 8 == 7]})\n"
        for tile in range(TILES)
    )
    return f"""[gd_resource type="TileSet" format=3 uid="uid://tiles"]
[sub_resource type="TileSetAtlasSource" id="atlas"]
{tiles}
[resource]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("atlas")
"""


def scene() -> str:
    """A floor three cells deep, of sixteen of the tiles."""
    palette = random.sample(range(TILES), 16)
    cells = b"".join(
        struct.pack("<6h", column, row, 0, random.choice(palette), 0, 0)
        for row in range(3)
        for column in range(COLUMNS)
    )
    return f"""[gd_scene format=4]
[ext_resource type="TileSet" uid="uid://tiles" path="res://tiles.tres" id="1"]
[node name="Level" type="Node2D"]
[node name="Ground" type="TileMapLayer" parent="."]
tile_map_data = PackedByteArray("{base64.b64encode(bytes(2) + cells).decode()}")
tile_set = ExtResource("1")
"""


def write_project(folder: Path, scenes: int) -> list[str]:
    """Gives the files that are read."""
    texts = {f"levels/level{number}.tscn": scene() for number in range(scenes)}
    texts["tiles.tres"] = tile_set()
    (folder / "levels").mkdir()
    (folder / "project.godot").write_text("config_version=5\n", encoding="utf-8")
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return list(texts)


def least_seconds(command: list[str], folder: str, rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scenes", type=int, default=2000, help="of the larger project")
    arguments = parser.parse_args()
    validate = [str(arguments.build.resolve() / "bin" / "shapekit"), "validate", "--all", "."]
    random.seed(1)
    times = []
    for scenes in (arguments.scenes // 10, arguments.scenes):
        with tempfile.TemporaryDirectory() as work:
            files = write_project(Path(work), scenes)
            ours, alone, words = (
                least_seconds(command, work, arguments.rounds)
                for command in (validate, [*validate, "--threads", "1"], ["wc", "-w", *files])
            )
        print(
            f"{scenes:5} scenes{ours:8.3f} s{alone:8.3f} s on one thread"
            f"{ours / words:7.1f} times wc -w"
        )
        times.append(ours)
    print(f"ten times the scenes take {times[1] / times[0]:.1f} times as long")
    raise SystemExit(0 if times[1] <= MOST_GROWTH * times[0] else 1)


if __name__ == "__main__":
    main()
