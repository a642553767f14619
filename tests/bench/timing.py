"""Runs shapekit and its peers on scene files, in turn, and reads their times and peak memory."""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from make_scenes import Scene

Command = list[str]
PEERS = ("box2d3", "box2d2", "chipmunk")


@dataclass(frozen=True)
class Run:
    seconds: float  # What the program timed itself, loading apart.
    megabytes: float
    report: Any


def run(command: Command) -> Run:
    """GNU time starts the command, since a child of Python inherits Python's peak memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        done = subprocess.run(timed, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed: {done.stderr}")
        report = json.loads(done.stdout)
        seconds = sum(value for key, value in report["timing"].items() if key != "load_seconds")
        return Run(seconds, int(peak.read()) / 1024, report)


def in_turn(commands: Mapping[str, Command], rounds: int) -> dict[str, Run]:
    """Runs every command once a round, and gives the median time and the most memory of each."""
    runs = [[run(command) for command in commands.values()] for _ in range(rounds)]
    return {
        name: Run(
            statistics.median(one.seconds for one in own),
            max(one.megabytes for one in own),
            own[0].report,
        )
        for name, own in zip(commands, zip(*runs))
    }


def show(what: str, figure: float) -> None:
    print(f"{what:<72}{figure:8.3f}", flush=True)


class Bench:
    """The programs of one build folder, and a temporary folder for scenes."""

    def __init__(self, description: str, parts: list[str]) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument(
            "build", type=Path, help="a build folder, with the target `peers` built"
        )
        parser.add_argument("--rounds", type=int, default=3)
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
        parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
        arguments = parser.parse_args()
        self.rounds: int = arguments.rounds
        self.parts: list[str] = arguments.only
        self.programs: Path = arguments.build / "bin"
        self.peers = [name for name in arguments.peers if (self.programs / f"peer_{name}").exists()]
        for name in sorted(set(arguments.peers) - set(self.peers)):
            print(f"{name} is left out: there is no {self.programs}/peer_{name}")
        self.work = tempfile.TemporaryDirectory()

    def write(self, name: str, scene: Scene | str) -> str:
        path = Path(self.work.name) / f"{name}.scene.yaml"
        path.write_text(scene if isinstance(scene, str) else scene.to_yaml(), encoding="utf-8")
        return str(path)

    def tool(self, *words: str) -> Command:
        return [str(self.programs / "shapekit"), *words, "--format", "json", "--timing"]

    def simulate(self, scene: str, *words: str, threads: int = 1) -> Command:
        return self.tool("simulate", scene, "--events", "none", "--threads", str(threads), *words)

    def peer(self, name: str, scene: str, threads: int = 1) -> Command:
        return [str(self.programs / f"peer_{name}"), scene, str(threads)]


def run_parts(description: str, *parts: Callable[[Bench], None]) -> None:
    """Runs those of a benchmark's parts that its command line asks for."""
    by_name = {part.__name__: part for part in parts}
    bench = Bench(description, list(by_name))
    for name in bench.parts:
        by_name[name](bench)
