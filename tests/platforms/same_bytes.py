#!/usr/bin/env python3
"""Holds another platform's command to the bytes of this one's: same_bytes.py THIS OTHER

Both get the samples, and other people's files if ../shared has them.
"""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("samples", "../shared/real", "../shared/more-real", "../shared/levels")
LEVELS = (".tscn", ".tmx", ".tmj", ".ldtk", ".unity", ".collection")
SHAPES = (".shape", ".svg", ".wkt", ".png", ".prefab")
MOST = 8  # Of a folder's files with one ending, as emulators are slow.


def files(folder: str, ending: str) -> list[str]:
    found = sorted((ROOT / folder).rglob("*" + ending))
    names = [path.relative_to(ROOT).as_posix() for path in found]
    return names[:: len(names) // MOST + 1]


def commands() -> Iterator[list[str]]:
    for folder in FOLDERS:
        if not (ROOT / folder).is_dir():
            continue
        yield ["validate", "--all", folder, "--gap", "2", "--lip", "1", "--format", "sarif"]
        for ending in SHAPES + LEVELS:
            for file in files(folder, ending):
                yield ["convert", file, "--to", "shapeb", "-o", "-"]
        for ending in LEVELS + (".scene.yaml",):
            for file in files(folder, ending):
                yield ["simulate", file, "--steps", "90", "--format", "jsonl"]
    for file in files("samples", ".scene.yaml") + files("samples", ".shape"):
        yield ["render", file, "--to", "svg", "-o", "-"]


def differs(words: list[str]) -> bool:
    ours, theirs = (
        subprocess.run([tool, *words], cwd=ROOT, capture_output=True) for tool in sys.argv[1:3]
    )
    parts = ("returncode", "stdout", "stderr")
    unlike = [part for part in parts if getattr(ours, part) != getattr(theirs, part)]
    if ours.returncode not in (0, 1):
        unlike.append("it could not run")
    if unlike:
        print(" ".join(words), unlike, flush=True)
    return bool(unlike)


def main() -> int:
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(differs, commands()))
    print(f"{sum(verdicts)} of {len(verdicts)} commands differ")
    return int(any(verdicts))


if __name__ == "__main__":
    sys.exit(main())
