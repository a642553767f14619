#!/usr/bin/env python3
"""Times validating and loading shapes against `wc -w` and against an empty program.

Usage: tests/bench/reading.py BUILD_FOLDER [--work FOLDER] [--rounds N]

The commands of each comparison run in turn, and the ratio is that of their median times.
"""

import argparse
import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SHAPES = 1_000_000
SMALL_FILES = 10_000

Command = list[str]


def shape_line(chance: random.Random) -> str:
    """A sound circle, box or polygon, equally often, written to three decimals."""
    place = [chance.uniform(-1000, 1000), chance.uniform(-1000, 1000)]
    placement = [*place, 1, 1, chance.uniform(-3, 3)]
    kind = chance.randrange(3)
    if kind == 0:
        head, numbers = "circle", [chance.uniform(0.1, 5), *place]
    elif kind == 1:
        head, numbers = "box", [chance.uniform(0.1, 5), chance.uniform(0.1, 5), *placement]
    else:
        count, radius = chance.randint(3, 8), chance.uniform(0.5, 5)
        head, numbers = f"poly {count}", placement
        for i in range(count):
            angle = math.tau * (i + chance.uniform(0, 0.4)) / count
            numbers += [radius * math.cos(angle), radius * math.sin(angle)]
    return head + "".join(f" {number:.3f}" for number in numbers) + "\n"


def write_inputs(work: Path, tool: str) -> None:
    """Keeps what an earlier run left in `work`."""
    chance = random.Random(1)
    if not (work / "large.shape").exists():
        for i in range(SMALL_FILES):
            path = work / "small" / f"{i // 100}" / f"{i}.shape"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(shape_line(chance) for _ in range(10)))
        (work / "large.shape").write_text("".join(shape_line(chance) for _ in range(SHAPES)))
    convert = [tool, "convert", work / "large.shape", "-o", work / "large.shapeb"]
    subprocess.run([str(word) for word in convert], check=True)


def seconds(command: Command) -> float:
    """Spawns it directly, since `subprocess` would add as much as an empty program takes."""
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment = {"LC_ALL": "C", "PATH": os.environ["PATH"]}
    start = time.perf_counter()
    _, status = os.waitpid(
        os.posix_spawnp(command[0], command, environment, file_actions=silence), 0
    )
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return elapsed


def compare(commands: dict[str, Command], rounds: int) -> None:
    """Prints each command's time, and its ratio to that of the first."""
    times = [[seconds(command) for command in commands.values()] for _ in range(rounds)]
    medians = [statistics.median(column) for column in zip(*times)]
    for name, median in zip(commands, medians):
        print(f"{name:<44} {1000 * median:8.2f} ms {median / medians[0]:6.2f}")
    print()


def run(programs: Path, work: Path, rounds: int) -> None:
    tool = str(programs / "shapekit")
    write_inputs(work, tool)
    text, binary, small = (str(work / name) for name in ("large.shape", "large.shapeb", "small"))
    threads = sorted({1, os.cpu_count() or 1})

    def validate(path: str, count: int) -> Command:
        return [tool, "validate", path, "--threads", str(count)]

    large = {"wc -w on a million shapes": ["wc", "-w", text]}
    for n in threads:
        large[f"validate the text, threads: {n}"] = validate(text, n)
        large[f"validate the .shapeb, threads: {n}"] = validate(binary, n)
        large[f"load_file the .shapeb, threads: {n}"] = [
            str(programs / "bench_load"),
            binary,
            str(n),
        ]
    compare(large, rounds)
    compare({f"validate 10,000 files, threads: {n}": validate(small, n) for n in threads}, rounds)
    start = {
        "an empty program": [str(programs / "bench_empty")],
        "validate one small file": [tool, "validate", f"{small}/0/0.shape"],
    }
    compare(start, 40 * rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a build folder, with the tests built")
    parser.add_argument("--work", type=Path, help="keep the inputs (200 MB) here between runs")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        run(arguments.build.resolve() / "bin", arguments.work or Path(temporary), arguments.rounds)


if __name__ == "__main__":
    main()
