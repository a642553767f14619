"""Times `convert` on outlines of 10,000 and 100,000 vertices, and on many small ones."""

import argparse
import math
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

Ring = list[tuple[float, float]]
MOST_GROWTH = 15


def comb(vertices: int) -> list[Ring]:
    teeth = range(vertices // 4)
    top = [point for i in teeth for point in ((i, 1), (i, 20), (i + 0.5, 20), (i + 0.5, 1))]
    return [[(0, 0), *top[1:], (len(teeth), 1), (len(teeth), 0)]]


def star(vertices: int, centre: float = 0) -> list[Ring]:
    polar = ((random.uniform(50, 100), math.tau * i / vertices) for i in range(vertices))
    return [[(centre + r * math.cos(angle), r * math.sin(angle)) for r, angle in polar]]


def terrain(vertices: int) -> list[Ring]:
    top = [(float(i), 30 + 10 * math.sin(i / 40) + random.random()) for i in range(vertices)]
    return [[*top, (vertices, 0), (0, 0)]]


def sieve(vertices: int) -> list[Ring]:
    side = math.isqrt(vertices // 4)
    places = [(3 * x + random.random(), 3 * y + 1) for x in range(side) for y in range(side)]
    holes: list[Ring] = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in places]
    return [[(-1, 0), (3 * side, 0), (3 * side, 3 * side), (-1, 3 * side)], *holes]


def seconds(tool: Path, polygons: list[list[Ring]], rounds: int) -> float:
    """The least processor time that converting them takes."""

    def ring_text(ring: Ring) -> str:
        return "(" + ", ".join(f"{x} {y}" for x, y in ring) + ")"

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "outline.wkt"
        path.write_text("".join(f"POLYGON ({', '.join(map(ring_text, p))})\n" for p in polygons))
        times = []
        for _ in range(rounds):
            before = spent()
            subprocess.run([tool, "convert", path, "-o", path.with_suffix(".shapeb")], check=True)
            times.append(spent() - before)
        return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    tool = arguments.build / "bin" / "shapekit"
    random.seed(1)
    outlines: list[Callable[[int], list[Ring]]] = [comb, star, terrain, sieve]
    worst = 0.0
    for make in outlines:
        small, large = (seconds(tool, [make(n)], arguments.rounds) for n in (10_000, 100_000))
        worst = max(worst, large / small)
        print(f"{make.__name__:8} {small:6.3f} s, then {large:6.3f} s: {large / small:4.1f} times")
    for vertices in (8, 16, 32, 64):
        each = seconds(tool, [star(vertices, 300 * i) for i in range(1000)], arguments.rounds)
        print(f"an outline of {vertices} vertices: {each:.3f} ms")
    return 0 if worst <= MOST_GROWTH else 1


if __name__ == "__main__":
    raise SystemExit(main())
