"""Times reading, merging and simulating tile maps of 100,000 and a million cells."""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

MOST_MERGE_RATIO = 10
MOST_MEGABYTES = 500
MOST_GROWTH = 15
COLUMNS = 1000
FLIPS = [bits << 29 for bits in range(8)]

Cell = Callable[[int, int], int]


def solid(_column: int, _row: int) -> int:
    return 1


def turned(_column: int, _row: int) -> int:
    return 1 | random.choice(FLIPS)


def platforms(column: int, row: int) -> int:
    """Ledges of twelve cells with a slope at one end, on every fourth row."""
    place = (column + 7 * row) % 20
    return 0 if row % 4 or place > 12 else 2 if place == 0 else 1


def tile_map(cell: Cell, rows: int) -> str:
    cells = ",".join(str(cell(column, row)) for row in range(rows) for column in range(COLUMNS))
    size = f'width="{COLUMNS}" height="{rows}"'
    return f"""<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
<tile id="1"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
</tileset><layer name="ground" {size}><data encoding="csv">{cells}</data></layer></map>"""


def cost(command: list[str], rounds: int) -> tuple[float, float]:
    """The least processor time of a command, and its memory in megabytes, by GNU time."""
    runs = []
    for _ in range(rounds):
        timed = ["time", "--format=%U %S %M", *command]
        done = subprocess.run(timed, capture_output=True, text=True, check=True)
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        runs.append((max(user + system, 0.01), kilobytes / 1024))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1000, help="of the larger maps")
    arguments = parser.parse_args()
    tool = str(arguments.build / "bin" / "shapekit")
    random.seed(1)
    is_met = True
    with tempfile.TemporaryDirectory() as work:
        path, out = f"{work}/map.tmx", f"{work}/out.shapeb"
        commands = {
            "read": ["validate", path],
            "merge": ["convert", path, "--merge", "-o", out],
            "simulate": ["simulate", path, "--steps", "1"],
        }
        for cell in (solid, turned, platforms):
            costs = []
            for rows in (arguments.rows // 10, arguments.rows):
                Path(path).write_text(tile_map(cell, rows), encoding="utf-8")
                costs.append({k: cost([tool, *c], arguments.rounds) for k, c in commands.items()})
            small, large = costs
            for name, (seconds, megabytes) in large.items():
                growth, ratio = seconds / small[name][0], seconds / large["read"][0]
                print(
                    f"{cell.__name__:<10}{name:<9}{seconds:7.2f} s{megabytes:6.0f} MB"
                    f"{ratio:6.1f} times reading{growth:6.1f} times a tenth of it",
                    flush=True,
                )
                is_met &= growth <= MOST_GROWTH and megabytes < MOST_MEGABYTES
                is_met &= cell is platforms or ratio <= MOST_MERGE_RATIO
    raise SystemExit(0 if is_met else 1)


if __name__ == "__main__":
    main()
